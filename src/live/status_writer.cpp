#include "live/status_writer.h"

#include "base/log.h"

namespace berth::live {
namespace {

constexpr Duration kRetryAfter = std::chrono::seconds(2);

}  // namespace

void StatusWriter::write(const PodPtr& pod, StatusChange change) {
  if (!wanted_.contains(pod->meta.key()) && change.is_made_in(*pod)) return;
  Wanted& wanted = wanted_[pod->meta.key()];
  if (!wanted.pod) wanted.pod = pod;
  if (change.reason.empty()) change = {wanted.change.reason, wanted.change.message, change.nominated_node};
  if (!change.nominated_node) change.nominated_node = wanted.change.nominated_node;
  // The last patch may have changed nothing, and then no newer version is coming.
  if (change != wanted.change) wanted.patched_version = {};
  wanted.change = std::move(change);
  reconcile(wanted);
}

void StatusWriter::pod_changed(const PodPtr& pod) {
  Wanted* wanted = lookup(wanted_, pod->meta.key());
  if (wanted == nullptr) return;
  wanted->pod = pod;
  // An older patch can no longer apply, so the pod will stay as it is.
  if (wanted->change.is_made_in(*pod)) return forget(pod->meta.key());
  reconcile(*wanted);
}

void StatusWriter::reconcile(Wanted& wanted) {
  if (wanted.call != 0 || wanted.patched_version == wanted.pod->meta.resource_version) return;
  wanted.call = ++last_call_;
  const ObjectKey key = wanted.pod->meta.key();
  // A nomination keeps room for the pod across a change of leader, so it does not wait behind a flood.
  const bool nominates = !wanted.change.nominated_node.value_or(Symbol()).empty();
  dispatcher_.submit(
      nominates ? Urgency::Binding : Urgency::Status,
      [this, key, call = last_call_] { return build(key, call); },
      [this, key, call = last_call_](const Reply& reply) { take_reply(key, call, reply); });
}

std::optional<Request> StatusWriter::build(const ObjectKey& key, uint64_t call) {
  Wanted* wanted = lookup(wanted_, key);
  if (wanted == nullptr || wanted->call != call) return std::nullopt;
  wanted->patched_version = wanted->pod->meta.resource_version;
  return status_request(*wanted->pod, wanted->change, loop_.wall_time());
}

void StatusWriter::take_reply(const ObjectKey& key, uint64_t call, const Reply& reply) {
  Wanted* wanted = lookup(wanted_, key);
  if (wanted == nullptr || wanted->call != call) return;
  wanted->call = 0;
  // After either, the watch brings a newer version, if it has not yet.
  if (reply.ok() || reply.status == kStatusConflict) return reconcile(*wanted);
  if (reply.status != kStatusNotFound && reply.copies_sent > 0) {
    log_warning("Could not update a pod's status", {{"pod", key.text()}, {"err", reply.message()}});
  }
  if (!reply.is_transient()) return forget(key);
  wanted->patched_version = {};
  retry_.set_by(loop_.now() + kRetryAfter);
}

void StatusWriter::retry_all() {
  for (auto& [key, wanted] : wanted_) reconcile(wanted);
}

}  // namespace berth::live
