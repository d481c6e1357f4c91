#include <map>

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
    if (api_server_.cluster().nodes().count() > 0)
      return daemon_nodes(api_server_.cluster(), api_server_.snapshot().settings(), revision_);
    if (occupied.empty()) return {Symbol("unknown")};
    std::vector<Symbol> nodes;
    for (const auto& [node, slot] : occupied) nodes.push_back(node);
    return nodes;
  }

  void reconcile() override {
    for (const ReplicaPtr& replica : std::exchange(strays_, {})) leave(replica);
    sweep();
    for (Slot& slot : slots_) {
      if (!slot.current && !slot.old && !fill(slot)) break;
    }
    if (workload().strategy.type == UpdateStrategy::Type::OnDelete) return;
    const int32_t surge = workload().strategy.max_surge.rounded_up(progress_.replicas);
    if (surge > 0) return replace_with_surge(surge);
    replace_in_place(std::max(workload().strategy.max_unavailable.rounded_up(progress_.replicas), 1));
  }

  // A NoSchedule taint keeps new pods off a node, but leaves the running one there.
  void leave(const ReplicaPtr& replica) {
    const NodeId node = api_server_.cluster().nodes().find(replica->node);
    if (node == kNoNode || !selects(*workload().pod.spec, api_server_.cluster().nodes()[node]))
      return remove(*replica);
    std::erase(progress_.current, replica);
    std::erase(progress_.old, replica);
  }

  void replace_in_place(int64_t allowed) {
    allowed -= std::ranges::count_if(slots_, [](const Slot& slot) {
      const ReplicaPtr& pod = slot.old ? slot.old : slot.current;
      return !pod || !pod->is_available();
    });
    for (Slot& slot : slots_) {
      if (slot.old && (!slot.old->is_available() || allowed-- > 0)) remove(*std::exchange(slot.old, {}));
    }
  }

  void replace_with_surge(int64_t allowed) {
    for (Slot& slot : slots_) {
      if (!slot.old) continue;
      if (!slot.old->is_available() || (slot.current && slot.current->is_available())) {
        remove(*std::exchange(slot.old, {}));
      } else if (slot.current) {
        --allowed;
      }
    }
    for (Slot& slot : slots_) {
      if (slot.old && !slot.current && allowed-- > 0 && !fill(slot)) return;
    }
  }

  bool fill(Slot& slot) {
    slot.current =
        create_current(revision_.pod_on(slot.node), progress_.replicas - std::ssize(progress_.current));
    return slot.current != nullptr;
  }

  std::vector<Slot> slots_;
  Replicas strays_;  // on nodes that are not eligible
};

}  // namespace

std::unique_ptr<Rollout> daemon_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload) {
  return std::make_unique<DaemonSetRollout>(api_server, workload);
}

}  // namespace berth::simulation
