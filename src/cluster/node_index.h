// Which nodes match a selector or a toleration. Worked out on first use, and again after the nodes change.
// Each answer holds present nodes only, and describes the nodes as they were when it was given.
#pragma once

#include "base/cache.h"
#include "cluster/topology.h"
#include "cluster/work_meter.h"

namespace berth::cluster {

class NodeIndex {
 public:
  using Nodes = std::shared_ptr<const NodeSet>;

  struct Tainted {
    Taint taint;
    NodeSet nodes;
  };

  NodeIndex(const NodeTable& nodes, WorkMeter& work) : nodes_(nodes), work_(work) {}

  std::shared_ptr<const Topology> topology(const Symbol& key) const;

  NodeSet matching(const Selector& selector) const;
  NodeSet matching(const NodeSelectorTerm& term) const;
  NodeSet matching(const NodeSelector& selector) const;
  // The nodes that the pod's nodeSelector and required node affinity allow. Cached.
  Nodes selected_by(const PodSpec& spec) const;
  // The nodes with no taint that keeps the pod out. Cached.
  Nodes tolerated_by(const PodSpec& spec) const;

  bool has_cordons() const { return marks().has_cordons; }
  bool has_blocking_taints() const { return !marks().hard_tainted.empty(); }
  // Both are valid until the nodes change.
  const NodeSet& cordoned() const;
  // Those of effect PreferNoSchedule.
  const std::vector<Tainted>& soft_taints() const;

 private:
  struct Selection {
    Interned<Labels> node_selector;
    Interned<NodeAffinityRules> affinity;

    bool operator==(const Selection&) const = default;
  };

  struct Marks {
    uint64_t version = 0;
    NodeSet cordoned;
    std::vector<Tainted> soft_taints;
    // A list, since some taints have a value of their own on each node.
    std::vector<NodeId> hard_tainted;
    bool has_cordons = false;
  };

  // Pods can name any number of label keys. Those that no node has share one Topology.
  struct LabelKeys {
    uint64_t version = 0;
    int topologies_built = 0;
    Set<Symbol> in_use;                      // filled once many were built,
    std::shared_ptr<const Topology> absent;  // as is this
  };

  void narrow(NodeSet& nodes, const Requirement& requirement, const Symbol& key) const;
  const Marks& marks() const { return marks_.version == nodes_.version() ? marks_ : find_marks(); }
  const Marks& find_marks() const;

  const NodeTable& nodes_;
  WorkMeter& work_;
  mutable LabelKeys keys_;
  mutable Cache<Symbol, Topology> topologies_{256};
  mutable Cache<Selection, NodeSet> selected_;
  mutable Cache<Interned<Tolerations>, NodeSet> tolerated_;
  mutable Marks marks_;
};

// The same rule as selected_by(), for one node.
bool selects(const PodSpec& spec, const Node& node);

}  // namespace berth::cluster
