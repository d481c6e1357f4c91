// NodeCounts summed by topology domain, with the nodes grouped into tiers by their domain's sum. A rule then
// costs one set operation for each distinct sum, however many nodes, domains and pods there are. A pod that
// comes or goes moves one domain from its tier to a neighbouring one.
//
// Invariant: the tiers' counts are positive and rise strictly, and each domain that has pods is in the one
// tier of its sum.
#pragma once

#include "cluster/node_counts.h"
#include "cluster/topology.h"

namespace berth::cluster {

// Good for one NodeTable::version(), as its topology is.
class DomainCounts {
 public:
  struct Tier {
    int count = 0;
    int domains = 0;
    NodeSet nodes;  // all nodes of those domains
  };

  struct Options {
    // If given, pods on other nodes do not count.
    std::shared_ptr<const NodeSet> eligible;
    // Where pods on nodes without the label count, if anywhere.
    DomainId unlabelled = kNoDomain;
  };

  DomainCounts(NodeCountsPtr pods, std::shared_ptr<const Topology> topology, Options options);

  // For a WorkMeter: what the first refresh() takes.
  static uint64_t steps_to_sum(const NodeCounts& pods, size_t capacity) {
    return 8 * pods.by_node().size() + capacity / 8;
  }

  // Catches up with the pods that came and went. The rest answers as of the last call.
  void refresh();

  const Topology& topology() const { return *topology_; }
  // By rising count. Domains with no pods are in none.
  const std::vector<Tier>& tiers() const { return tiers_; }
  // No count is zero.
  const Map<DomainId, int>& by_domain() const { return counts_; }
  int in(DomainId domain) const;
  // In the node's domain; 0 if it has none.
  int around(NodeId node) const { return in(topology_->domain_of(node)); }
  int total() const { return total_; }
  int occupied_domains() const { return static_cast<int>(counts_.size()); }

 private:
  bool holds_invariant() const;
  void add(NodeId node, int delta);
  void move(DomainId domain, int from, int to);
  std::vector<Tier>::iterator tier_from(int count);

  NodeCountsPtr pods_;
  std::shared_ptr<const Topology> topology_;
  Options options_;
  uint64_t version_ = NodeCounts::Changes::kNever;
  Map<DomainId, int> counts_;
  std::vector<Tier> tiers_;
  NodeSet spare_;  // the empty set of the last tier dropped
  int total_ = 0;
};

}  // namespace berth::cluster
