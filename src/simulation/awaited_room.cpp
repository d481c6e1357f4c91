#include "simulation/awaited_room.h"

#include "cluster/cluster.h"
#include "engine/engine.h"

namespace berth::simulation {
namespace {

uint64_t version_of(const Cluster& cluster, std::span<const NodeCountsPtr> grounds) {
  if (grounds.empty()) return 0;
  uint64_t versions = cluster.objects().version(Kind::Namespace);
  for (const NodeCountsPtr& counts : grounds) versions += counts->changes().version();
  return versions;
}

// Returns whether those are all its shortages.
bool add_needs(const Cluster& cluster, const PodPtr& pod, const Failure& failure, Amounts& needs) {
  const PodInfo info = cluster.describe(pod);
  bool are_all = true;
  for (const Tally* tally : {&failure.rejections, &failure.preemption.obstacles}) {
    for (const Symbol& resource : tally->shortages()) {
      const int64_t amount = amount_of(info.demand->to_fit(), resource);
      are_all &= amount > 0;
      if (amount > 0 && amount_of(needs, resource) == 0) needs.push_back({resource, amount});
    }
  }
  return are_all;
}

// A node that has the room already refused the pod on other grounds.
void keep_short_nodes(const Cluster& cluster, AwaitedRoom& awaited) {
  NodeSet short_nodes(awaited.nodes.size());
  for (const Amount& need : awaited.needs) {
    const ResourceColumn& column = cluster.usage()[need.resource];
    for (const NodeId node : awaited.nodes) {
      if (column.free[node] < need.value) short_nodes.insert(node);
    }
  }
  awaited.nodes = std::move(short_nodes);
}

}  // namespace

AwaitedRoomPtr awaited_room(const Cluster& cluster, const Engine& engine, const PodPtr& pod,
                            const Failure& failure) {
  if (failure.error || !pod->spec->gang.empty() ||
      failure.preemption.outcome == Preemption::Outcome::VictimsLeaving)
    return nullptr;
  AwaitedRoom awaited{failure.worth_preempting};
  WakeEvents wake;
  for (const Tally* tally : {&failure.rejections, &failure.preemption.obstacles}) {
    for (const Tally::Entry& entry : tally->entries()) {
      const WakeEvents& own = entry.reason.code->wake;
      const bool has_grounds = own.beyond_room && engine.add_grounds(entry.plugin, awaited.grounds);
      wake = wake | (has_grounds ? WakeEvents{own.events & events_of({ClusterEvent::Storage})} : own);
    }
  }
  using enum ClusterEvent;
  if (wake.beyond_room || (wake.events & ~events_of({PodLeft, Storage, Devices, DeviceClaim})) != 0)
    return nullptr;
  awaited.awaits_storage = wake.has(Storage);
  awaited.awaits_devices = wake.has(Devices) || wake.has(DeviceClaim) || !pod->spec->resource_claims.empty();
  awaited.surroundings = Surroundings(cluster).of(awaited);
  awaited.grounds_version = version_of(cluster, awaited.grounds);
  // Nominees take room that counts as free, and a claim that one user leaves may then be preempted.
  const bool knows_grounds = cluster.nominations().empty() &&
                             (awaited.awaits_devices ? !cluster.pods().has_priority_below(pod->priority())
                                                     : !awaited.grounds.empty());
  if (!awaited.nodes.empty() && add_needs(cluster, pod, failure, awaited.needs) && knows_grounds)
    keep_short_nodes(cluster, awaited);
  return std::make_shared<AwaitedRoom>(std::move(awaited));
}

Surroundings::Surroundings(const Cluster& cluster)
    : nodes_(mix(cluster.nodes().version(), hash_of(cluster.nominations().size()))),
      devices_(cluster.devices().changes().version() + cluster.devices().releases()) {
  for (const Kind kind : {Kind::PersistentVolume, Kind::PersistentVolumeClaim, Kind::StorageClass,
                          Kind::CSIDriver, Kind::CSINode, Kind::CSIStorageCapacity, Kind::VolumeAttachment})
    storage_ += cluster.objects().version(kind);
  for (const Kind kind : {Kind::ResourceClaim, Kind::ResourceClaimTemplate, Kind::ResourceSlice,
                          Kind::DeviceClass, Kind::DeviceTaintRule, Kind::PodDisruptionBudget})
    devices_ += cluster.objects().version(kind);
}

FreedRoom::FreedRoom(const Cluster& cluster, std::vector<NodeId> nodes)
    : cluster_(cluster), nodes_(std::move(nodes)), surroundings_(cluster) {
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
  helps_last_ = awaited->surroundings != surroundings_.of(*awaited) ||
                awaited->grounds_version != version_of(cluster_, awaited->grounds) ||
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
