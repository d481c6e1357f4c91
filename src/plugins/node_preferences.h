// The nodes by the sum of the weights of the preferred node affinity terms that they match.
#pragma once

#include "base/cache.h"
#include "cluster/pod_info.h"
#include "engine/levels.h"
#include "plugins/args.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::plugins {

class NodePreferences {
 public:
  NodePreferences(const Cluster& cluster, const NodeAffinityArgs& args)
      : cluster_(cluster), added_(args.added_affinity.preferred) {}

  // With the profile's added terms. Null if there is no term.
  std::shared_ptr<const Levels> of(const PodInfo& pod);

 private:
  const Cluster& cluster_;
  std::vector<PreferredSchedulingTerm> added_;
  Cache<Interned<NodeAffinityRules>, Levels> sums_;
};

}  // namespace berth::plugins
