#include "plugins/devices/subrequest_score.h"

#include "engine/plugin.h"
#include "plugins/devices/allocatable_nodes.h"
#include "plugins/devices/wanted_claims.h"

namespace berth::plugins {
namespace {

// A list's first subrequest gets this many points, and each later one a point less.
constexpr size_t kMostSubrequests = 8;

class SubrequestScore : public NormalizedScorer {
 public:
  SubrequestScore(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        features_(args.features),
        order_(args.stock ? Allocator::Order::AsPublished : Allocator::Order::SmallestFirst),
        search_(DeviceSearch::of(cluster)),
        allocator_(cluster.work()) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    if (!wants_devices(cluster_, features_, pod)) return false;
    find_wanted_claims(cluster_, features_, *pod.pod, wanted_);
    if (wanted_.rejection) return false;
    size_t most = 0;
    for (const auto& claim : wanted_.asked)
      most += kMostSubrequests * std::ranges::count(claim->requests, true, &DeviceRequest::has_subrequests);
    if (most == 0) return false;

    search_.drop_stale();
    const auto nodes = search_.nodes_for(wanted_.asked, features_, order_);
    nodes->search(feasible, allocator_, free_);
    scores.reset(feasible);
    for (const auto& [rank, peers] : nodes->by_rank()) {
      if (rank.passed_over < most) scores.add(peers, static_cast<double>(most - rank.passed_over));
    }
    scale_to_highest(scores, kMaxNodeScore);
    return true;
  }

 private:
  const Cluster& cluster_;
  Features features_;
  Allocator::Order order_;
  DeviceSearch& search_;
  Allocator allocator_;
  FreeDevices free_;
  WantedClaims wanted_;
};

}  // namespace

std::unique_ptr<NormalizedScorer> subrequest_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<SubrequestScore>(cluster, args);
}

}  // namespace berth::plugins
