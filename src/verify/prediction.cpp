#include "verify/prediction.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::verify {
namespace {

constexpr ReasonCode kNodeGone{"NodeGone", "has gone"};

Profile referee_profile(ProfilePlan plan, const VerifyScenario& scenario) {
  for (const PluginInfo& plugin : all_plugins()) {
    if (plugin.by_default && plugin.filter != nullptr && find_use(plan.filters, plugin.name) == nullptr)
      plan.filters.push_back({&plugin});
    if (scenario.tests == VerifyScenario::Tests::Score && plugin.name == scenario.plugin &&
        find_use(plan.scorers, plugin.name) == nullptr)
      plan.scorers.push_back({.plugin = &plugin, .weight = plugin.weight});
  }
  for (auto* uses : {&plan.filters, &plan.scorers}) {
    for (PluginUse& use : *uses) use.name = use.plugin->name;
  }
  return make_profile(plan);
}

std::string objection_of(const NodeVerdict& node, const ExplainedReason& reason) {
  return fmt::format("{}: {}", node.name, reason.text());
}

}  // namespace

Predictor::Predictor(const Cluster& cluster, const ProfilePlan& believed, const VerifyScenario& scenario)
    : cluster_(cluster), plugin_(scenario.plugin), engine_(cluster, referee_profile(believed, scenario), 0) {}

std::vector<NodeVerdict> Predictor::explain(const PodPtr& pod, std::span<const Symbol> nodes) {
  NodeSet present(cluster_.nodes().capacity());
  for (const Symbol& name : nodes) {
    if (const NodeId node = cluster_.nodes().find(name); node != kNoNode) present.insert(node);
  }
  const std::vector<NodeVerdict> known = engine_.verdicts(pod, present);
  std::vector<NodeVerdict> verdicts;
  for (const Symbol& name : nodes) {
    const auto found = std::ranges::find(known, name, &NodeVerdict::name);
    verdicts.push_back(found != known.end() ? *found : NodeVerdict{name, {{.reason = {&kNodeGone}}}});
  }
  return verdicts;
}

Complaint Predictor::fits(const PodPtr& pod, std::span<const Symbol> nodes) {
  for (const NodeVerdict& node : explain(pod, nodes)) {
    if (!node.feasible()) return objection_of(node, node.reasons.front());
  }
  return std::nullopt;
}

Complaint Predictor::fails_only_for(const PodPtr& pod, std::span<const Symbol> nodes,
                                    std::string_view cause) {
  for (const NodeVerdict& node : explain(pod, nodes)) {
    if (node.feasible()) return fmt::format("{} would take a pod that it was set up to refuse", node.name);
    for (const ExplainedReason& each : node.reasons) {
      if (!each.reason.message().starts_with(cause)) return objection_of(node, each);
    }
  }
  return std::nullopt;
}

Result<ScoreLead> Predictor::lead(const PodPtr& pod, const Symbol& node, const Symbol& other) {
  ScoreLead lead;
  for (const NodeVerdict& each : explain(pod, std::array{node, other})) {
    if (!each.feasible()) return fail(objection_of(each, each.reasons.front()));
    for (const auto& [plugin, score, weight] : each.scores)
      (plugin == plugin_ ? lead.by_plugin : lead.by_others) += (each.name == node ? 1 : -1) * score * weight;
  }
  return lead;
}

int64_t nodes_refused_for(std::string_view message, std::string_view cause) {
  message = message.substr(0, message.find("preemption: "));
  const std::string words = fmt::format(" {}", cause);
  int64_t nodes = 0;
  for (size_t at = message.find(words); at != std::string_view::npos; at = message.find(words, at + 1)) {
    const std::string_view before = message.substr(0, at);
    nodes += parse_integer(before.substr(before.rfind(' ') + 1)).value_or(0);
  }
  return nodes;
}

}  // namespace berth::verify
