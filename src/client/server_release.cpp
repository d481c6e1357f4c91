#include "client/server_release.h"

#include "base/format.h"
#include "base/log.h"
#include "client/blocking_client.h"
#include "client/server_json.h"

namespace berth::client {
namespace {

constexpr Duration kBetweenVersionCalls = std::chrono::seconds(5);
constexpr Duration kWhileVersionIsUnknown = std::chrono::milliseconds(500);

}  // namespace

Request version_request() { return {.path = "/version", .timeout = std::chrono::seconds(10)}; }

std::optional<KubernetesRelease> release_in(const Reply& reply) {
  if (!reply.ok()) return std::nullopt;
  const Value info = parse_server_json(reply.body).value_or(Value());
  const std::optional<KubernetesRelease> own = parse_release(info["gitVersion"].text());
  const std::optional<KubernetesRelease> emulated =
      parse_release(fmt::format("{}.{}", info["emulationMajor"].text(), info["emulationMinor"].text()));
  return own && emulated && emulated->minor_number != own->minor_number ? emulated : own;
}

std::optional<KubernetesRelease> ask_release(const Endpoint& endpoint) {
  return release_in(BlockingClient(endpoint).call(version_request()));
}

ReleaseWatch::ReleaseWatch(Loop& loop, const Endpoint& endpoint, OnChange on_change)
    : connection_(loop.connect(endpoint)), on_change_(std::move(on_change)), next_(loop, [this] { ask(); }) {
  ask();
}

void ReleaseWatch::ask() {
  connection_->send(version_request(), [this](const Reply& reply) { take(reply); }, {});
}

// Once a release is known, a failed call changes nothing.
void ReleaseWatch::take(const Reply& reply) {
  std::optional<ClusterRelease> found = told_;
  if (const std::optional<KubernetesRelease> release = release_in(reply)) {
    found = {*release, ClusterRelease::Source::Server};
  } else if (!told_) {
    if (!std::exchange(has_complained_, true))
      log_warning("Could not read the API server's version", {{"err", reply.message()}});
    if (reply.ok() || !reply.is_transient()) found = ClusterRelease();
  }
  next_.set_after(found ? kBetweenVersionCalls : kWhileVersionIsUnknown);
  if (found != std::exchange(told_, found)) on_change_(*found);
}

void log_release(const ClusterRelease& release) {
  log_info("Following the rules of Kubernetes",
           {{"release", release.followed().text()}, {"from", release.source_text()}});
  if (const std::string warning = release.warning(); !warning.empty()) log_warning(warning);
}

}  // namespace berth::client
