// The live scheduler's Cluster. It notes what changes, and never lets an object that could not be decoded
// free any room. For one thread.
#pragma once

#include "api/decode/decode.h"
#include "cluster/cluster.h"
#include "engine/gangs/gang_decision.h"
#include "live/change.h"

namespace berth::live {

class LiveCluster {
 public:
  const Cluster& cluster() const { return cluster_; }

  void put(const ObjectPtr& object);
  // An object that has a problem leaves its last good version in place, unless it is a ResourceClaim, whose
  // devices must count. A node takes no more pods while it cannot be read, or while it holds a pod that never
  // could.
  void put_unreadable(const ObjectPtr& partial);
  void erase(Kind kind, const ObjectKey& key);

  void advance(Time now) { cluster_.advance(now); }
  void set_features(const Features& features) { cluster_.set_features(features); }
  void assume(const Placement& placement);
  void forget(const ObjectKey& pod);
  void count_write(const ObjectKey& claim, const Allocation& allocation, int sign) {
    cluster_.count_write(claim, allocation, sign);
  }
  // An empty node drops the nomination.
  void nominate(const PodPtr& pod, const Symbol& node);
  Symbol nomination(const ObjectKey& pod) const;

  void set_succeeded(const ObjectKey& key, const Pod* pod);
  void set_gang_hold(GangHoldPtr hold);
  // These two leave the cluster as it was.
  GangDecision decide_gang(EngineOfMember engine_of, const GangKey& gang, std::span<const PodPtr> members,
                           bool heeds_hold);
  GangHoldPtr plan_gang_hold(EngineOfMember engine_of, const GangKey& gang, std::span<const PodPtr> members);

  RecentChanges take_changes();

 private:
  struct ClosedNode {
    // As the API server has it; null if it has not.
    NodePtr node;
    bool unreadable = false;
    int unreadable_pods = 0;
  };

  void note(Change change);
  void note_gang(const Symbol& ns, const GangName& gang);
  void note_releases();
  // Makes a change to one pod, and notes what comes of it.
  void change_pod(const ObjectKey& key, FunctionRef<void()> change);
  void set_node(const Symbol& name, NodePtr node, bool unreadable);
  void show_node(const Symbol& name, const NodePtr& node);
  void count_unreadable_pod(const Symbol& node, int sign);
  void unblock(const ObjectKey& pod);
  void note_object(Kind kind, const ObjectKey& key, const Object* before, const Object* after);
  NodePtr shown_node(const Symbol& name) const;

  Cluster cluster_;
  RecentChanges recent_;
  uint64_t noted_releases_ = 0;  // of devices
  Map<Symbol, ClosedNode> closed_;
  // Each pod that closes a node, with that node.
  Map<ObjectKey, Symbol> blockers_;
};

}  // namespace berth::live
