#include "api/core/affinity.h"

#include <array>

#include "api/decode/fields.h"

namespace berth::api {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

int32_t read_weight(Fields& f) {
  int32_t weight = 0;
  f("weight", 1, weight);
  f.require(weight >= 1 && weight <= 100, "weight", "must be in the range 1-100");
  return weight;
}

}  // namespace

static std::span<const std::string_view> spellings(TopologySpreadConstraint::Action /*unused*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"DoNotSchedule", "ScheduleAnyway"};
  return kNames;
}

static std::span<const std::string_view> spellings(TopologySpreadConstraint::Policy /*unused*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"Honor", "Ignore"};
  return kNames;
}

void merge_label_keys(std::optional<Selector>& selector, const std::vector<Symbol>& keys,
                      Requirement::Operator op, const Labels& pod_labels) {
  if (!selector) return;
  std::vector<Requirement> more;
  for (const Symbol& key : keys) {
    if (const Symbol* value = pod_labels.find(key)) more.push_back({key, op, {*value}});
  }
  selector->require_all(std::move(more));
}

void describe(Fields& f, PreferredSchedulingTerm& term) {
  term.weight = read_weight(f);
  f("preference", 2, term.preference);
}

void describe(Fields& f, NodeAffinityRules& affinity) {
  f(kRequired, 1, affinity.required);
  f(kPreferred, 2, affinity.preferred);
  f.note_any_but({kRequired, kPreferred});
}

void describe(Fields& f, PodAffinityTerm& term) {
  f("labelSelector", 1, term.selector);
  f("namespaces", 2, term.namespaces);
  f("topologyKey", 3, term.topology_key);
  f("namespaceSelector", 4, term.namespace_selector);
  f("matchLabelKeys", 5, term.match_label_keys);
  f("mismatchLabelKeys", 6, term.mismatch_label_keys);
  f.note_any_but({"labelSelector", "topologyKey", "namespaces", "namespaceSelector", "matchLabelKeys",
                  "mismatchLabelKeys"});
  f.require(!term.topology_key.empty(), "topologyKey", "can not be empty");
}

void describe(Fields& f, WeightedPodAffinityTerm& term) {
  term.weight = read_weight(f);
  f("podAffinityTerm", 2, term.term);
}

void describe(Fields& f, PodAffinity& affinity) {
  f(kRequired, 1, affinity.required);
  f(kPreferred, 2, affinity.preferred);
  f.note_any_but({kRequired, kPreferred});
}

void describe(Fields& f, TopologySpreadConstraint& constraint) {
  std::optional<TopologySpreadConstraint::Action> action;
  f("maxSkew", 1, constraint.max_skew);
  f("topologyKey", 2, constraint.topology_key);
  f("whenUnsatisfiable", 3, action);
  f("labelSelector", 4, constraint.selector);
  f("minDomains", 5, constraint.min_domains);
  f("nodeAffinityPolicy", 6, constraint.node_affinity_policy);
  f("nodeTaintsPolicy", 7, constraint.node_taints_policy);
  f("matchLabelKeys", 8, constraint.match_label_keys);
  f.note_any_but({"maxSkew", "topologyKey", "whenUnsatisfiable", "labelSelector", "minDomains",
                  "nodeAffinityPolicy", "nodeTaintsPolicy", "matchLabelKeys"});
  f.require(constraint.max_skew > 0, "maxSkew", "must be greater than zero");
  f.require(!constraint.topology_key.empty(), "topologyKey", "can not be empty");
  f.require(action.has_value(), "whenUnsatisfiable", "must be DoNotSchedule or ScheduleAnyway");
  f.require(constraint.min_domains > 0, "minDomains", "must be greater than zero");
  constraint.when_unsatisfiable = action.value_or(constraint.when_unsatisfiable);
}

}  // namespace berth::api
