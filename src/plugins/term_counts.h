// The pods of an affinity term, summed by its topology. A term with a NotIn is counted as all pods that the
// rest of it selects, less those that are exempt.
#pragma once

#include "cluster/cluster.h"
#include "plugins/room.h"

namespace berth::plugins {

class TermCounts {
 public:
  // The exempt pods are among the others.
  TermCounts(const Cluster& cluster, const NodeCountsPtr& pods, std::span<const NodeCountsPtr> exempt,
             const Symbol& topology_key);

  const Topology& topology() const { return all_->topology(); }
  const std::shared_ptr<const DomainCounts>& all() const { return all_; }
  std::span<const std::shared_ptr<const DomainCounts>> exempt() const { return exempt_; }

  // These leave the exempt pods out.
  int total() const;
  int around(NodeId node) const;
  // Makes it the nodes whose domain has a pod.
  void find_occupied(NodeSet& nodes) const;

 private:
  int in(DomainId domain) const;

  std::shared_ptr<const DomainCounts> all_;
  std::vector<std::shared_ptr<const DomainCounts>> exempt_;
};

}  // namespace berth::plugins
