// The present nodes, divided into domains by their value of one label. A snapshot of one
// NodeTable::version().
#pragma once

#include <span>

#include "cluster/node_table.h"

namespace berth::cluster {

using DomainId = uint32_t;
constexpr DomainId kNoDomain = std::numeric_limits<DomainId>::max();

class Topology {
 public:
  // The empty key makes each node a domain of its own, with its name as the value.
  Topology(const NodeTable& nodes, const Symbol& key);
  // That of a label which no node has.
  explicit Topology(size_t capacity) : domain_of_(capacity, kNoDomain), labelled_(capacity) {}

  DomainId size() const { return static_cast<DomainId>(domains_.size()); }
  // The nodes that have the label.
  const NodeSet& labelled() const { return labelled_; }
  DomainId domain_of(NodeId node) const { return domain_of_[node]; }
  DomainId find(const Symbol& value) const;
  const Symbol& value(DomainId domain) const { return domains_[domain].value; }

  std::span<const NodeId> members(DomainId domain) const { return members(domains_[domain]); }

  void add_nodes(DomainId domain, NodeSet& set) const;
  void remove_nodes(DomainId domain, NodeSet& set) const;
  bool has_any(DomainId domain, const NodeSet& set) const;
  // How many domains have a node in the set.
  int count_domains(const NodeSet& set) const;

 private:
  // A set for every domain would take memory quadratic in the nodes, so small domains have only a list.
  struct Domain {
    Symbol value;
    uint32_t first = 0;  // in members_
    uint32_t size = 0;
    std::unique_ptr<NodeSet> nodes;
  };

  // Each node is a domain of its own, so a domain's index is also that of its member.
  bool is_by_node() const { return domains_.size() == members_.size(); }
  std::span<const NodeId> members(const Domain& domain) const {
    return std::span(members_).subspan(domain.first, domain.size);
  }

  std::vector<DomainId> domain_of_;
  std::vector<Domain> domains_;
  std::vector<NodeId> members_;
  Map<Symbol, DomainId> by_value_;
  NodeSet labelled_;
};

}  // namespace berth::cluster
