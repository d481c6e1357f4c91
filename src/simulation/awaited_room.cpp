#include "simulation/awaited_room.h"

#include "cluster/cluster.h"

namespace berth::simulation {
namespace {

uint64_t surroundings_of(const Cluster& cluster, bool with_storage) {
  uint64_t versions = cluster.nodes().version();
  if (with_storage) {
    for (const Kind kind : {Kind::PersistentVolume, Kind::PersistentVolumeClaim, Kind::StorageClass,
                            Kind::CSIDriver, Kind::CSINode, Kind::CSIStorageCapacity})
      versions += cluster.objects().version(kind);
  }
  return mix(versions, hash_of(cluster.nominations().size()));
}

}  // namespace

AwaitedRoomPtr awaited_room(const Cluster& cluster, const PodPtr& pod, const Failure& failure) {
  if (failure.error || !pod->spec->gang.empty() || !pod->spec->resource_claims.empty() ||
      failure.preemption.outcome == Preemption::Outcome::VictimsLeaving)
    return nullptr;
  WakeEvents wake;
  for (const Tally* tally : {&failure.rejections, &failure.preemption.obstacles}) {
    for (const Tally::Entry& entry : tally->entries()) wake = wake | entry.reason.code->wake;
  }
  if (wake.beyond_room || (wake.events & ~events_of({ClusterEvent::PodLeft, ClusterEvent::Storage})) != 0)
    return nullptr;
  const bool awaits_storage = wake.has(ClusterEvent::Storage);
  AwaitedRoom awaited{failure.worth_preempting, {}, awaits_storage, surroundings_of(cluster, awaits_storage)};
  if (!awaited.nodes.empty()) {
    const PodInfo info = cluster.describe(pod);
    for (const Symbol& resource : failure.rejections.shortages()) {
      if (const int64_t amount = amount_of(info.demand->to_fit, resource); amount > 0)
        awaited.needs.push_back({resource, amount});
    }
  }
  return std::make_shared<AwaitedRoom>(std::move(awaited));
}

FreedRoom::FreedRoom(const Cluster& cluster, std::vector<NodeId> nodes)
    : cluster_(cluster),
      nodes_(std::move(nodes)),
      surroundings_{surroundings_of(cluster, false), surroundings_of(cluster, true)} {
  std::ranges::sort(nodes_);
  nodes_.erase(std::ranges::unique(nodes_).begin(), nodes_.end());
}

bool FreedRoom::may_help(const Pod& pod, const AwaitedRoomPtr& awaited) {
  if (!awaited) return true;
  if (std::exchange(last_, awaited.get()) == awaited.get()) return helps_last_;
  const auto suffices = [&](NodeId node) {
    return node < awaited->nodes.size() && awaited->nodes.contains(node) &&
           std::ranges::all_of(
               awaited->needs, [&](const Amount& need) { return has_room(node, need, pod.priority()); });
  };
  helps_last_ = awaited->surroundings != surroundings_[awaited->awaits_storage ? 1 : 0] ||
                std::ranges::any_of(nodes_, suffices);
  return helps_last_;
}

// With the room of the pods that it could preempt. A node that offers none may have devices that stand in.
bool FreedRoom::has_room(NodeId node, const Amount& need, int32_t priority) const {
  const ResourceColumn& column = cluster_.usage()[need.resource];
  int64_t room = column.free[node];
  if (room >= need.value || column.allocatable[node] == 0) return true;
  if (!cluster_.pods().has_priority_below(priority)) return false;
  for (const PodInfo* pod : cluster_.nodes().pods(node)) {
    if (pod->pod->priority() < priority)
      room = std::min(room + amount_of(pod->demand->requested, need.resource), kLargestAmount);
  }
  return room >= need.value;
}

}  // namespace berth::simulation
