#include "base/format.h"
#include "base/text.h"
#include "report/check_report.h"
#include "report/parts.h"

namespace berth::report {
namespace {

using Level = Remark::Level;

constexpr auto kRules = std::to_array({"Passes", "Admitted", "Stuck", "Pending", "Rejected"});

std::string change_text(const CheckedWorkload& workload) {
  if (workload.stays_stalled) return " by berth's rules, but stalled in the cluster";
  if (workload.change == Effect::Unchanged) return "; unchanged";
  if (workload.change != Effect::Updated || workload.object->kind == Kind::Pod) return "";
  const std::string left = counted(workload.old_pods, "old pod");
  if (workload.fails()) return fmt::format("; the rollout does not finish, and leaves {}", left);
  if (workload.old_pods > 0) return fmt::format("; its strategy leaves {}", left);
  return workload.unjudged > 0 ? "" : "; the rollout finishes";
}

// "3/6 scheduled, 1 pending, 2 rejected".
std::string summary_of(const CheckedWorkload& workload) {
  const bool only_admitted = workload.scheduled == 0 && workload.unjudged > 0;
  std::string text = only_admitted ? fmt::format("{}/{} admitted", workload.unjudged, workload.replicas)
                                   : fmt::format("{}/{} scheduled", workload.scheduled, workload.replicas);
  const auto add = [&](int64_t count, std::string_view state) {
    if (count > 0) text += fmt::format(", {} {}", count, state);
  };
  add(only_admitted ? 0 : workload.unjudged, "admitted");
  add(workload.pending - workload.already_pending, "pending");
  add(workload.already_pending, "pending already");
  add(workload.rejected, "rejected");
  add(int64_t{workload.replicas} - workload.scheduled - workload.pending - workload.rejected -
          workload.unjudged,
      "held back");
  if (!workload.new_nodes.empty()) text += ", needs " + added_text(workload.new_nodes);
  if (!workload.victims.empty()) text += ", evicts " + counted(std::ssize(workload.victims), "pod");
  return text + change_text(workload);
}

void add_refusal(std::vector<std::string>& lines, const Refusal& refusal) {
  lines.push_back("rejected: " + refusal.message);
  for (const std::string& line : refusal.explanation) lines.push_back("- " + line);
}

std::vector<std::string> failing_sets(const CheckedWorkload& workload) {
  constexpr size_t kMost = 4;
  std::vector<std::string> sets;
  for (const CheckedPodSet& set : workload.pod_sets) {
    if (set.pending + set.rejected > 0)
      sets.push_back(fmt::format("{} ({}/{})", set.name, set.scheduled, set.replicas));
  }
  if (sets.empty() || workload.pod_sets.size() == 1) return {};
  return {"short of pods: " + listed(sets, kMost)};
}

std::vector<std::string> details_of(const CheckedWorkload& workload) {
  std::vector<std::string> lines = failing_sets(workload);
  if (workload.refusal) add_refusal(lines, *workload.refusal);
  if (workload.pending > 0) lines.push_back("pending: " + workload.pending_message);
  for (const std::string& line : workload.details) lines.push_back("- " + line);
  if (!workload.obstacle.empty()) lines.push_back("stuck: " + workload.obstacle);
  if (!workload.reported.empty())
    lines.push_back("before the apply, the cluster reports: " + workload.reported);
  for (const Victim& victim : workload.victims) lines.push_back("evicts: " + victim_text(victim));
  for (const auto& [pod, cause] : workload.lost_victims)
    lines.push_back(fmt::format("lost: {}, since {}", pod->meta.key().text(), text_of(cause)));
  std::ranges::move(fix_lines(workload.fixes), std::back_inserter(lines));
  if (workload.fails() && !workload.stays_stalled && workload.fixes.empty())
    lines.emplace_back(workload.fixes_searched ? "fix: none was found"
                                               : "fix: the search was skipped, or given up as too long");
  if (workload.gang && workload.gang->is_inferred)
    lines.push_back(fmt::format("taken to be a gang of at least {}, as its controller would make it",
                                workload.gang->minimum));
  for (const std::string& part : workload.leaves_out) lines.push_back("left out: " + part);
  return lines;
}

Remark remark_on(const CheckedWorkload& workload, const Strictness& strictness) {
  const bool only_evicts = !workload.fails() && !workload.victims.empty();
  const Level level = strictness.fails(workload) ? Level::Error : only_evicts ? Level::Warning : Level::Pass;
  return {level,
          only_evicts                                  ? "Preemption"
          : level == Level::Error && !workload.fails() ? "ScaleUp"
                                                       : kRules.at(static_cast<size_t>(workload.verdict)),
          subject_of(*workload.object),
          summary_of(workload),
          details_of(workload),
          workload.source};
}

// Those about the apply as a whole still need a place, or code scanning drops them.
Source place_of(const Checked& checked, const std::string& subject) {
  const auto own = std::ranges::find(checked.workloads, subject,
                                     [](const CheckedWorkload& each) { return subject_of(*each.object); });
  if (own != checked.workloads.end()) return own->source;
  return checked.workloads.empty() ? Source() : Source{checked.workloads.front().source.file, 1};
}

}  // namespace

std::vector<Remark> verdict_remarks(const Checked& checked, const Strictness& strictness) {
  std::vector<Remark> remarks;
  for (const RefusedObject& each : checked.refused) {
    remarks.push_back({Level::Error, "Rejected", subject_of(*each.object), "rejected", {}, each.source});
    add_refusal(remarks.back().details, each.refusal);
  }
  std::vector<Remark> by_level;
  for (const CheckedWorkload& workload : checked.workloads)
    by_level.push_back(remark_on(workload, strictness));
  for (const Level level : {Level::Error, Level::Warning, Level::Pass})
    std::ranges::copy_if(by_level, std::back_inserter(remarks),
                         [&](const Remark& each) { return each.level == level; });
  for (Remark& remark : remarks) remark.rendered_from = checked.rendered_from(remark.source);
  return remarks;
}

std::vector<Remark> check_remarks(const Checked& checked, const Strictness& strictness) {
  std::vector<Remark> remarks = verdict_remarks(checked, strictness);
  // No workload may end on a node that a surge or a victim needed.
  if (strictness.scale_up && !checked.new_nodes.empty() &&
      std::ranges::count(remarks, "ScaleUp", &Remark::rule) == 0)
    remarks.push_back({Level::Error,
                       "ScaleUp",
                       "Cluster",
                       "the apply needs " + added_text(checked.new_nodes),
                       {},
                       place_of(checked, {})});
  for (const Warning& warning : checked.warnings)
    remarks.push_back({strictness.warnings ? Level::Error : Level::Warning,
                       warning.code,
                       warning.subject,
                       warning.message,
                       {},
                       warning.source,
                       std::string(checked.rendered_from(warning.source))});
  for (const NotJudged& item : checked.not_judged) {
    remarks.push_back(remark_of(item, strictness.not_judged ? Level::Error : Level::Unknown,
                                place_of(checked, item.subject)));
  }
  for (const auto& [subject, source] : checked.unused_trust)
    remarks.push_back({Level::Note,
                       "UnusedTrust",
                       subject,
                       "this entry of trust matches nothing in this check",
                       {},
                       source});
  return remarks;
}

}  // namespace berth::report
