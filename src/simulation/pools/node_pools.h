// The cluster's groups of nodes, how far each may grow and shrink, and what a new node of each would be.
// Immutable once loaded. It refers to no node's index, so it holds while the cluster changes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "admission/not_judged.h"
#include "simulation/node_template.h"

namespace berth::simulation {

constexpr std::string_view kKarpenterPoolLabel = "karpenter.sh/nodepool";
constexpr std::string_view kCapacityTypeLabel = "karpenter.sh/capacity-type";
// On the nodes that berth makes up.
constexpr std::string_view kPoolAnnotation = "berth/node-pool";

struct NodeType {
  Symbol name;
  ResourceList allocatable;  // empty if only a node of the type can tell
  ResourceList capacity;
  std::optional<double> price;
  Labels labels;
  NodePtr model;  // a node of the type, or null
};

// One type in one zone: a node that a pool could add.
struct Offering {
  Symbol pool;
  Symbol type;
  Symbol zone;
  std::optional<double> price;
  NodeTemplate from;
  NodePtr sample;  // such a node, under a name that no pod selects
};

struct NodePool {
  // Who says that it may grow. A label alone shows a pool, and no autoscaler.
  enum class Origin : uint8_t { Label, Settings, Karpenter, ClusterAutoscaler };

  Symbol name;
  Origin origin = Origin::Label;
  Labels selector;             // if empty, its nodes are those that labelled_pool() gives its name
  bool owns_sets = false;      // or that name with a suffix: it is a MachineDeployment
  std::optional<int64_t> min;  // nodes
  std::optional<int64_t> max;
  std::map<Symbol, int64_t> max_in_zone;
  ResourceList limits;  // on the sum of its nodes' capacity
  ResourceList unseen;  // what counts against those, besides the nodes of the input
  int32_t weight = 0;
  std::string halted;  // why its autoscaler does not add to it
  bool forbids_disruption = false;

  // Of new nodes. What is left out is as on the present ones.
  std::vector<Symbol> zones;
  std::optional<std::vector<Taint>> taints;
  Labels labels;
  std::vector<Requirement> requirements;
  std::vector<NodeType> types;

  std::vector<Offering> offerings;
  bool has_unknown_types = false;  // its autoscaler picks from the cloud's catalogue

  bool grows() const { return origin != Origin::Label && halted.empty(); }
  // Null unless its settings list the node's type.
  const NodeType* type_of(const Node& node) const;
};

struct NodePools {
  std::vector<NodePool> all;
  bool autoscales = true;
  Symbol group_label;  // by which reports sum nodes, in place of their pool
  // What may make the cluster grow, and is not known. It matters only once a pod finds no node.
  std::vector<NotJudged> gaps;
  // How the input was read.
  std::vector<NotJudged> inferred;
  bool knows_annotations = true;  // those by which pods and nodes ask to be left alone

  // Both give null if there is none.
  const NodePool* find(const Symbol& name) const;
  const NodePool* pool_of(const Node& node) const;
  Symbol group_of(const Node& node) const;
  std::optional<double> price_of(const Node& node) const;
  bool may_grow() const;
  bool has_groups() const { return !all.empty() || !group_label.empty(); }
};

// The pool that a node's labels or annotations name. Empty if none does.
Symbol labelled_pool(const Labels& labels, const Labels& annotations = {});

// Stands in for a price. One core counts 1, as do 8 GiB; a GPU counts 16.
double size_of(const ResourceList& allocatable);
bool has_gpus(const ResourceList& allocatable);

// What a pool has, to be held against its bounds.
struct PoolUsage {
  int64_t nodes = 0;
  std::map<Symbol, int64_t> in_zone;
  ResourceList capacity;  // with the resource "nodes"

  void add(const Node& node);
  bool has_room(const NodePool& pool, const Offering& offering) const;
  // The first of the pool's limits that so much more would exceed, or nothing.
  Symbol exceeded_limit(const NodePool& pool, const ResourceList& more) const;
};

// What a node counts against a pool's limits.
ResourceList counted_capacity(const Node& node);

// By the pool's name.
std::map<Symbol, PoolUsage> pool_usage(const Cluster& cluster, const NodePools& pools);

// A node that was not in the input.
struct AddedNode {
  NodePtr node;
  Symbol pool;
};

// "2 new nodes of pool general", "1 new node of pool a and 3 of pool b".
std::string added_text(std::span<const AddedNode> nodes);

}  // namespace berth::simulation
