#include <map>
#include <set>

#include "base/format.h"
#include "simulation/controllers/controller.h"

namespace berth::simulation {
namespace {

// A Pending pod names its node in its affinity.
Symbol home_of(const Replica& replica) {
  if (!replica.node.empty()) return replica.node;
  const std::optional<NodeSelector>& required = replica.pod->spec->node_affinity->required;
  if (!required || required->terms.empty()) return {};
  const std::vector<Requirement>& fields = required->terms.front().fields;
  return fields.empty() || fields.front().values.empty() ? Symbol() : fields.front().values.front();
}

// Keeps a pod on each eligible node. The real controller takes the nodes in any order; this one, by name.
class DaemonSetRollout : public Controller {
 public:
  DaemonSetRollout(SimulatedApiServer& api_server, const WorkloadPtr& applied)
      : Controller(api_server, applied) {
    std::map<Symbol, Slot> found;
    for (const ReplicaPtr& replica : progress_.current) found[home_of(*replica)].current = replica;
    for (const ReplicaPtr& replica : progress_.old) found[home_of(*replica)].old = replica;
    for (const Symbol& node : eligible_nodes(found)) {
      slots_.push_back(std::exchange(found[node], {}));
      slots_.back().node = node;
    }
    for (const auto& [node, slot] : found) {
      for (const ReplicaPtr& replica : {slot.current, slot.old}) {
        if (replica) strays_.push_back(replica);
      }
    }
    progress_.replicas = static_cast<int32_t>(slots_.size());
    if (slots_.empty()) progress_.warnings.emplace_back("no node matches its selector and tolerations");
  }

 private:
  struct Slot {
    Symbol node;
    ReplicaPtr current;
    ReplicaPtr old;
  };

  // Where the nodes are not known, one pod still gives the verdict of admission.
  std::vector<Symbol> eligible_nodes(const std::map<Symbol, Slot>& occupied) {
    if (api_server_.cluster().nodes().count() > 0 || api_server_.snapshot().shows_room())
      return daemon_nodes(api_server_.cluster(), api_server_.snapshot().settings(), revision_);
    if (occupied.empty()) return {Symbol("unknown")};
    std::vector<Symbol> nodes;
    for (const auto& [node, slot] : occupied) nodes.push_back(node);
    return nodes;
  }

  void reconcile() override {
    for (const ReplicaPtr& replica : std::exchange(strays_, {})) leave(replica);
    sweep();
    for (const PodPtr& pod : std::exchange(terminating_, {})) on_dead_nodes_[pod->node_name] = pod;
    const bool rolls = workload().strategy.type != UpdateStrategy::Type::OnDelete;
    const int32_t surge = rolls ? workload().strategy.max_surge.rounded_up(progress_.replicas) : 0;
    track_unsettled();
    for (Slot* unsettled : unsettled_) {
      Slot& slot = *unsettled;
      // Without a surge, a node gets no pod until its last one has gone.
      if (surge == 0 && on_dead_nodes_.contains(slot.node)) continue;
      if (!slot.current && !slot.old && !fill(slot)) break;
    }
    if (!rolls) return;
    if (surge > 0) return replace_with_surge(surge);
    replace_in_place(std::max(workload().strategy.max_unavailable.rounded_up(progress_.replicas), 1));
  }

  void track_unsettled() {
    const auto is_settled = [](const Slot* slot) {
      const ReplicaPtr& pod = slot->old ? slot->old : slot->current;
      return pod && !(slot->old && slot->current) && pod->is_available();
    };
    std::erase_if(unsettled_, is_settled);
    if (!must_recount()) return;
    api_server_.cluster().work().count(slots_.size());
    for (Slot& slot : slots_) {
      if (!is_settled(&slot)) unsettled_.insert(unsettled_.end(), &slot);
    }
  }

  void remove_old(Slot& slot) {
    remove(*std::exchange(slot.old, {}));
    unsettled_.insert(&slot);
  }

  // The first slot whose update has not begun, or null.
  Slot* next_to_update(bool surges) {
    const auto has_begun = [surges](const Slot& slot) { return !slot.old || (surges && slot.current); };
    while (begun_ < slots_.size() && has_begun(slots_[begun_])) ++begun_;
    return begun_ < slots_.size() ? &slots_[begun_] : nullptr;
  }

  // A NoSchedule taint keeps new pods off a node, but leaves the running one there.
  void leave(const ReplicaPtr& replica) {
    const NodeId node = api_server_.cluster().nodes().find(replica->node);
    if (node == kNoNode || !selects(*workload().pod.spec, api_server_.cluster().nodes()[node]))
      return remove(*replica);
    if (replica->found_on_dead_node) {
      const bool is_replaced =
          !revision_.includes(*replica->pod) && workload().strategy.type != UpdateStrategy::Type::OnDelete;
      if (is_replaced) return remove(*replica);
      on_dead_nodes_[replica->node] = replica->pod;
    }
    std::erase(progress_.current, replica);
    std::erase(progress_.old, replica);
  }

  // Every node that has a pod counts against maxUnavailable, also one that is no longer eligible.
  void replace_in_place(int64_t max_unavailable) {
    int64_t dead_strays = 0;
    for (const auto& [node, pod] : on_dead_nodes_) dead_strays += is_eligible(node) ? 0 : 1;
    int64_t allowed = max_unavailable - dead_strays;
    for (Slot* slot : unsettled_) {
      const ReplicaPtr& pod = slot->old ? slot->old : slot->current;
      if (pod && pod->is_available()) continue;
      --allowed;
      if (slot->old) remove_old(*slot);
    }
    for (; allowed > 0 && next_to_update(false) != nullptr; --allowed) remove_old(*next_to_update(false));
    note_dead_nodes(max_unavailable);
  }

  void note_dead_nodes(int64_t max_unavailable) {
    if (on_dead_nodes_.empty()) return;
    const bool holds_others =
        std::ssize(on_dead_nodes_) >= max_unavailable && next_to_update(false) != nullptr;
    for (const auto& [node, pod] : on_dead_nodes_) {
      if (holds_others) {
        wait_for_dead_node(
            pod, fmt::format("and {} up the maxUnavailable of {}",
                             on_dead_nodes_.size() == 1 ? "uses" : "such pods use", max_unavailable));
      } else if (is_eligible(node) && progress_.change != Effect::Unchanged) {
        wait_for_dead_node(pod, "and that node never gets a new one");
      }
    }
  }

  bool is_eligible(const Symbol& node) const {
    return std::ranges::binary_search(slots_, node, {}, &Slot::node);
  }

  void replace_with_surge(int64_t allowed) {
    for (Slot* slot : unsettled_) {
      if (!slot->old) continue;
      if (!slot->old->is_available() || (slot->current && slot->current->is_available())) {
        remove_old(*slot);
      } else if (slot->current) {
        --allowed;
      }
    }
    for (; allowed > 0 && next_to_update(true) != nullptr; --allowed) {
      if (!fill(*next_to_update(true))) return;
    }
  }

  bool fill(Slot& slot) {
    unsettled_.insert(&slot);
    slot.current =
        create_current(revision_.pod_on(slot.node), progress_.replicas - std::ssize(progress_.current));
    return slot.current != nullptr;
  }

  std::vector<Slot> slots_;                 // by node
  std::set<Slot*> unsettled_;               // all that do not have just one pod, which is available
  size_t begun_ = 0;                        // slots before the next to update
  Replicas strays_;                         // on nodes that are not eligible
  std::map<Symbol, PodPtr> on_dead_nodes_;  // the pods that are in no slot, and never go
};

}  // namespace

std::unique_ptr<Rollout> daemon_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload) {
  return std::make_unique<DaemonSetRollout>(api_server, workload);
}

}  // namespace berth::simulation
