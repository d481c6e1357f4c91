#include "cluster/node_index.h"

namespace berth::cluster {

std::shared_ptr<const Topology> NodeIndex::topology(const Symbol& key) const {
  constexpr int kManyBuilt = 32;
  if (keys_.version != nodes_.version()) keys_ = {nodes_.version()};
  if (keys_.topologies_built >= kManyBuilt && !key.empty()) {
    if (!keys_.absent) {
      for (const NodeId node : nodes_.present()) {
        for (const auto& label : *nodes_[node].meta.labels) keys_.in_use.insert(label.first);
      }
      keys_.absent = std::make_shared<Topology>(nodes_.capacity());
    }
    if (!keys_.in_use.contains(key)) return keys_.absent;
  }
  topologies_.expire(nodes_.version());
  return topologies_.get(key, [&] {
    work_.spend(8 * nodes_.capacity());
    ++keys_.topologies_built;
    return Topology(nodes_, key);
  });
}

void NodeIndex::narrow(NodeSet& nodes, const Requirement& requirement, const Symbol& key) const {
  using Operator = Requirement::Operator;
  const std::shared_ptr<const Topology> labels = topology(key);
  const bool compares = requirement.op == Operator::Gt || requirement.op == Operator::Lt;
  work_.spend(8 + nodes_.capacity() / 256 + (compares ? 4 * labels->size() : 2 * requirement.values.size()));
  NodeSet named(nodes_.capacity());
  if (requirement.op == Operator::Exists || requirement.op == Operator::DoesNotExist) {
    named = labels->labelled();
  } else if (requirement.op == Operator::In || requirement.op == Operator::NotIn) {
    for (const Symbol& value : requirement.values) {
      if (const DomainId domain = labels->find(value); domain != kNoDomain) labels->add_nodes(domain, named);
    }
  } else {
    for (DomainId domain = 0; domain < labels->size(); ++domain) {
      if (requirement.accepts(&labels->value(domain))) labels->add_nodes(domain, named);
    }
  }
  if (requirement.accepts(nullptr)) {
    nodes -= named;
  } else {
    nodes &= named;
  }
}

NodeSet NodeIndex::matching(const Selector& selector) const {
  NodeSet nodes = nodes_.present();
  for (const Requirement& requirement : selector.requirements) narrow(nodes, requirement, requirement.key);
  return nodes;
}

NodeSet NodeIndex::matching(const NodeSelectorTerm& term) const {
  NodeSet nodes = term.empty() ? NodeSet(nodes_.capacity()) : nodes_.present();
  for (const Requirement& requirement : term.expressions) narrow(nodes, requirement, requirement.key);
  for (const Requirement& requirement : term.fields) narrow(nodes, requirement, Symbol());
  return nodes;
}

NodeSet NodeIndex::matching(const NodeSelector& selector) const {
  NodeSet nodes(nodes_.capacity());
  for (const NodeSelectorTerm& term : selector.terms) nodes |= matching(term);
  return nodes;
}

NodeIndex::Nodes NodeIndex::selected_by(const PodSpec& spec) const {
  selected_.expire(nodes_.version());
  return selected_.get({spec.node_selector, spec.node_affinity}, [&] {
    NodeSet nodes = matching(Selector::of(*spec.node_selector));
    if (const auto& required = spec.node_affinity->required) nodes &= matching(*required);
    return nodes;
  });
}

NodeIndex::Nodes NodeIndex::tolerated_by(const PodSpec& spec) const {
  tolerated_.expire(nodes_.version());
  return tolerated_.get(spec.tolerations, [&] {
    work_.spend(marks().hard_tainted.size() * spec.tolerations->size() / 4);
    NodeSet nodes = nodes_.present();
    for (const NodeId node : marks().hard_tainted) {
      if (blocking_taint(*spec.tolerations, nodes_[node].taints) != nullptr) nodes.erase(node);
    }
    return nodes;
  });
}

const NodeSet& NodeIndex::cordoned() const { return marks().cordoned; }

const std::vector<NodeIndex::Tainted>& NodeIndex::soft_taints() const { return marks().soft_taints; }

const NodeIndex::Marks& NodeIndex::find_marks() const {
  marks_ = {nodes_.version(), NodeSet(nodes_.capacity())};
  Map<Taint, size_t> positions;
  for (const NodeId node : nodes_.present()) {
    const std::vector<Taint>& taints = nodes_[node].taints;
    marks_.cordoned.set(node, nodes_[node].unschedulable);
    if (std::ranges::any_of(taints, &Taint::blocks_scheduling)) marks_.hard_tainted.push_back(node);
    for (const Taint& taint : taints) {
      if (taint.effect != TaintEffect::PreferNoSchedule) continue;
      const auto [entry, added] = positions.try_emplace(taint, positions.size());
      if (added) marks_.soft_taints.push_back({taint, NodeSet(nodes_.capacity())});
      marks_.soft_taints[entry->second].nodes.insert(node);
    }
  }
  marks_.has_cordons = !marks_.cordoned.empty();
  return marks_;
}

bool selects(const PodSpec& spec, const Node& node) {
  const Labels& labels = *node.meta.labels;
  for (const auto& [key, value] : *spec.node_selector) {
    if (const Symbol* actual = labels.find(key); actual == nullptr || *actual != value) return false;
  }
  const auto& required = spec.node_affinity->required;
  return !required || required->matches(node.meta.name, labels);
}

}  // namespace berth::cluster
