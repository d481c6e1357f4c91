// What a plan chooses from, and what it must hold: alike nodes as choices, and alike pods as classes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/plan/plan.h"

namespace berth::analysis {

// Nodes of the cluster that no pod can tell apart; or an offering.
struct NodeChoice {
  const NodePool* pool = nullptr;
  const Offering* offering = nullptr;
  std::vector<NodePtr> present;  // in the order in which they are kept
  NodePtr sample;
  Symbol type;
  Symbol zone;
  int32_t least = 0;  // the first so many may not be removed
  int32_t most = 0;
  double price = 0;  // as the plan counts it, so 0 for one that lacks a price among others that have one
  double cost = 0;   // as the search counts it
  // By resource: what one node has, and what its DaemonSets leave.
  std::vector<double> allocatable;
  std::vector<double> room;
};

// How many nodes of each choice.
using Mix = std::vector<int32_t>;

struct PodClass {
  PodPtr first;
  int64_t count = 0;
  std::vector<double> amounts;  // of one pod, by resource
  Bitset choices;               // whose empty nodes could take it
  std::vector<Symbol> zones;    // of those, the ones with the most present nodes first
  bool has_staying_pods = false;
  bool is_pinned = false;  // to one node

  // Of a spread over zones that must hold. The skew is 0 if there is none.
  int32_t zone_skew = 0;
  bool spreads_alone = false;  // the rule counts no other pods
  bool one_for_each_node = false;
  // Why no nodes let it outlast the loss that is to be survived; empty if some may.
  std::string exposure;
};

struct Inventory {
  std::vector<Symbol> resources;
  std::vector<NodeChoice> choices;  // the present ones first
  std::vector<PodClass> classes;
  Map<ObjectKey, size_t> class_of;
  Map<Symbol, std::string> stays;  // the nodes that may not be removed, and why
  bool is_priced = false;

  std::vector<PodPtr> running;  // on the other nodes, by age
  std::vector<PodPtr> waiting;
  std::vector<PodPtr> homeless;  // they wait, and no node or offering could take them

  Mix present_mix() const;
  double cost_of(const Mix& mix) const;
  // Null for a DaemonSet's pod.
  const PodClass* find_class(const Pod& pod) const;
};

// Each waiting pod must have a scheduler. The cluster ends as it began.
Inventory take_inventory(const Setup& setup, std::span<const PodPtr> waiting, Map<Symbol, std::string> stays,
                         Survive survive);

}  // namespace berth::analysis
