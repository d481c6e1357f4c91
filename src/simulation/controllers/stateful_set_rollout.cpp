#include "base/format.h"
#include "simulation/controllers/controller.h"
#include "workloads/ownership.h"

namespace berth::simulation {
namespace {

// Fills the ordinals from the lowest, then replaces old pods from the highest, one at a time.
class StatefulSetRollout : public Controller {
 public:
  StatefulSetRollout(SimulatedApiServer& api_server, const WorkloadPtr& applied)
      : Controller(api_server, applied), slots_(std::clamp(progress_.replicas, 0, kMostReplicas)) {
    for (const ReplicaPtr& replica : progress_.current) seat({replica, true});
    for (const ReplicaPtr& replica : progress_.old) seat({replica, false});
  }

 private:
  struct Slot {
    ReplicaPtr replica;
    bool is_current = false;
  };

  void seat(const Slot& slot) {
    const int64_t index = ordinal_in(slot.replica->pod->meta.name) - workload().first_ordinal;
    if (index >= 0 && index < std::ssize(slots_)) {
      slots_[index] = slot;
    } else {
      condemned_.push_back(slot.replica);
    }
  }

  void reconcile() override {
    for (int32_t index = 0; index < std::ssize(slots_); ++index) {
      if (!slots_[index].replica && (!fill(index) || workload().ordered)) return;
      if (workload().ordered && holds_up(slots_[index])) return;
    }
    for (const ReplicaPtr& replica : std::exchange(condemned_, {})) remove(*replica);
    if (workload().strategy.type == UpdateStrategy::Type::OnDelete) return;
    for (int64_t index = std::ssize(slots_) - 1; index >= std::max(workload().strategy.partition, 0);
         --index) {
      if (!slots_[index].is_current) return remove(*std::exchange(slots_[index], {}).replica);
      if (holds_up(slots_[index])) return;
    }
  }

  bool fill(int32_t index) {
    const bool stays_old = old_revision_ && index < workload().strategy.partition;
    const NewPod pod = (stays_old ? *old_revision_ : revision_).pod(index);
    if (const ReplicaPtr namesake = api_server_.find(pod.pod->meta.key())) remove(*namesake);
    const int64_t missing = std::max<int64_t>(std::ssize(slots_) - std::ssize(progress_.current), 1);
    slots_[index] = {stays_old ? create_old(pod) : create_current(pod, missing), !stays_old};
    if (!slots_[index].replica) progress_.rejected = static_cast<int32_t>(missing);
    return slots_[index].replica != nullptr;
  }

  // Only a running pod of the applied revision is given the benefit of the doubt.
  bool holds_up(const Slot& slot) {
    const Replica& replica = *slot.replica;
    if (replica.is_available() || (slot.is_current && replica.state == Replica::State::Placed)) return false;
    if (!slot.is_current) {
      progress_.obstacle = fmt::format(
          "{} has the old template and is not ready, and the StatefulSet waits for it until it is deleted",
          replica.pod->meta.name);
    }
    return true;
  }

  std::vector<Slot> slots_;
  Replicas condemned_;
};

}  // namespace

std::unique_ptr<Rollout> stateful_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload) {
  return std::make_unique<StatefulSetRollout>(api_server, workload);
}

}  // namespace berth::simulation
