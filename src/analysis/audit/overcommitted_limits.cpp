#include <algorithm>
#include "analysis/audit/survey.h"
#include "base/format.h"

namespace berth::analysis {
namespace {

Finding memory_finding(const Footprint& node) {
  Finding finding{.subject = fmt::format("Node/{}", node.name),
                  .message = fmt::format("memory limits add up to {:.0f}% of what the node has",
                                         100 * node.limit_share(resource::memory())),
                  .remedy =
                      "Bring memory limits nearer to requests. If the pods use what they may, the node runs "
                      "out and kills some.",
                  .weight = node.limit_share(resource::memory())};
  const auto text = [&](const Amounts& amounts) {
    return amount_text(resource::memory(), amount_of(amounts, resource::memory()));
  };
  finding.evidence = {fmt::format("memory: limits {}, requests {}, allocatable {}", text(node.limits),
                                  text(node.requested), text(node.allocatable))};
  return finding;
}

}  // namespace

// Pods that want more memory than there is are killed. Those that want more cpu are only slowed, which is
// normal, so all such nodes share one note.
std::vector<Finding> find_overcommitted_limits(const Survey& survey) {
  const auto cpu_share = [](const Footprint& node) { return node.limit_share(resource::cpu()); };
  std::vector<Finding> findings;
  int64_t slowed = 0;
  for (const Footprint& node : survey.census.nodes) {
    if (node.limit_share(resource::memory()) > 1) findings.push_back(memory_finding(node));
    slowed += cpu_share(node) > 1 ? 1 : 0;
  }
  if (slowed == 0) return findings;
  const Footprint& worst = *std::ranges::max_element(survey.census.nodes, {}, cpu_share);
  findings.push_back(
      {.severity = Severity::Info,
       .subject = slowed == 1 ? fmt::format("Node/{}", worst.name) : "Cluster",
       .message =
           slowed == 1
               ? fmt::format("cpu limits add up to {:.0f}% of what the node has", 100 * cpu_share(worst))
               : fmt::format("cpu limits add up to more than {} nodes have, and to at most {:.0f}%", slowed,
                             100 * cpu_share(worst)),
       .remedy = "That is normal. Raise the cpu requests of pods that must not be slowed when their "
                 "neighbours are busy."});
  return findings;
}

}  // namespace berth::analysis
