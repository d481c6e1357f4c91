// Keeps large devices and whole nodes free for the pods that need them. Of the nodes where a pod's claims get
// their first choice, it prefers those with the smallest devices that serve, then those that are in use
// already, and then the fullest.
#include <cmath>

#include "engine/plugin.h"
#include "plugins/devices/allocatable_nodes.h"
#include "plugins/devices/wanted_claims.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

// With this weight, the best nodes lead the rest by more than resources and default spreading can make up.
constexpr int64_t kPackingWeight = 8;
constexpr double kAsGoodButEmptier = 85;
constexpr double kWorseButInUse = 25;
// A pod's own preferences outweigh what is then left.
constexpr int64_t kYieldToPreferences = 6;

bool has_own_preferences(const PodSpec& spec) {
  return !spec.node_affinity->preferred.empty() || !spec.pod_affinity->preferred.empty() ||
         !spec.pod_anti_affinity->preferred.empty() ||
         std::ranges::count(*spec.topology_spread, TopologySpreadConstraint::Action::ScheduleAnyway,
                            &TopologySpreadConstraint::when_unsatisfiable) > 0;
}

class DevicePacking : public NormalizedScorer {
 public:
  DevicePacking(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        features_(args.features),
        search_(DeviceSearch::of(cluster)),
        allocator_(cluster.work()) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    if (!wants_devices(cluster_, features_, pod)) return false;
    find_wanted_claims(cluster_, features_, *pod.pod, wanted_);
    if (wanted_.rejection || wanted_.asked.empty()) return false;
    search_.drop_stale();
    const auto nodes = search_.nodes_for(wanted_.asked, features_, Allocator::Order::SmallestFirst);
    nodes->search(feasible, allocator_, free_);

    welcome_ = feasible;
    for (const auto& [taint, tainted] : cluster_.node_index().soft_taints()) {
      if (!tolerates(*pod.spec().tolerations, taint)) welcome_ -= tainted;
    }
    scores.reset(feasible);
    add_ranks(*nodes, scores);
    if (has_own_preferences(pod.spec()))
      scores.transform([](double score) { return std::floor(score / kYieldToPreferences); });
    return true;
  }

 private:
  void add_ranks(const AllocatableNodes& nodes, Levels& scores) {
    const PackingRank* best = nullptr;
    emptier_.clear(welcome_.size());
    in_use_.clear(welcome_.size());
    for (const auto& [rank, peers] : nodes.by_rank()) {
      if (best == nullptr) {
        if (best_.assign_common(peers, welcome_)) best = &rank;
      } else if (rank.is_as_good_but_for_room(*best)) {
        emptier_ |= peers;
      } else if (!rank.breaks_node) {
        in_use_ |= peers;
      }
    }
    if (best == nullptr) return;
    scores.add(best_, kMaxNodeScore);
    scores.add(emptier_ &= welcome_, kAsGoodButEmptier);
    scores.add(in_use_ &= welcome_, kWorseButInUse);
  }

  const Cluster& cluster_;
  Features features_;
  DeviceSearch& search_;
  Allocator allocator_;
  FreeDevices free_;
  WantedClaims wanted_;
  NodeSet welcome_;  // the feasible nodes that no taint asks the pod to avoid
  NodeSet best_;
  NodeSet emptier_;
  NodeSet in_use_;
};

std::unique_ptr<NormalizedScorer> device_packing_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<DevicePacking>(cluster, args);
}

}  // namespace

PluginInfo device_packing_plugin() {
  return {.name = "DevicePacking",
          .normalized_scorer = device_packing_scorer,
          .weight = kPackingWeight,
          .also_at = points(Point::PreScore),
          .stock = false};
}

}  // namespace berth::plugins
