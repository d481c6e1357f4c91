// Brings pending pods' conditions and nominations to what the scheduler last decided. A pod has at most one
// patch under way, with the newest decision, so the backlog never outgrows the queue. For the loop's thread.
#pragma once

#include "base/map.h"
#include "client/dispatcher.h"
#include "live/writes.h"

namespace berth::live {

class StatusWriter {
 public:
  StatusWriter(Loop& loop, Dispatcher& dispatcher) : loop_(loop), dispatcher_(dispatcher) {}

  // What the change leaves open stays as an earlier one wanted it.
  void write(const PodPtr& pod, StatusChange change);
  // For each new version of a pending pod.
  void pod_changed(const PodPtr& pod);
  bool is_writing(const ObjectKey& key) const { return wanted_.contains(key); }
  void forget(const ObjectKey& key) { wanted_.erase(key); }
  void forget_all() { wanted_.clear(); }

 private:
  struct Wanted {
    PodPtr pod;
    StatusChange change;
    // Of the call under way, or 0.
    uint64_t call = 0;
    // The version that the last patch was for. Another patch for it would only be refused.
    PackedText patched_version;
  };

  void reconcile(Wanted& wanted);
  std::optional<Request> build(const ObjectKey& key, uint64_t call);
  void take_reply(const ObjectKey& key, uint64_t call, const Reply& reply);
  void retry_all();

  Loop& loop_;
  Dispatcher& dispatcher_;
  Map<ObjectKey, Wanted> wanted_;
  uint64_t last_call_ = 0;
  Timer retry_{loop_, [this] { retry_all(); }};
};

}  // namespace berth::live
