#include "live/live_cluster.h"

namespace berth::live {
namespace {

using enum ClusterEvent;

// Of one type. Nodes come in batches, and most suit few of the waiting pods.
constexpr size_t kMostListed = 64;
constexpr size_t kMostNodesListed = 256;

NodePtr closed(const NodePtr& node) {
  if (!node) return nullptr;
  auto copy = std::make_shared<Node>(*node);
  copy->allocatable[resource::pods()] = Quantity();
  return copy;
}

bool has_lost_consumer(const Object& claim, const Object& later) {
  const auto& now = static_cast<const ResourceClaim&>(later).reserved_for;
  return std::ranges::any_of(static_cast<const ResourceClaim&>(claim).reserved_for,
                             [&](const ClaimConsumer& each) {
                               return std::ranges::find(now, each.uid, &ClaimConsumer::uid) == now.end();
                             });
}

}  // namespace

void LiveCluster::put(const ObjectPtr& object) {
  const ObjectKey key = object->meta.key();
  if (object->kind == Kind::Node) return set_node(key.name, as<Node>(object), false);
  if (object->kind == Kind::Pod) {
    unblock(key);
    return change_pod(key, [&] { cluster_.put(object); });
  }
  note_object(object->kind, key, cluster_.objects().find(object->kind, key).get(), object.get());
  cluster_.put(object);
}

void LiveCluster::put_unreadable(const ObjectPtr& partial) {
  const ObjectKey key = partial->meta.key();
  if (partial->kind == Kind::Node) return set_node(key.name, as<Node>(partial), true);
  if (partial->kind == Kind::ResourceClaim) return put(partial);
  // Its last minimum may be too low.
  if (is_pod_group(partial->kind)) return erase(partial->kind, key);
  if (partial->kind != Kind::Pod) return;
  const PodPtr pod = as<Pod>(partial);
  const PodInfo* known = cluster_.pods().find(key);
  if (pod->node_name.empty()) return;
  if (known != nullptr && known->meta().uid == pod->meta.uid &&
      cluster_.nodes().name(known->node) == pod->node_name)
    return;
  put(partial);
  blockers_[key] = pod->node_name;
  count_unreadable_pod(pod->node_name, 1);
}

void LiveCluster::erase(Kind kind, const ObjectKey& key) {
  if (kind == Kind::Node) return set_node(key.name, nullptr, false);
  if (kind == Kind::Pod) {
    unblock(key);
    return change_pod(key, [&] { cluster_.erase(kind, key); });
  }
  note_object(kind, key, nullptr, nullptr);
  cluster_.erase(kind, key);
}

void LiveCluster::assume(const Placement& placement) {
  change_pod(placement.pod->meta.key(), [&] { cluster_.assume(placement); });
}

void LiveCluster::forget(const ObjectKey& pod) {
  change_pod(pod, [&] { cluster_.forget(pod); });
}

void LiveCluster::nominate(const PodPtr& pod, const Symbol& node) {
  change_pod(pod->meta.key(), [&] { cluster_.nominate(pod, node); });
}

Symbol LiveCluster::nomination(const ObjectKey& pod) const {
  const Nomination* found = lookup(cluster_.nominations(), pod);
  return found == nullptr ? Symbol() : found->node;
}

void LiveCluster::set_succeeded(const ObjectKey& key, const Pod* pod) {
  if (const GangIndex::Succeeded* before = cluster_.gangs().succeeded(key)) note_gang(key.ns, before->gang);
  if (pod != nullptr) note_gang(key.ns, pod->spec->gang);
  cluster_.set_succeeded(key, pod);
}

void LiveCluster::set_gang_hold(GangHoldPtr hold) {
  if (cluster_.gang_hold()) {
    recent_.types |= events_of({PodLeft});
    recent_.unlisted |= events_of({PodLeft});
  }
  cluster_.set_gang_hold(std::move(hold));
}

// The devices that a trial takes and gives back are no news.
GangDecision LiveCluster::decide_gang(EngineOfMember engine_of, const GangKey& gang,
                                      std::span<const PodPtr> members, bool heeds_hold) {
  note_releases();
  const Cluster::Transaction transaction(cluster_);
  if (!heeds_hold) cluster_.set_gang_hold(nullptr);
  GangDecision decision = engine::decide_gang(cluster_, engine_of, gang, members);
  noted_releases_ = cluster_.devices().releases();
  return decision;
}

GangHoldPtr LiveCluster::plan_gang_hold(EngineOfMember engine_of, const GangKey& gang,
                                        std::span<const PodPtr> members) {
  note_releases();
  GangHoldPtr hold = engine::plan_gang_hold(cluster_, engine_of, gang, members);
  noted_releases_ = cluster_.devices().releases();
  return hold;
}

void LiveCluster::note_gang(const Symbol& ns, const GangName& gang) {
  const GangKey key{ns, gang};
  if (!gang.empty() && (recent_.gangs.empty() || recent_.gangs.back() != key)) recent_.gangs.push_back(key);
}

void LiveCluster::note_releases() {
  if (const uint64_t releases = cluster_.devices().releases();
      std::exchange(noted_releases_, releases) != releases)
    note({Devices});
}

RecentChanges LiveCluster::take_changes() {
  note_releases();
  return std::exchange(recent_, {});
}

void LiveCluster::note(Change change) {
  const ClusterEvents type = events_of({change.type});
  recent_.types |= type;
  if (++recent_.counts.at(static_cast<size_t>(change.type)) >
      (change.type == NodeChanged ? kMostNodesListed : kMostListed)) {
    recent_.unlisted |= type;
  } else {
    recent_.listed.push_back(std::move(change));
  }
}

void LiveCluster::change_pod(const ObjectKey& key, FunctionRef<void()> change) {
  const auto look = [&]() -> std::pair<PodInfo, Symbol> {
    const PodInfo* found = cluster_.pods().find(key);
    if (found == nullptr) return {};
    return {*found, cluster_.nodes().name(found->node)};
  };
  const Symbol nominated = nomination(key);
  const auto [before, old_node] = look();
  change();
  const auto [after, node] = look();

  if (!nominated.empty() && nominated != nomination(key)) {
    note({PodLeft, nominated});
    note({Devices});
  }
  if (before.volumes != after.volumes) note({Storage});
  const bool same = before.pod && after.pod && old_node == node && before.meta().uid == after.meta().uid &&
                    before.meta().labels == after.meta().labels;
  const bool counts_alike = same && before.meta().terminating == after.meta().terminating &&
                            before.spec().gang == after.spec().gang;
  for (const PodPtr& pod : {before.pod, after.pod}) {
    if (pod && !counts_alike) note_gang(key.ns, pod->spec->gang);
  }
  if (before.pod && (!same || before.demand->requested != after.demand->requested)) note({PodLeft, old_node});
  if (after.pod && (!same || before.meta().terminating != after.meta().terminating))
    note({PodArrived, node, after.pod});
}

NodePtr LiveCluster::shown_node(const Symbol& name) const {
  const NodeId id = cluster_.nodes().find(name);
  return id == kNoNode ? nullptr : cluster_.nodes().object(id);
}

void LiveCluster::set_node(const Symbol& name, NodePtr node, bool unreadable) {
  const ClosedNode* was = lookup(closed_, name);
  const int unreadable_pods = was == nullptr ? 0 : was->unreadable_pods;
  if (!unreadable && unreadable_pods == 0) {
    closed_.erase(name);
    return show_node(name, node);
  }
  show_node(name, closed(node));
  closed_[name] = {std::move(node), unreadable, unreadable_pods};
}

void LiveCluster::show_node(const Symbol& name, const NodePtr& node) {
  const NodePtr before = shown_node(name);
  if (!node) {
    note({NodeRemoved, name});
    return cluster_.erase(Kind::Node, {{}, name});
  }
  if (!before || !is_alike_to_filters(*before, *node)) note({NodeChanged, name, nullptr, before});
  cluster_.put(node);
}

void LiveCluster::count_unreadable_pod(const Symbol& node, int sign) {
  ClosedNode& entry = closed_.try_emplace(node, ClosedNode{shown_node(node)}).first->second;
  entry.unreadable_pods += sign;
  set_node(node, entry.node, entry.unreadable);
}

void LiveCluster::unblock(const ObjectKey& pod) {
  const auto found = blockers_.find(pod);
  if (found == blockers_.end()) return;
  count_unreadable_pod(found->second, -1);
  blockers_.erase(found);
}

// Controllers and namespaces are updated often, and mostly in ways that no filter sees.
void LiveCluster::note_object(Kind kind, const ObjectKey& key, const Object* before, const Object* after) {
  const bool updated = before != nullptr && after != nullptr;
  const auto selector = [](const Object* group) {
    return &static_cast<const SelectingObject*>(group)->selector;
  };
  switch (kind) {
    case Kind::Namespace:
      if (!updated || before->meta.labels != after->meta.labels) note({Selection});
      break;
    case Kind::Service:
    case Kind::ReplicationController:
    case Kind::ReplicaSet:
    case Kind::StatefulSet:
      if (!updated || *selector(before) != *selector(after)) note({Selection});
      break;
    case Kind::PodDisruptionBudget:
    case Kind::CoschedulingPodGroup:
    case Kind::VolcanoPodGroup:
    case Kind::PodGroup:
      break;
    case Kind::ResourceClaim:
      note({.type = DeviceClaim, .claim = key});
      // A preemptor may be waiting for that one to give the devices up, which another consumer now keeps.
      if (updated && has_lost_consumer(*before, *after)) note({Devices});
      break;
    case Kind::DeviceClass:
      // It may serve an extended resource, which is as if nodes had more of that.
      recent_.types |= events_of({NodeChanged});
      recent_.unlisted |= events_of({NodeChanged});
      [[fallthrough]];
    case Kind::ResourceSlice:
    case Kind::DeviceTaintRule:
      note({Devices});
      break;
    default:
      note({Storage});
  }
}

}  // namespace berth::live
