// Controllers whose pods berth finds that admission would refuse.
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/input_gaps.h"

namespace berth::analysis {
namespace {

Finding refusal_finding(const MissingPods& missing) {
  const Refusal& refusal = *missing.refusal;
  Finding finding{
      .severity = Severity::Error,
      .subject = subject_of(*missing.workload),
      .message = fmt::format("admission would refuse {} of {}: {}", missing.rejected,
                             counted(missing.wanted, "pod"), refusal.message),
      .evidence = refusal.explanation,
      .remedy = "berth check, on the workload's manifest, gives the smallest change to it or to the quota.",
      .ns = missing.workload->meta.ns,
      .weight = static_cast<double>(missing.rejected)};
  finding.evidence.push_back(fmt::format("cause: {}", name_of(refusal.cause)));
  for (const NotJudged& caveat : missing.not_judged) {
    if (caveat.may_mutate)
      finding.evidence.push_back(fmt::format("unsure: {}: {}", caveat.subject, caveat.reason));
  }
  return finding;
}

}  // namespace

std::vector<Finding> find_refused_pods(const Survey& survey) {
  std::vector<Finding> findings;
  std::vector<NotJudged> unseen;
  for (const MissingPods& each : survey.missing_pods) {
    if (each.refusal) {
      findings.push_back(refusal_finding(each));
    } else if (each.missing > 0) {
      add_new(unseen, each.not_judged);
    }
  }
  add_new(survey.not_judged, unseen);
  return findings;
}

}  // namespace berth::analysis
