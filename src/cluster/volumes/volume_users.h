// Which nodes' pods use a claim or an inline disk, and what was chosen for the claims of assumed pods.
#pragma once

#include "cluster/multi_map.h"
#include "cluster/pod_info.h"

namespace berth::cluster {

struct PodClaim {
  ObjectKey key;
  bool ephemeral = false;  // made for this pod from a template
  int mentions = 1;        // the pod's volumes that name it
};

// In the order of the pod's volumes, each once.
std::vector<PodClaim> claims_of(const Pod& pod);

class VolumeUsers {
 public:
  struct Choice {
    Symbol volume;  // empty if one is to be provisioned
    Symbol node;

    auto operator<=>(const Choice&) const = default;
  };

  // Both count pods, also on nodes that are not present.
  const Map<NodeId, int>& of_claim(const ObjectKey& claim) const { return claims_.at(claim); }
  const Map<NodeId, int>& of_disk(const Symbol& id) const { return disks_.at(id); }

  // Null if there is none. Pods that share a claim choose alike, unless storage changed in between.
  const Choice* choice_for(const ObjectKey& claim) const;
  bool is_chosen(const Symbol& volume) const { return !chosen_for_.at(volume).empty(); }
  std::span<const ObjectKey> chosen_for(const Symbol& volume) const { return chosen_for_.at(volume); }

  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, const Symbol& node, int sign);

 private:
  CountsByNode<ObjectKey> claims_;
  CountsByNode<Symbol> disks_;
  MultiMap<ObjectKey, Choice> choices_;
  MultiMap<Symbol, ObjectKey> chosen_for_;
};

}  // namespace berth::cluster
