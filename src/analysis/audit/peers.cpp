#include "analysis/audit/peers.h"

#include <cmath>
#include <limits>
#include <map>

#include "simulation/passing_taints.h"

namespace berth::analysis {
namespace {

// Pods on a node of the usual size, near the kubelet's default limit.
constexpr double kCrowdedNode = 100;

std::vector<std::string> purpose_of(const Node& node) {
  std::vector<std::string> taints;
  for (const Taint& taint : node.taints) {
    if (!is_passing_taint(taint)) taints.push_back(taint.text());
  }
  std::ranges::sort(taints);
  return taints;
}

bool takes_pods(const Node& node) {
  return !node.unschedulable && std::ranges::none_of(node.taints, is_passing_taint);
}

int64_t whole_pods(double count) {
  constexpr double kRoundingError = 1e-6;
  return static_cast<int64_t>(std::ceil(count - kRoundingError));
}

}  // namespace

int64_t Norm::limit() const {
  constexpr int64_t kLeastExcess = 10;
  if (peers == 0) return std::numeric_limits<int64_t>::max();
  return std::max(usual * 5 / 2, usual + kLeastExcess - 1);
}

Peers::Peers(const NodeTable& nodes) : sizes_(nodes.capacity(), 1) {
  bool is_first = true;
  for (const Symbol& name : {resource::cpu(), resource::memory()}) {
    const auto offered = [&](NodeId node) {
      return resource::amount(name, nodes[node].allocatable.get(name));
    };
    std::vector<int64_t> amounts;
    for (const NodeId node : nodes.present()) amounts.push_back(offered(node));
    std::ranges::sort(amounts);
    for (const NodeId node : nodes.present()) {
      const int64_t median = amounts[(amounts.size() - 1) / 2];
      if (median <= 0) break;
      const double size = std::max(static_cast<double>(offered(node)) / static_cast<double>(median), 1.0);
      sizes_[node] = is_first ? size : std::min(sizes_[node], size);
    }
    is_first = false;
  }

  std::map<std::vector<std::string>, Pool> pools = {{{}, {}}};
  for (const NodeId node : nodes.present()) {
    Pool& pool = pools[purpose_of(nodes[node])];
    (takes_pods(nodes[node]) ? pool.open : pool.closed).push_back(node);
  }
  for (auto& [purpose, pool] : pools) {
    // A node with a taint of its own may have been given it because of its pods. The untainted pool is first.
    if (!purpose.empty() && pool.open.size() + pool.closed.size() == 1) {
      pools_.front().closed.push_back((pool.open.empty() ? pool.closed : pool.open).front());
    } else {
      pools_.push_back(std::move(pool));
    }
  }
}

std::vector<Norm> Peers::norms(std::span<const int64_t> counts) const {
  std::vector<Norm> norms(sizes_.size());
  for (const Pool& pool : pools_) add_norms(pool, counts, norms);
  return norms;
}

void Peers::add_norms(const Pool& pool, std::span<const int64_t> counts, std::span<Norm> norms) const {
  const auto density = [&](NodeId node) { return static_cast<double>(counts[node]) / sizes_[node]; };
  std::vector<double> densities;
  double all_pods = 0;
  double all_size = 0;
  for (const NodeId node : pool.open) {
    densities.push_back(density(node));
    all_pods += static_cast<double>(counts[node]);
    all_size += sizes_[node];
  }
  std::ranges::sort(densities);

  const auto norm_of = [&](NodeId node, bool is_open) -> Norm {
    const int64_t peers = std::ssize(densities) - (is_open ? 1 : 0);
    if (peers == 0) return {};
    // Several piles would hide each other in the upper quartile.
    const bool is_crowded = density(node) >= kCrowdedNode;
    int64_t rank = is_crowded ? (peers - 1) / 2 : (3 * peers - 1) / 4;
    if (is_open && densities[rank] >= density(node)) ++rank;  // past the node itself
    const int64_t usual = whole_pods(densities[rank] * sizes_[node]);
    const double even = is_open ? all_pods / all_size
                                : (all_pods + static_cast<double>(counts[node])) / (all_size + sizes_[node]);
    return {peers, usual, std::max(usual, whole_pods(even * sizes_[node])), is_crowded};
  };
  for (const NodeId node : pool.open) norms[node] = norm_of(node, true);
  for (const NodeId node : pool.closed) norms[node] = norm_of(node, false);
}

}  // namespace berth::analysis
