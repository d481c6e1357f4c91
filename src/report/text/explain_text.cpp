#include "base/format.h"
#include "base/text.h"
#include "report/explain_report.h"
#include "report/history_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"
#include "report/text/score_table.h"

namespace berth::report {
namespace {

std::string requests_text(const Amounts& requests) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : requests) {
    if (name != resource::pods()) parts.push_back(fmt::format("{} {}", amount_text(name, value), name));
  }
  return parts.empty() ? "nothing" : listed(parts, parts.size());
}

std::string headline(const ExplainedPod& pod) {
  const Decision& decision = pod.explanation.decision;
  const std::string name = pod.pod->meta.key().text();
  const std::string now =
      pod.bound_to.empty() ? name : fmt::format("{} is on {}. Placed anew, it", name, pod.bound_to);
  const int nodes = pod.explanation.node_count;
  if (pod.is_schedulable() && pod.new_node)
    return fmt::format("{} fits none of {} now, and needs {}: {}.", now, counted(nodes - 1, "node"),
                       added_text({&*pod.new_node, 1}), node_text(*pod.new_node));
  if (pod.is_schedulable()) {
    return fmt::format("{} goes to {}, and fits {} of {}.", now, decision.placement.node,
                       pod.explanation.feasible_count, counted(nodes, "node"));
  }
  if (!decision.failure->of_gang.empty()) {
    const GangDecision& gang = pod.gang->decision;
    if (gang.outcome != GangDecision::Outcome::Preempts)
      return fmt::format("{} stays Pending with its gang {}.", now, gang.gang.gang.name);
    return fmt::format("{} is in the gang {}, which would evict {}.", now, gang.gang.gang.name,
                       counted(std::ssize(gang.victims), "pod"));
  }
  if (decision.failure->error) return now + " stays Pending: an error on one node ends each attempt.";
  if (decision.failure->gated && decision.failure->before_filtering)
    return fmt::format("{} is not tried yet: {}.", now, decision.message());
  if (decision.failure->gated) return fmt::format("{} is {}.", now, decision.message());
  if (nodes == 0) return now + " stays Pending: there are no nodes.";
  const Preemption& preemption = decision.failure->preemption;
  if (const ResourceClaimPtr& claim = decision.failure->deallocate)
    return fmt::format(
        "{} fits none of {} now, so resourceclaim {} gives up its devices, and the pod is tried again.", now,
        counted(nodes, "node"), claim->meta.name);
  if (preemption.victims.empty())
    return fmt::format("{} stays Pending: it fits none of {}.", now, counted(nodes, "node"));
  return fmt::format("{} fits none of {} now, and would evict {} from {}.", now, counted(nodes, "node"),
                     counted(std::ssize(preemption.victims), "pod"), preemption.node);
}

void print_reasons(Page& page, const NodeVerdict& node, size_t indent) {
  for (const ExplainedReason& each : node.reasons)
    page.paragraph(fmt::format("- {} [{}]", each.text(), each.plugin), indent, 2);
}

void print_group(Page& page, const NodeGroup& group, Breadth breadth) {
  constexpr size_t kMostNames = Summary::kInEachGroup - 2;
  if (breadth == Breadth::EveryNode) {
    for (const NodeVerdict* node : group.nodes) {
      page.line(node->name.view(), 2 * kIndent);
      print_reasons(page, *node, 3 * kIndent);
    }
    return;
  }
  std::vector<std::string> alike;
  for (const NodeVerdict* node : std::span(group.nodes).subspan(1)) alike.push_back(node->name.str());
  alike.resize(group.size - 1);
  const std::string others =
      alike.empty() ? "" : fmt::format(" (and likewise {})", listed(alike, kMostNames));
  page.paragraph(group.nodes.front()->name.str() + others, 2 * kIndent, 2 * kIndent);
  print_reasons(page, *group.nodes.front(), 3 * kIndent);
}

void print_misses(Page& page, const Explanation& explanation, Breadth breadth) {
  const std::vector<NodeGroup> groups = group_misses(explanation);
  if (groups.empty()) return;
  page.line();
  page.line("Where it does not fit, nearest miss first:", kIndent);
  int64_t left_out = explanation.further_off;
  for (size_t i = 0; i < groups.size(); ++i) {
    if (i < Summary::kGroups || breadth == Breadth::EveryNode) {
      print_group(page, groups[i], breadth);
    } else {
      left_out += groups[i].size;
    }
  }
  if (left_out > 0)
    page.line(fmt::format("and {} further off, which --all-nodes shows", counted(left_out, "node")),
              2 * kIndent);
}

std::string_view preemption_verdict(Preemption::Outcome outcome) {
  switch (outcome) {
    case Preemption::Outcome::Forbidden:
      return "It evicts nothing, because its preemptionPolicy is Never.";
    case Preemption::Outcome::VictimsLeaving:
      return "It is waiting for the pods that it preempted to leave.";
    case Preemption::Outcome::NoCandidates:
      return "Evicting pods of lower priority would not help.";
    case Preemption::Outcome::Planned:
      return "To make room it evicts:";
    case Preemption::Outcome::Vetoed:
    case Preemption::Outcome::NotTried:
      break;
  }
  return {};
}

void print_failure(Page& page, const Decision& decision) {
  const Preemption& preemption = decision.failure->preemption;
  page.line();
  const bool evicts_none = preemption.outcome == Preemption::Outcome::Planned && preemption.victims.empty();
  if (const std::string_view verdict = preemption_verdict(preemption.outcome);
      !verdict.empty() && !evicts_none)
    page.line(verdict, kIndent);
  for (const Victim& victim : preemption.victims) page.line(victim_text(victim), 2 * kIndent);
  page.paragraph("The scheduler would say: " + decision.message(), kIndent, kIndent);
}

void print_refusal(Page& page, const ExplainedPod& pod) {
  page.line(pod.pod->meta.key().text() + " would be rejected, and never reach the scheduler.", 0, Tone::Bad);
  for (const std::string& line : pod.refusal->explanation) page.paragraph("- " + line, kIndent, 2);
  page.paragraph("The API server would say: " + pod.refusal->message, kIndent, kIndent);
}

void print_fixes(Page& page, const std::vector<Fix>& fixes) {
  if (fixes.empty()) return;
  page.line();
  page.line(fmt::format("For {} {}:", fixes.front().target_kind(), fixes.front().target.text()), kIndent);
  for (const std::string& line : fix_lines(fixes))
    page.line(line, (line.starts_with("patch") || line.starts_with("run") ? 3 : 2) * kIndent);
}

std::string held_nodes_text(const GangHold& hold) {
  constexpr size_t kMostNames = 8;
  std::vector<std::string> names;
  names.reserve(hold.rooms.size());
  for (const GangHold::Room& room : hold.rooms) names.push_back(room.node.str());
  return listed(names, kMostNames);
}

void print_gang(Page& page, const ExplainedPod& pod) {
  if (pod.held_by) {
    page.paragraph(
        fmt::format(
            "All the room that it fits is on nodes that berth run would hold for the waiting gang {}: "
            "{}. It waits until that gang starts, or its hold ends.",
            pod.held_by->gang.group().text(), held_nodes_text(*pod.held_by)),
        kIndent);
  }
  if (!pod.gang) return;
  const GangDecision& gang = pod.gang->decision;
  if (gang.outcome == GangDecision::Outcome::Placed)
    page.paragraph(fmt::format("Its gang {} needs {}, and they fit{}.", gang.gang.gang.name, gang.minimum,
                               pod.gang->new_nodes.empty() ? "" : " with " + added_text(pod.gang->new_nodes)),
                   kIndent);
  const GangHoldPtr& hold = pod.gang->hold;
  if (hold && hold->gang == gang.gang) {
    page.paragraph(
        fmt::format(
            "The gang would fit once other pods have ended. So berth run holds room for it on {}, against "
            "pods of priority {} or lower, for --gang-hold-time at a time.",
            held_nodes_text(*hold), hold->priority),
        kIndent);
  } else if (hold) {
    page.paragraph(fmt::format("The gang {} is first in line, and berth run holds room for that on {}.",
                               hold->gang.group().text(), held_nodes_text(*hold)),
                   kIndent);
  }
}

void print_pod(Page& page, const ExplainedPod& pod, Breadth breadth) {
  const Decision& decision = pod.explanation.decision;
  page.paragraph(headline(pod), 0, 0, pod.is_schedulable() ? Tone::Good : Tone::Bad);
  page.paragraph(
      fmt::format("It requests {}, and has priority {}.", requests_text(pod.requests), pod.pod->priority()),
      kIndent);
  for (const std::string& line : pod.origins) page.paragraph("- " + line, kIndent, 2);
  if (const std::string devices = devices_text(decision.placement.devices, decision.placement.node);
      !devices.empty())
    page.paragraph(fmt::format("It gets {}.", devices), kIndent);
  print_gang(page, pod);
  if (pod.is_schedulable() && !pod.new_node) print_scores(page, pod, breadth);
  if (!decision.failure || !decision.failure->gated || !decision.failure->before_filtering)
    print_misses(page, pod.explanation, breadth);
  if (decision.failure && !decision.failure->gated) print_failure(page, decision);
  if (!pod.pools || pod.pools->reasons.empty()) return;
  page.line("No pool adds a node for it:", kIndent);
  print_pool_reasons(page, pod.pools->reasons, 2 * kIndent);
}

void print_missing_pods(Page& page, const MissingPods& each) {
  const std::string lack = fmt::format("lacks {} of {}", each.missing, counted(each.wanted, "pod"));
  page.paragraph(fmt::format("{} {}.", subject_of(*each.workload),
                             !each.stalled      ? lack
                             : each.missing > 0 ? "is stalled, and " + lack
                                                : "is stalled"),
                 0, 0, Tone::Bad);
  const std::string predicted = each.predicted();
  page.paragraph(
      each.reported.empty() ? "The cluster reports no cause." : "The cluster reports: " + each.reported,
      kIndent, kIndent);
  page.paragraph(
      predicted.empty() ? "berth finds no cause in what it can judge." : "berth predicts: " + predicted,
      kIndent, kIndent);
  if (!each.refusal) return;
  for (const std::string& line : each.refusal->explanation) page.paragraph("- " + line, 2 * kIndent, 2);
}

}  // namespace

std::string explain_text(const Explanations& explanations, Breadth breadth, Palette palette) {
  Page page(palette);
  HistoryPrinter histories(page, explanations);
  const bool has_begun = histories.print_unjudged();
  if (!has_begun && explanations.pods.empty() && explanations.workloads.empty() &&
      explanations.not_judged.empty())
    page.line("No pod is waiting for a node.");
  for (const ExplainedPod& pod : explanations.pods) {
    if (has_begun || &pod != explanations.pods.data()) page.line();
    histories.print_before(pod);
    if (pod.refusal) {
      print_refusal(page, pod);
    } else {
      print_pod(page, pod, breadth);
    }
    print_fixes(page, pod.fixes);
  }
  for (const MissingPods& each : explanations.workloads) {
    if (has_begun || !explanations.pods.empty() || &each != explanations.workloads.data()) page.line();
    print_missing_pods(page, each);
  }
  print_not_judged(page, explanations.not_judged);
  return page.take();
}

}  // namespace berth::report
