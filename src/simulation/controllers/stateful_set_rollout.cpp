#include <set>

#include "base/format.h"
#include "cluster/dead_nodes.h"
#include "simulation/controllers/controller.h"
#include "workloads/ownership.h"

namespace berth::simulation {
namespace {

// Fills the ordinals from the lowest, then replaces old pods from the highest.
class StatefulSetRollout : public Controller {
 public:
  StatefulSetRollout(SimulatedApiServer& api_server, const WorkloadPtr& applied)
      : Controller(api_server, applied), slots_(std::clamp(progress_.replicas, 0, kMostReplicas)) {
    for (const ReplicaPtr& replica : progress_.current) seat({replica, true});
    for (const ReplicaPtr& replica : progress_.old) seat({replica, false});
    std::ranges::sort(condemned_, {},
                      [](const ReplicaPtr& each) { return ordinal_in(each->pod->meta.name); });
  }

 private:
  struct Slot {
    ReplicaPtr replica;
    bool is_current = false;
    PodPtr terminating;  // it holds the name, so the slot stays empty
  };

  // Null for an ordinal that is not wanted.
  Slot* slot_of(const Pod& pod) {
    const int64_t index = revision_.index_of(pod.meta.name);
    return index >= 0 && index < std::ssize(slots_) ? &slots_[index] : nullptr;
  }

  void seat(const Slot& slot) {
    if (Slot* own = slot_of(*slot.replica->pod)) {
      *own = slot;
    } else {
      condemned_.push_back(slot.replica);
    }
  }

  void reconcile() override {
    seat_terminating();
    if (must_recount()) find_unsettled();
    if (workload().strategy.type == UpdateStrategy::Type::Recreate && !remove_all_old()) return;
    for (auto next = unsettled_.begin(); next != unsettled_.end();) {
      const int32_t index = *next++;
      Slot& slot = slots_[index];
      if (is_settled(slot)) {
        unsettled_.erase(index);
        continue;
      }
      if (slot.terminating) {
        wait_for_dead_node(slot.terminating, kWaits);
        if (workload().ordered) return;
        continue;
      }
      if (slot.replica && is_evicted(*slot.replica)) remove(*std::exchange(slot, {}).replica);
      if (!slot.replica && (!fill(index) || workload().ordered)) return;
      if (workload().ordered && holds_up(slot)) return;
    }
    if (!remove_condemned() || workload().strategy.type != UpdateStrategy::Type::RollingUpdate) return;
    api_server_.cluster().features().has(Feature::MaxUnavailableStatefulSet) ? update_within_budget()
                                                                             : update_one_at_a_time();
  }

  bool is_settled(const Slot& slot) const {
    return !slot.terminating && !is_unavailable(slot) && !is_evicted(*slot.replica);
  }

  void find_unsettled() {
    api_server_.cluster().work().count(slots_.size());
    for (int32_t index = 0; index < std::ssize(slots_); ++index) {
      if (!is_settled(slots_[index])) unsettled_.insert(unsettled_.end(), index);
    }
  }

  void vacate(int32_t index) {
    remove(*std::exchange(slots_[index], {}).replica);
    unsettled_.insert(index);
  }

  // The highest index of an old pod that is to be updated, or less than first_updated().
  int32_t highest_old() {
    while (highest_old_ >= first_updated() &&
           (!slots_[highest_old_].replica || slots_[highest_old_].is_current))
      --highest_old_;
    return highest_old_;
  }

  void update_one_at_a_time() {
    const int32_t old = highest_old();
    for (auto index = unsettled_.rbegin(); index != unsettled_.rend() && *index >= old; ++index) {
      const Slot& slot = slots_[*index];
      if (*index < first_updated() || slot.terminating || (*index > old && holds_up(slot))) return;
    }
    if (old >= first_updated()) vacate(old);
  }

  // Every pod that is not available counts against maxUnavailable. Under Parallel, an old one that is not is
  // replaced whatever the budget.
  void update_within_budget() {
    int64_t budget = std::max(workload().strategy.max_unavailable.rounded_down(progress_.replicas), 1);
    for (const int32_t index : unsettled_) {
      const Slot& slot = slots_[index];
      if (!is_unavailable(slot)) continue;
      --budget;
      if (slot.replica && !slot.is_current && index >= first_updated()) vacate(index);
    }
    const bool is_stuck = budget <= 0;
    for (; budget > 0 && highest_old() >= first_updated(); --budget) vacate(highest_old());
    if (!is_stuck || !has_work_left()) return;
    for (const int32_t index : unsettled_) {
      if (slots_[index].replica && holds_up(slots_[index])) return;
    }
  }

  // Returns whether they have all gone.
  bool remove_all_old() {
    if (!progress_.old.empty()) {
      for (const ReplicaPtr& replica : progress_.old) remove(*replica);
      for (Slot& slot : slots_) {
        if (!slot.is_current) slot.replica = nullptr;
      }
      find_unsettled();
      std::erase_if(condemned_,
                    [](const ReplicaPtr& each) { return each->state == Replica::State::Deleted; });
      return false;
    }
    const auto is_old = [this](const PodPtr& pod) { return pod && !revision_.includes(*pod); };
    const auto held = std::ranges::find_if(slots_, is_old, &Slot::terminating);
    const PodPtr& awaited = held != slots_.end() ? held->terminating : condemned_terminating_;
    if (is_old(awaited)) wait_for_dead_node(awaited, kWaits);
    return !is_old(awaited);
  }

  void seat_terminating() {
    for (const PodPtr& pod : std::exchange(terminating_, {})) {
      Slot* slot = slot_of(*pod);
      (slot != nullptr ? slot->terminating : condemned_terminating_) = pod;
      if (slot != nullptr) unsettled_.insert(static_cast<int32_t>(slot - slots_.data()));
    }
  }

  // A dead node's pods are deleted within minutes. This one then really goes.
  bool is_evicted(const Replica& replica) const {
    return replica.found_on_dead_node && !outlasts_deletion(api_server_.cluster(), *replica.pod);
  }

  // From the highest ordinal. Returns whether the update may go on.
  bool remove_condemned() {
    for (seat_terminating(); !workload().ordered || !condemned_terminating_; seat_terminating()) {
      if (condemned_.empty()) return true;
      remove(*condemned_.back());
      condemned_.pop_back();
    }
    if (has_work_left()) wait_for_dead_node(condemned_terminating_, kWaits);
    return false;
  }

  int64_t first_updated() const { return std::max(workload().strategy.partition, 0); }

  bool has_work_left() const {
    const bool updates = workload().strategy.type != UpdateStrategy::Type::OnDelete;
    return !condemned_.empty() || std::ranges::any_of(slots_, [&](const Slot& slot) {
      return !slot.replica || (updates && !slot.is_current && &slot - slots_.data() >= first_updated());
    });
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
  static bool is_unavailable(const Slot& slot) {
    if (!slot.replica) return true;
    const Replica& replica = *slot.replica;
    return !replica.is_available() && (replica.found_on_dead_node || !slot.is_current ||
                                       replica.state != Replica::State::Placed || replica.start_failure);
  }

  // The same, and it notes why.
  bool holds_up(const Slot& slot) {
    if (!is_unavailable(slot)) return false;
    const Replica& replica = *slot.replica;
    if (replica.found_on_dead_node) {
      if (has_work_left()) wait_for_dead_node(replica.pod, kWaits);
      return true;
    }
    if (slot.is_current) return true;
    progress_.obstacle = fmt::format(
        "{} has the old template and is not ready, and the StatefulSet waits for it until it is deleted",
        replica.pod->meta.name);
    progress_.awaited = {replica.pod};
    progress_.is_deadlocked = replica.state == Replica::State::Waiting && has_work_left();
    return true;
  }

  static constexpr std::string_view kWaits = "and the StatefulSet waits for it";

  std::vector<Slot> slots_;
  std::set<int32_t> unsettled_;  // the indexes of all slots that are not is_settled(), and maybe others
  int32_t highest_old_ = static_cast<int32_t>(slots_.size()) - 1;  // none above it is
  Replicas condemned_;                                             // by ordinal
  PodPtr condemned_terminating_;
};

}  // namespace

std::unique_ptr<Rollout> stateful_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload) {
  return std::make_unique<StatefulSetRollout>(api_server, workload);
}

}  // namespace berth::simulation
