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
    if (each.kind == Kind::ValidatingWebhookConfiguration || each.reader == KindInfo::Reader::Warnings)
      continue;
    WatchOptions options{
        .kind = each.kind, .optional = each.served == KindInfo::Served::Optional, .seed = watchers_.size()};
    if (each.kind == Kind::Pod) options.field_selector = "status.phase!=Succeeded,status.phase!=Failed";
    if (is_pod_group(each.kind)) options.is_awaited = [] { return false; };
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
    if (reply.ok()) return read_parameters(sent);
    probing_ = false;
    next_probe_.set_after(kAfterFailedProbe);
  };
  connection_->send(std::move(request), take, {});
}

// They are few and of any kind, so they are listed with each probe. A refusal waits for a probe, and so never
// rests on an old one.
void WatchedSnapshot::read_parameters(Instant probed) {
  const auto fresh = std::make_shared<PolicyParameters>();
  fresh->note_all(snapshot_.cluster());
  const std::map<std::string, ParameterQuery> queries = fresh->queries();
  const auto awaited = std::make_shared<size_t>(queries.size() + 1);
  const auto count_reply = [this, fresh, awaited, probed] {
    if (--*awaited > 0) return;
    for (const auto& [key, object] : parameters_.objects()) snapshot_.cluster().erase(Kind::Other, key);
    parameters_ = std::move(*fresh);
    parameters_.put_in(snapshot_);
    probing_ = false;
    last_contact_ = probed;
    next_probe_.set(probe_again_ ? loop_.now() : probed + kBetweenProbes);
  };
  for (const auto& [key, query] : queries) {
    Request request = query.request();
    request.timeout = kBetweenProbes;
    const auto take = [fresh, asked = query, count_reply](const Reply& reply) {
      fresh->take(asked, reply);
      count_reply();
    };
    connection_->send(std::move(request), take, {});
  }
  count_reply();
}

void WatchedSnapshot::changed(const Decoded& decoded) {
  if (decoded.object->kind == Kind::Pod) return snapshot_.cluster().put(decoded.object);
  snapshot_.add(decoded.object);
  if (decoded.object->kind == Kind::ValidatingAdmissionPolicyBinding) probe();
}

void WatchedSnapshot::deleted(Kind kind, const ObjectKey& key) { snapshot_.cluster().erase(kind, key); }

void WatchedSnapshot::listed(Kind /*kind*/) {
  if (was_read_ || !std::ranges::all_of(watchers_, &Watcher::is_caught_up)) return;
  was_read_ = true;
  log_info("Caught up, and judging", {{"nodes", snapshot_.cluster().nodes().count()}});
}

}  // namespace berth::webhook
