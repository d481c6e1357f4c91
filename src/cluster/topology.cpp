#include "cluster/topology.h"

namespace berth::cluster {

Topology::Topology(const NodeTable& nodes, const Symbol& key) : Topology(nodes.capacity()) {
  if (key.empty() || key == kHostnameLabel) {
    by_value_.reserve(nodes.count());
    domains_.reserve(nodes.count());
  }
  for (const NodeId node : nodes.present()) {
    nodes.prefetch_labels_after(node);
    const Symbol* value = key.empty() ? &nodes.name(node) : nodes[node].meta.labels->find(key);
    if (value == nullptr) continue;
    const auto [entry, added] = by_value_.try_emplace(*value, size());
    if (added) domains_.push_back({*value});
    domain_of_[node] = entry->second;
    ++domains_[entry->second].size;
    labelled_.insert(node);
  }

  const size_t small = std::max<size_t>(4, nodes.capacity() / 256);
  uint32_t listed = 0;
  for (Domain& domain : domains_) {
    if (domain.size > small) domain.nodes = std::make_unique<NodeSet>(nodes.capacity());
    domain.first = listed;
    listed += std::exchange(domain.size, 0);
  }
  members_.resize(listed);
  for (const NodeId node : labelled_) {
    Domain& domain = domains_[domain_of_[node]];
    members_[domain.first + domain.size++] = node;
    if (domain.nodes) domain.nodes->insert(node);
  }
}

DomainId Topology::find(const Symbol& value) const {
  const DomainId* domain = lookup(by_value_, value);
  return domain != nullptr ? *domain : kNoDomain;
}

void Topology::add_nodes(DomainId domain, NodeSet& set) const {
  if (is_by_node()) return set.insert(members_[domain]);
  if (const auto& nodes = domains_[domain].nodes) {
    set |= *nodes;
  } else {
    for (const NodeId node : members(domains_[domain])) set.insert(node);
  }
}

void Topology::remove_nodes(DomainId domain, NodeSet& set) const {
  if (is_by_node()) return set.erase(members_[domain]);
  if (const auto& nodes = domains_[domain].nodes) {
    set -= *nodes;
  } else {
    for (const NodeId node : members(domains_[domain])) set.erase(node);
  }
}

bool Topology::has_any(DomainId domain, const NodeSet& set) const {
  if (is_by_node()) return set.contains(members_[domain]);
  const Domain& entry = domains_[domain];
  if (entry.nodes) return set.contains(members_[entry.first]) || entry.nodes->intersects(set);
  return std::ranges::any_of(members(entry), [&set](NodeId node) { return set.contains(node); });
}

int Topology::count_domains(const NodeSet& set) const {
  if (is_by_node()) return static_cast<int>(set.count_common(labelled_));
  int count = 0;
  for (DomainId domain = 0; domain < size(); ++domain) count += has_any(domain, set) ? 1 : 0;
  return count;
}

}  // namespace berth::cluster
