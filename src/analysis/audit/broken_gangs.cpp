// Gangs whose pods hold nodes, though they are too few to work.
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {

std::vector<Finding> find_broken_gangs(const Survey& survey) {
  const GangIndex& gangs = survey.cluster.gangs();
  Map<GangKey, std::vector<PodPtr>> waiting;
  for (const PodPtr& pod : survey.waiting) {
    if (!pod->spec->gang.empty()) waiting[gang_of(*pod)].push_back(pod);
  }
  std::vector<Finding> findings;
  for (const GangKey& gang : gangs.all()) {
    const std::vector<PodPtr>& pending = waiting[gang];
    const GangStanding standing = gangs.standing(gang, pending);
    if (standing.placed == 0 || standing.missing() == 0) continue;
    findings.push_back(
        {.subject = "PodGroup/" + gang.group().text(),
         .message = fmt::format("it needs {}, and only {} on nodes", counted(standing.minimum(), "pod"),
                                standing.placed == 1 ? "1 is" : fmt::format("{} are", standing.placed)),
         .evidence = {fmt::format("{} Pending, {} succeeded", pending.size(), standing.succeeded)},
         .remedy =
             std::ssize(pending) >= standing.missing()
                 ? "berth explain says why the others wait. Until they start, these hold their room in vain."
                 : "Its controller has not made the others. If it never will, delete the job to free the "
                   "room.",
         .ns = gang.ns,
         .pods = pending,
         .weight = static_cast<double>(standing.placed)});
  }
  return findings;
}

}  // namespace berth::analysis
