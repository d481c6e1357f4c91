// Favours nodes, and twice as much zones, that hold few pods of the pod's Services and controllers.
#include <cmath>

#include "api/core/pod_signature.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/pod_siblings.h"

namespace berth::plugins {
namespace {

constexpr double kZoneShare = 2.0 / 3.0;

// A zone is a region's, and the old labels outrank the new.
std::pair<Symbol, Symbol> zone_of(const Labels& labels) {
  const auto either = [&](std::string_view old_key, std::string_view key) {
    return labels.contains(old_key) ? labels.get(old_key) : labels.get(key);
  };
  return {either(kBetaRegionLabel, kRegionLabel), either(kBetaZoneLabel, kZoneLabel)};
}

class SelectorSpread : public NormalizedScorer {
 public:
  SelectorSpread(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        legacy_(args.legacy),
        services_only_(args.of<SelectorSpreadArgs>().services_only),
        top_(args.top_score()) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    if (!legacy_ && !pod.spec().topology_spread.is_default()) return false;
    siblings_.expire(groups_version(cluster_.objects()));
    const ObjectMeta& meta = pod.meta();
    const NodeCountsPtr pods =
        *siblings_.get(PodSignature::of(*pod.pod, {.labels = true, .controller = true}),
                       [&] { return cluster_.pod_counts().of(query_for(meta)); });
    if (std::exchange(version_, cluster_.nodes().version()) != cluster_.nodes().version()) find_zones();

    by_node_.reset(feasible);
    by_node_.add(*cluster_.by_domain(pods, {}), feasible, [](int count) { return count; });
    const int most_in_a_zone = count_zones();
    scores.reset(feasible);
    for (const auto& [count, nodes] : by_node_.levels()) {
      const double node_score = emptiness(count, by_node_.highest());
      for (const Zone& zone : zones_) {
        if (!part_.assign_common(nodes, zone.nodes)) continue;
        const double blend =
            node_score * (1 - kZoneShare) + kZoneShare * emptiness(zone.pods, most_in_a_zone);
        scores.add(part_, std::trunc(zone.is_named ? blend : node_score));
      }
    }
    return true;
  }

 private:
  struct Zone {
    NodeSet nodes;
    bool is_named = false;  // the nodes that have no zone make up one that is not
    int pods = 0;           // on its feasible nodes
  };

  double emptiness(double count, double most) const {
    return most > 0 ? top_ * ((most - count) / most) : top_;
  }

  // In 1.9 a sibling matches any of the selectors that match the pod; later, all of its Services' and its
  // owner's.
  PodQuery query_for(const ObjectMeta& pod) const {
    PodQuery query{.terminating = PodQuery::Terminating::Skip, .match = PodQuery::Match::Any};
    const auto add = [&](const std::optional<Selector>& selector) {
      if (selector && !selector->empty()) query.terms.push_back({{pod.ns}, {}, selector});
    };
    if (!legacy_) {
      add(default_selector(cluster_.objects(), pod));
      return query;
    }
    std::vector<Kind> kinds = {Kind::Service};
    if (!services_only_) kinds.insert(kinds.end(), kOwnerKinds.begin(), kOwnerKinds.end());
    for (const Kind kind : kinds) {
      for (const SelectingObject* group : cluster_.objects().selecting(kind, pod)) add(group->selector);
    }
    return query;
  }

  void find_zones() {
    const NodeTable& nodes = cluster_.nodes();
    Map<std::pair<Symbol, Symbol>, size_t> positions;
    zones_.clear();
    for (const NodeId node : nodes.present()) {
      const auto name = zone_of(*nodes[node].meta.labels);
      const auto [at, is_new] = positions.try_emplace(name, zones_.size());
      if (is_new) zones_.push_back({NodeSet(nodes.capacity()), !name.first.empty() || !name.second.empty()});
      zones_[at->second].nodes.insert(node);
    }
  }

  // Returns the highest count.
  int count_zones() {
    int most = 0;
    for (Zone& zone : zones_) {
      zone.pods = 0;
      for (const auto& [count, nodes] : by_node_.levels()) {
        if (count > 0 && part_.assign_common(nodes, zone.nodes))
          zone.pods += static_cast<int>(count) * static_cast<int>(part_.count());
      }
      if (zone.is_named) most = std::max(most, zone.pods);
    }
    return most;
  }

  const Cluster& cluster_;
  bool legacy_;
  bool services_only_;
  double top_;
  Cache<PodSignature, NodeCountsPtr> siblings_;
  uint64_t version_ = 0;
  std::vector<Zone> zones_;
  Levels by_node_;
  NodeSet part_;
};

std::unique_ptr<NormalizedScorer> selector_spread_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<SelectorSpread>(cluster, args);
}

}  // namespace

PluginInfo selector_spread_plugin() {
  return {.name = "SelectorSpread",
          .normalized_scorer = selector_spread_scorer,
          .by_default = false,
          .also_at = points(Point::PreScore)};
}

}  // namespace berth::plugins
