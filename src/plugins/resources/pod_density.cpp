// Spreads pods that lack a cpu or memory request, which the resource scorers hardly see. A node loses points
// for the pods that it holds, and for taking new ones faster than the other feasible nodes.
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/argument_fields.h"
#include "plugins/devices/wanted_claims.h"
#include "plugins/node_preferences.h"
#include "plugins/plugin_info.h"
#include "plugins/resources/missing_requests.h"

namespace berth::plugins {
namespace {

struct PodDensityArgs {
  // Which pods it scores.
  enum class Scope : uint8_t { MissingRequests, All };

  Scope scope = Scope::MissingRequests;
};

std::span<const std::string_view> spellings(PodDensityArgs::Scope /*scope*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"MissingRequests", "All"};
  return kNames;
}

// Lost by a node that holds all the pods that it may.
constexpr int64_t kPointsWhenFull = 40;
// Lost for each new pod beyond the median. Four outweigh any lead in NodeResourcesFit.
constexpr int64_t kPointsPerArrival = 30;

class PodDensity final : public LocalScorer {
 public:
  PodDensity(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        features_(args.features),
        arrivals_(cluster.arrivals()),
        preferences_(cluster, args.of<NodeAffinityArgs>()),
        scope_(args.of<PodDensityArgs>().scope),
        top_(args.top_score()) {}

  // Against the median, the score still tells nodes apart when all of them have many new pods.
  bool prescore(const PodInfo& pod, const NodeSet& feasible, Shape& shape) override {
    if (scope_ != PodDensityArgs::Scope::All && !lacks_requests(pod)) return false;
    // It asks to be crowded together with others.
    if (!pod.spec().pod_affinity->preferred.empty()) return false;
    // Its devices bound how many a node can take, and DevicePacking places it.
    if (wants_devices(cluster_, features_, pod)) return false;
    slots_ = &cluster_.usage()[resource::pods()];
    find_favourites(pod, feasible, shape);
    const NodeSet& rivals = favourites_ != nullptr ? feasible_favourites_ : feasible;
    usual_placed_ = arrivals_.placed().median(rivals);
    usual_starting_ = arrivals_.starting().median(rivals);
    shape.insert(shape.end(), {usual_placed_, usual_starting_});
    return true;
  }

  int score(NodeId node) override {
    const int64_t pods = slots_->requested[node];
    const int64_t room = slots_->allocatable[node];
    const int64_t crowding = pods >= room ? kPointsWhenFull : kPointsWhenFull * pods / room;
    const int64_t ahead =
        std::max({arrivals_.placed()[node] - usual_placed_, arrivals_.starting()[node] - usual_starting_, 0});
    const bool is_second_choice = favourites_ != nullptr && !favourites_->contains(node);
    const int64_t points = std::clamp<int64_t>(kMaxNodeScore - crowding - kPointsPerArrival * ahead, 0,
                                               kMaxNodeScore - (is_second_choice ? kPointsWhenFull : 0));
    return static_cast<int>(points * top_ / kMaxNodeScore);
  }

  void add_scores(std::span<const NodeId> nodes, uint64_t weight, std::span<uint64_t> totals) override {
    add_each_score(*this, nodes, weight, totals);
  }

  void score_all(std::span<uint8_t> scores) override {
    for (NodeId node = 0; node < scores.size(); ++node) scores[node] = static_cast<uint8_t>(score(node));
  }

 private:
  // The nodes that the pod likes best are compared with each other only, and no other scores above their
  // median. So they share its replicas, but never lose them to the rest.
  void find_favourites(const PodInfo& pod, const NodeSet& feasible, Shape& shape) {
    favourites_ = nullptr;
    sums_ = preferences_.of(pod);
    if (!sums_) return;
    for (const Levels::Level& level : sums_->levels()) {
      if (level.value == 0 || !feasible_favourites_.assign_common(level.nodes, feasible)) continue;
      favourites_ = &level.nodes;
      shape.insert(shape.end(), {static_cast<int64_t>(pod.spec().node_affinity.hash()),
                                 static_cast<int64_t>(level.value)});
      return;
    }
  }

  const Cluster& cluster_;
  Features features_;
  const Arrivals& arrivals_;
  NodePreferences preferences_;
  PodDensityArgs::Scope scope_;
  int top_;
  const ResourceColumn* slots_ = nullptr;
  std::shared_ptr<const Levels> sums_;
  const NodeSet* favourites_ = nullptr;  // in sums_
  NodeSet feasible_favourites_;
  int32_t usual_placed_ = 0;
  int32_t usual_starting_ = 0;
};

std::unique_ptr<LocalScorer> pod_density_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<PodDensity>(cluster, args);
}

void read_pod_density_args(Fields& f, PluginArgs& args, ArgumentWarner /*warn*/) {
  f("scope", args.of<PodDensityArgs>().scope);
}

void write_pod_density_args(JsonWriter& json, const PluginArgs& args, Point /*point*/) {
  const PodDensityArgs::Scope scope = args.of<PodDensityArgs>().scope;
  json.field("scope", spellings(scope)[static_cast<size_t>(scope)]);
}

}  // namespace

PluginInfo pod_density_plugin() {
  return {.name = "PodDensity",
          .local_scorer = pod_density_scorer,
          .also_at = points(Point::PreScore),
          .stock = false,
          .read_args = read_pod_density_args,
          .write_args = write_pod_density_args,
          .spreads = true};
}

}  // namespace berth::plugins
