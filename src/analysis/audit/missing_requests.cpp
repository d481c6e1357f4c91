#include "plugins/resources/missing_requests.h"
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {

std::vector<Finding> find_missing_requests(const Survey& survey) {
  Map<Symbol, std::vector<PodPtr>> by_namespace;
  survey.cluster.pods().for_each([&](const PodInfo& pod) {
    if (lacks_requests(pod)) by_namespace[pod.meta().ns].push_back(pod.pod);
  });
  std::vector<Finding> findings;
  for (const Footprint& ns : survey.census.namespaces) {
    if (ns.without_requests == 0) continue;
    findings.push_back({
        .subject = fmt::format("Namespace/{}", ns.name),
        .message = fmt::format("no cpu request or no memory request on {} of {}", ns.without_requests,
                               counted(ns.pods, "pod")),
        .evidence = {owners_text(survey.cluster, by_namespace[ns.name])},
        .remedy =
            "Set both requests, or add a LimitRange with defaultRequest. The scheduler keeps no room for "
            "what is not requested, and the kubelet evicts such pods first.",
        .ns = ns.name,
        .weight = static_cast<double>(ns.without_requests),
    });
  }
  return findings;
}

}  // namespace berth::analysis
