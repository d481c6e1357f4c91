#include "engine/decision.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::engine {
namespace {

std::string none_available(int nodes, std::string_view why) {
  if (why.empty()) return fmt::format("0/{} nodes are available:", nodes);
  return fmt::format("0/{} nodes are available: {}.", nodes, why);
}

std::string preemption_text(const Failure& failure) {
  switch (failure.preemption.outcome) {
    case Preemption::Outcome::Forbidden:
      return " preemption: not eligible due to preemptionPolicy=Never.";
    case Preemption::Outcome::VictimsLeaving:
      return " preemption: not eligible due to a terminating pod on the nominated node.";
    case Preemption::Outcome::NoCandidates:
      return " preemption: " + none_available(failure.nodes, failure.preemption.obstacles.text());
    case Preemption::Outcome::Vetoed:
      return " preemption: no candidate node for preemption";
    case Preemption::Outcome::Planned:
      if (!failure.preemption.is_in_message) break;
      return fmt::format(" preemption: found a potential placement for pod on node {}, preempting {} victims",
                         failure.preemption.node, failure.preemption.victims.size());
    case Preemption::Outcome::NotTried:
      break;
  }
  return {};
}

std::string postfilter_text(const Failure& failure) {
  std::string preemption = preemption_text(failure);
  if (failure.remark.empty() || failure.preemption.outcome == Preemption::Outcome::Planned) return preemption;
  return " " + std::string(failure.remark) + (preemption.empty() ? "" : ",") + preemption;
}

}  // namespace

std::string Decision::message() const {
  if (!failure) return {};
  if (!failure->of_gang.empty()) return failure->of_gang;
  if ((failure->gated || failure->error) && !failure->rejections.entries().empty())
    return failure->rejections.entries().front().reason.message();
  if (failure->gated) {
    std::vector<std::string> gates;
    for (const Symbol& gate : placement.pod->spec->scheduling_gates) gates.push_back(gate.str());
    return fmt::format("waiting for scheduling gates: [{}]", join(gates, " "));
  }
  if (failure->nodes == 0) return "no nodes available to schedule pods";
  const Tally& tally = failure->rejections;
  return none_available(failure->nodes,
                        failure->before_filtering ? tally.entries().front().reason.message() : tally.text()) +
         postfilter_text(*failure);
}

std::optional<Symbol> Decision::nomination() const {
  if (!failure || failure->gated) return std::nullopt;
  const Preemption::Outcome outcome = failure->preemption.outcome;
  if (outcome == Preemption::Outcome::Planned) return failure->preemption.node;
  if (outcome == Preemption::Outcome::NoCandidates || failure->nodes == 0 || failure->over_budget)
    return Symbol();
  return std::nullopt;
}

}  // namespace berth::engine
