// Workloads whose controllers cannot go on, by what the cluster itself shows.
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

Finding stall_finding(const MissingPods& stall) {
  Finding finding{
      .severity = Severity::Error,
      .subject = subject_of(*stall.workload),
      .message = stall.reported.empty() ? "its controller makes no progress"
                                        : "the cluster reports: " + stall.reported,
      .remedy =
          stall.cannot_create
              ? "kubectl describe shows each refusal, as an event of the workload or of its ReplicaSet. "
                "Mend that before any of its pods is evicted: it would not be made again."
              : "Find why its pods do not become ready: berth explain for one that is Pending, and else "
                "its events and logs.",
      .ns = stall.workload->meta.ns,
      .weight = static_cast<double>(stall.missing)};
  if (stall.missing > 0)
    finding.evidence.push_back(fmt::format("it lacks {} of {}", stall.missing, counted(stall.wanted, "pod")));
  if (const std::string cause = stall.predicted(); !cause.empty())
    finding.evidence.push_back("berth predicts: " + cause);
  return finding;
}

}  // namespace

std::vector<Finding> find_stalled_rollouts(const Survey& survey) {
  std::vector<Finding> findings;
  for (const MissingPods& each : survey.missing_pods) {
    if (each.stalled) {
      findings.push_back(stall_finding(each));
    } else if (!each.refusal) {
      survey.not_judged.push_back(
          {subject_of(*each.workload),
           fmt::format("it lacks {}, and the input does not show whether its controller "
                       "is at work or stalled",
                       counted(each.missing, "pod"))});
    }
  }
  return findings;
}

}  // namespace berth::analysis
