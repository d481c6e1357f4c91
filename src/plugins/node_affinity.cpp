// Keeps pods to the nodes that their nodeSelector and required node affinity allow, and favours the preferred
// ones.
#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/node_affinity_args.h"
#include "plugins/node_preferences.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

using enum ReasonCode::Preemption;

constexpr ReasonCode kMismatch{"NodeAffinityMismatch", "node(s) didn't match Pod's node affinity/selector",
                               Useless, kWakeOnNodes, kubelet_refuses_too};
constexpr ReasonCode kEnforced{"EnforcedNodeAffinityMismatch",
                               "node(s) didn't match scheduler-enforced node affinity", Useless, kWakeOnNodes,
                               kubelet_refuses_too};
constexpr ReasonCode kConflict{"NodeAffinityConflict", "pod affinity terms conflict", Useless, kWakeOnNodes,
                               kubelet_refuses_too};

// The only names that the selector can match, if every term names its node.
std::optional<std::vector<Symbol>> named_nodes(const NodeSelector& selector) {
  if (selector.terms.empty()) return std::nullopt;
  std::vector<Symbol> names;
  for (const NodeSelectorTerm& term : selector.terms) {
    const auto first = std::ranges::find(term.fields, Requirement::Operator::In, &Requirement::op);
    if (first == term.fields.end()) return std::nullopt;
    for (const Symbol& name : first->values) {
      const auto allows = [&name](const Requirement& each) {
        return each.op != Requirement::Operator::In || each.accepts(&name);
      };
      if (std::ranges::all_of(term.fields, allows)) names.push_back(name);
    }
  }
  return names;
}

// "zone=a (it has b)" for the first requirement that the node fails, or no text.
Detail unmet(const std::vector<Requirement>& requirements, const Node& node) {
  for (const Requirement& requirement : requirements) {
    const Symbol* value = node.meta.labels->find(requirement.key);
    if (requirement.accepts(value)) continue;
    return {.text = fmt::format("{} (it has {})", requirement.text(),
                                value != nullptr ? "\"" + value->str() + "\"" : "no such label"),
            .quotes_own_name = value != nullptr && holds_name(*value, node.meta.name)};
  }
  return {};
}

Detail unmet(const NodeSelector& selector, const Node& node) {
  std::vector<std::string> terms;
  bool quotes_own_name = false;
  for (const NodeSelectorTerm& term : selector.terms) {
    const Detail label = unmet(term.expressions, node);
    terms.push_back(label.text.empty() ? term.text() : label.text);
    quotes_own_name |= label.quotes_own_name;
  }
  return {.text = terms.empty() ? "with no terms" : join(terms, " or "), .quotes_own_name = quotes_own_name};
}

void add_label_keys(const PodSpec& spec, std::vector<Symbol>& keys) {
  for (const auto& label : *spec.node_selector) keys.push_back(label.first);
  const std::optional<NodeSelector>& required = spec.node_affinity->required;
  if (!required) return;
  for (const NodeSelectorTerm& term : required->terms) {
    for (const Requirement& each : term.expressions) keys.push_back(each.key);
  }
}

class NodeAffinityFilter : public Filter {
 public:
  NodeAffinityFilter(const Cluster& cluster, const NodeAffinityArgs& args) : cluster_(cluster) {
    enforced_.node_affinity = Interned<NodeAffinityRules>({args.added_affinity.required, {}});
  }

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& pod) override {
    spec_ = &pod.spec();
    const std::optional<NodeSelector>& required = spec_->node_affinity->required;
    if (!required)
      return {.applies = !spec_->node_selector.is_default() || !enforced_.node_affinity.is_default()};
    const std::optional<std::vector<Symbol>> names = named_nodes(*required);
    if (!names) return {};
    if (names->empty()) return {.rejection = Reason{&kConflict}};
    named_.clear(cluster_.nodes().capacity());
    for (const Symbol& name : *names) {
      if (const NodeId node = cluster_.nodes().find(name); node != kNoNode) named_.insert(node);
    }
    return {.only = &named_};
  }

  void filter(Verdicts& verdicts) override {
    verdicts.reject_all_but(*cluster_.node_index().selected_by(enforced_), {&kEnforced});
    verdicts.reject_all_but(*cluster_.node_index().selected_by(*spec_), {&kMismatch});
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    if (!selects(enforced_, cluster_.nodes()[node])) return {{&kEnforced}};
    return selects(*spec_, cluster_.nodes()[node]) ? Reasons{} : Reasons{{&kMismatch}};
  }

  Detail detail(NodeId id, const Overlay& /*overlay*/, const Reason& reason) override {
    const Node& node = cluster_.nodes()[id];
    const bool enforced = reason.code == &kEnforced;
    const PodSpec& spec = enforced ? enforced_ : *spec_;
    Detail detail = unmet(Selector::of(*spec.node_selector).requirements, node);
    const std::string_view rule = !detail.text.empty() ? "nodeSelector"
                                  : enforced           ? "the scheduler's addedAffinity"
                                                       : "node affinity";
    if (detail.text.empty()) detail = unmet(spec.node_affinity->required.value_or(NodeSelector()), node);
    detail.text = fmt::format("fails {} {}", rule, detail.text);
    return detail;
  }

  // The words depend only on the labels that the rules name.
  void add_misses(const NodeSet& nodes, std::span<Miss> misses) override {
    std::vector<Symbol> keys;
    add_label_keys(enforced_, keys);
    add_label_keys(*spec_, keys);
    const NodeIndex::Nodes allowed = cluster_.node_index().selected_by(enforced_);
    add_misses_by_sort(nodes, misses, [&](NodeId id) {
      const ObjectMeta& node = cluster_.nodes()[id].meta;
      uint64_t sort = hash_of(allowed->contains(id));
      for (const Symbol& key : keys) {
        const Symbol* value = node.labels->find(key);
        sort = value == nullptr ? mix(sort, 1)
                                : mix(mix(sort, holds_name(*value, node.name) ? 2 : 3), value->hash());
      }
      return sort;
    });
  }

 private:
  const Cluster& cluster_;
  PodSpec enforced_;  // addedAffinity, as a pod that asks for nothing else
  const PodSpec* spec_ = nullptr;
  NodeSet named_;
};

class NodeAffinityScorer : public NormalizedScorer {
 public:
  NodeAffinityScorer(const Cluster& cluster, const PluginArgs& args)
      : preferences_(cluster, args.of<NodeAffinityArgs>()), top_(args.top_score()) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    const std::shared_ptr<const Levels> sums = preferences_.of(pod);
    if (!sums) return false;
    scores.assign(*sums, feasible);
    scale_to_highest(scores, top_);
    return true;
  }

 private:
  NodePreferences preferences_;
  int top_;
};

std::unique_ptr<Filter> node_affinity_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<NodeAffinityFilter>(cluster, args.of<NodeAffinityArgs>());
}

std::unique_ptr<NormalizedScorer> node_affinity_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<NodeAffinityScorer>(cluster, args);
}

}  // namespace

PluginInfo node_affinity_plugin() {
  return {.name = "NodeAffinity",
          .filter = node_affinity_filter,
          .normalized_scorer = node_affinity_scorer,
          .weight = 2,
          .also_at = points(Point::PreFilter, Point::PreScore),
          .read_args = read_node_affinity_args,
          .write_args = write_node_affinity_args};
}

}  // namespace berth::plugins
