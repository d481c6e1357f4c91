#include "load/cluster_release.h"

namespace berth::load {
namespace {

// No kubelet may be newer than the API server.
std::optional<KubernetesRelease> newest_kubelet(const NodeTable& nodes) {
  std::optional<KubernetesRelease> newest;
  for (const NodeId node : nodes.present())
    newest = std::max(newest, parse_release(nodes[node].kubelet_version.view()));
  return newest;
}

bool stores_comparing_toleration(const ClusterSnapshot& snapshot) {
  const auto compares = [](const PodPtr& pod) {
    return std::ranges::any_of(*pod->spec->tolerations, &Toleration::compares);
  };
  bool found = std::ranges::any_of(snapshot.waiting(), compares);
  snapshot.cluster().pods().for_each([&](const PodInfo& placed) { found = found || compares(placed.pod); });
  return found;
}

}  // namespace

Features features_of(const ClusterSnapshot& snapshot, ClusterRelease release,
                     std::span<const GateSetting> gates) {
  if (release.is_assumed()) {
    if (const std::optional<KubernetesRelease> newest = newest_kubelet(snapshot.cluster().nodes()))
      release = {*newest, ClusterRelease::Source::Nodes};
  }
  std::vector<GateSetting> all;
  if (Features(release).has(Feature::TolerationsMayCompare) && stores_comparing_toleration(snapshot))
    all.push_back({Feature::TaintTolerationComparisonOperators});
  std::ranges::copy(gates, std::back_inserter(all));
  return Features(release, all);
}

}  // namespace berth::load
