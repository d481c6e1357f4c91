#include "cluster/domain_counts.h"

#include <cassert>

namespace berth::cluster {

DomainCounts::DomainCounts(NodeCountsPtr pods, std::shared_ptr<const Topology> topology, Options options)
    : pods_(std::move(pods)), topology_(std::move(topology)), options_(std::move(options)) {}

void DomainCounts::refresh() {
  if (topology_->size() == 0) return;
  const NodeCounts::Changes& changes = pods_->changes();
  const auto apply = [this](const NodeCounts::Change& change) { add(change.node, change.delta); };
  if (!changes.replay(version_, SIZE_MAX, apply)) {
    counts_.clear();
    tiers_.clear();
    total_ = 0;
    for (const auto& [node, count] : pods_->by_node()) add(node, count);
  }
  version_ = changes.version();
  assert(holds_invariant());
}

bool DomainCounts::holds_invariant() const {
  int below = 0;
  int domains = 0;
  int pods = 0;
  for (const Tier& tier : tiers_) {
    if (tier.count <= std::exchange(below, tier.count) || tier.domains <= 0) return false;
    domains += tier.domains;
    pods += tier.domains * tier.count;
  }
  return domains == occupied_domains() && pods == total_;
}

int DomainCounts::in(DomainId domain) const {
  const int* count = lookup(counts_, domain);
  return count != nullptr ? *count : 0;
}

void DomainCounts::add(NodeId node, int delta) {
  if (options_.eligible && !options_.eligible->contains(node)) return;
  const DomainId own = topology_->domain_of(node);
  const DomainId domain = own != kNoDomain ? own : options_.unlabelled;
  if (domain == kNoDomain) return;
  const int count = counts_[domain] += delta;
  if (count == 0) counts_.erase(domain);
  total_ += delta;
  move(domain, count - delta, count);
}

std::vector<DomainCounts::Tier>::iterator DomainCounts::tier_from(int count) {
  return std::ranges::lower_bound(tiers_, count, {}, &Tier::count);
}

void DomainCounts::move(DomainId domain, int from, int to) {
  if (from != 0) {
    const auto tier = tier_from(from);
    assert(tier != tiers_.end() && tier->count == from);
    topology_->remove_nodes(domain, tier->nodes);
    if (--tier->domains == 0) {
      spare_ = std::move(tier->nodes);
      tiers_.erase(tier);
    }
  }
  if (to == 0) return;
  auto tier = tier_from(to);
  if (tier == tiers_.end() || tier->count != to) {
    tier = tiers_.insert(tier, {to, 0, std::exchange(spare_, {})});
    tier->nodes.resize(topology_->labelled().size());
  }
  ++tier->domains;
  topology_->add_nodes(domain, tier->nodes);
}

}  // namespace berth::cluster
