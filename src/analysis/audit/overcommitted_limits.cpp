#include "analysis/audit/survey.h"
#include "base/format.h"

namespace berth::analysis {

// Pods that want more cpu than there is are slowed, but those that want more memory are killed.
std::vector<Finding> find_overcommitted_limits(const Survey& survey) {
  std::vector<Finding> findings;
  for (const Footprint& node : survey.census.nodes) {
    const bool by_memory = node.limit_share(resource::memory()) > 1;
    const Symbol& worst = by_memory ? resource::memory() : resource::cpu();
    if (node.limit_share(worst) <= 1) continue;
    Finding& finding = findings.emplace_back(Finding{
        .severity = by_memory ? Severity::Warning : Severity::Info,
        .subject = fmt::format("Node/{}", node.name),
        .message = fmt::format("{} limits add up to {:.0f}% of what the node has", worst,
                               100 * node.limit_share(worst)),
        .remedy = by_memory
                      ? "Bring memory limits nearer to requests. If the pods use what they may, the node "
                        "runs out and kills some."
                      : "Raise the cpu requests of pods that must not be slowed when their neighbours are "
                        "busy.",
        .weight = node.limit_share(worst),
    });
    for (const Symbol& name : {resource::memory(), resource::cpu()}) {
      if (node.limit_share(name) <= 1) continue;
      const auto text = [&](const Amounts& amounts) { return amount_text(name, amount_of(amounts, name)); };
      finding.evidence.push_back(fmt::format("{}: limits {}, requests {}, allocatable {}", name,
                                             text(node.limits), text(node.requested),
                                             text(node.allocatable)));
    }
  }
  return findings;
}

}  // namespace berth::analysis
