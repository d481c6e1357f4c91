#include "webhook/watched_snapshot.h"

#include "base/log.h"

namespace berth::webhook {
namespace {

constexpr Duration kBetweenProbes = std::chrono::seconds(4);
constexpr Duration kAfterFailedProbe = std::chrono::seconds(1);
constexpr Duration kLongestSilence = std::chrono::seconds(10);

}  // namespace

WatchedSnapshot::WatchedSnapshot(Loop& loop, const Endpoint& api_server, AdmissionSettings settings)
    : loop_(loop), snapshot_(std::move(settings)), connection_(loop.connect(api_server)) {
  for (const KindInfo& each : all_kinds()) {
    // What can only refuse a pod cannot make a refusal wrong.
    if (each.name.starts_with("Validating") || each.reader == KindInfo::Reader::Warnings) continue;
    WatchOptions options{
        .kind = each.kind, .optional = each.served == KindInfo::Served::Optional, .seed = watchers_.size()};
    if (each.kind == Kind::Pod) options.field_selector = "status.phase!=Succeeded,status.phase!=Failed";
    WatchSink& sink = *this;
    watchers_.emplace_back(std::make_unique<Watcher>(loop, *connection_, options, sink))->catch_up();
  }
  probe();
}

bool WatchedSnapshot::is_current() const {
  return last_contact_ > loop_.now() - kLongestSilence &&
         std::ranges::all_of(watchers_, &Watcher::is_current);
}

// A consistent list also fails on an API server that has lost etcd, whose watches merely fall silent.
void WatchedSnapshot::probe() {
  probe_again_ = std::exchange(probing_, true);
  if (probe_again_) return;
  Request request = list_request(Kind::Namespace, "&fieldSelector=metadata.name%3Ddefault", {}, true);
  request.timeout = kLongestSilence;
  const auto take = [this, sent = loop_.now()](const Reply& reply) {
    probing_ = false;
    if (!reply.ok()) return next_probe_.set_after(kAfterFailedProbe);
    last_contact_ = sent;
    next_probe_.set(probe_again_ ? loop_.now() : sent + kBetweenProbes);
  };
  connection_->send(std::move(request), take, {});
}

void WatchedSnapshot::changed(const Decoded& decoded) {
  if (decoded.object->kind == Kind::Pod) return snapshot_.cluster().put(decoded.object);
  snapshot_.add(decoded.object);
}

void WatchedSnapshot::deleted(Kind kind, const ObjectKey& key) { snapshot_.cluster().erase(kind, key); }

void WatchedSnapshot::listed(Kind /*kind*/) {
  if (was_read_ || !std::ranges::all_of(watchers_, &Watcher::is_caught_up)) return;
  was_read_ = true;
  log_info("Caught up, and judging", {{"nodes", snapshot_.cluster().nodes().count()}});
}

}  // namespace berth::webhook
