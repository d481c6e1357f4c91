// Nodes that are starting far more pods at once than their peers.
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

bool is_new(const Cluster& cluster, const Pod& pod) {
  const Time started = pod.status.start_time.value_or(pod.meta.created);
  return started != Time() && started > cluster.now() - Arrivals::kWindow;
}

}  // namespace

std::vector<Finding> find_starting_bursts(const Survey& survey) {
  const NodeTable& nodes = survey.cluster.nodes();
  const Arrivals& arrivals = survey.cluster.arrivals();
  std::vector<int64_t> starting(nodes.capacity());
  std::vector<int64_t> placed(nodes.capacity());
  bool ages_differ = false;  // where all pods are new, being new says nothing
  for (const NodeId node : nodes.present()) {
    // A manifest has no phase, which reads as Pending.
    starting[node] = std::ranges::count_if(nodes.pods(node), [](const PodInfo* each) {
      return each->pod->status.has_phase && Arrivals::is_starting(*each->pod);
    });
    const int64_t new_pods = std::ranges::count_if(
        nodes.pods(node), [&](const PodInfo* each) { return is_new(survey.cluster, *each->pod); });
    placed[node] = std::max<int64_t>(arrivals.placed()[node], new_pods);
    ages_differ |= new_pods < std::ssize(nodes.pods(node));
  }
  const std::vector<Norm> usually_starting = survey.peers.norms(starting);
  const std::vector<Norm> usually_placed = survey.peers.norms(placed);

  std::vector<Finding> findings;
  for (const NodeId node : nodes.present()) {
    const bool by_phase = starting[node] > usually_starting[node].limit();
    if (!by_phase && !(ages_differ && placed[node] > usually_placed[node].limit())) continue;
    const std::string window =
        fmt::format("in the {} up to {}", format_duration(Arrivals::kWindow), format_time(arrivals.now()));
    findings.push_back({
        .subject = fmt::format("Node/{}", nodes.name(node)),
        .message = by_phase ? fmt::format("{} pods are starting on it at once", starting[node])
                            : fmt::format("it was given {} pods {}", placed[node], window),
        .evidence = {fmt::format("{} starting, where {} is usual", starting[node],
                                 usually_starting[node].usual)},
        .remedy =
            "Give the pods requests, or schedule them with berth's PodDensity. Image pulls and container "
            "starts in bulk can stall a kubelet.",
        .weight = static_cast<double>(std::max(starting[node], placed[node])),
    });
    if (placed[node] > 0) {
      findings.back().evidence.push_back(fmt::format("{} placed {}, ended ones too, where {} is usual",
                                                     placed[node], window, usually_placed[node].usual));
    }
  }
  return findings;
}

}  // namespace berth::analysis
