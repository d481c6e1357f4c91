#include "plugins/term_counts.h"

namespace berth::plugins {

TermCounts::TermCounts(const Cluster& cluster, const NodeCountsPtr& pods,
                       std::span<const NodeCountsPtr> exempt, const Symbol& topology_key)
    : all_(cluster.by_domain(pods, topology_key)) {
  for (const NodeCountsPtr& each : exempt) {
    if (!each->empty()) exempt_.push_back(cluster.by_domain(each, topology_key));
  }
}

int TermCounts::total() const {
  int count = all_->total();
  for (const auto& each : exempt_) count -= each->total();
  assert(count >= 0);
  return count;
}

int TermCounts::in(DomainId domain) const {
  int count = all_->in(domain);
  for (const auto& each : exempt_) count -= each->in(domain);
  return count;
}

int TermCounts::around(NodeId node) const { return in(topology().domain_of(node)); }

void TermCounts::find_occupied(NodeSet& nodes) const {
  nodes.clear(topology().labelled().size());
  for (const DomainCounts::Tier& tier : all_->tiers()) nodes |= tier.nodes;
  for (const auto& each : exempt_) {
    for (const auto& [domain, count] : each->by_domain()) {
      if (in(domain) == 0) topology().remove_nodes(domain, nodes);
    }
  }
}

}  // namespace berth::plugins
