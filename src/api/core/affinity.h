// A pod's rules on where it runs: node affinity, pod affinity and topology spread.
#pragma once

#include <optional>
#include <vector>

#include "api/selector.h"
#include "base/interned.h"

namespace berth::api {

struct PreferredSchedulingTerm {
  int32_t weight = 0;
  NodeSelectorTerm preference;

  bool operator==(const PreferredSchedulingTerm&) const = default;
};

// Named apart from the plugin NodeAffinity.
struct NodeAffinityRules {
  std::optional<NodeSelector> required;
  std::vector<PreferredSchedulingTerm> preferred;

  bool operator==(const NodeAffinityRules&) const = default;
};

struct PodAffinityTerm {
  std::optional<Selector> selector;
  SymbolSet namespaces;
  std::optional<Selector> namespace_selector;
  Symbol topology_key;
  // The API server merges these into the selector when the pod is created.
  std::vector<Symbol> match_label_keys;
  std::vector<Symbol> mismatch_label_keys;

  bool operator==(const PodAffinityTerm&) const = default;
};

struct WeightedPodAffinityTerm {
  int32_t weight = 0;
  PodAffinityTerm term;

  bool operator==(const WeightedPodAffinityTerm&) const = default;
};

// Either podAffinity or podAntiAffinity.
struct PodAffinity {
  std::vector<PodAffinityTerm> required;
  std::vector<WeightedPodAffinityTerm> preferred;

  bool operator==(const PodAffinity&) const = default;
};

struct TopologySpreadConstraint {
  enum class Action : uint8_t { DoNotSchedule, ScheduleAnyway };
  enum class Policy : uint8_t { Honor, Ignore };

  int32_t max_skew = 0;
  Symbol topology_key;
  Action when_unsatisfiable = Action::DoNotSchedule;
  std::optional<Selector> selector;
  int32_t min_domains = 1;
  Policy node_affinity_policy = Policy::Honor;
  Policy node_taints_policy = Policy::Ignore;
  std::vector<Symbol> match_label_keys;

  bool operator==(const TopologySpreadConstraint&) const = default;
};

// Adds `KEY op [the pod's value]` for each of the keys that the pod carries. A null selector stays null.
void merge_label_keys(std::optional<Selector>& selector, const std::vector<Symbol>& keys,
                      Requirement::Operator op, const Labels& pod_labels);

void describe(Fields& f, PreferredSchedulingTerm& term);
void describe(Fields& f, NodeAffinityRules& affinity);
void describe(Fields& f, PodAffinityTerm& term);
void describe(Fields& f, WeightedPodAffinityTerm& term);
void describe(Fields& f, PodAffinity& affinity);
void describe(Fields& f, TopologySpreadConstraint& constraint);

}  // namespace berth::api
