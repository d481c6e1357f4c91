// Keeps pods off nodes whose NoSchedule or NoExecute taints they do not tolerate, and steers them away from
// PreferNoSchedule ones.
#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

bool has_untolerated_no_execute(const Pod& pod, const Node& node) {
  return std::ranges::any_of(node.taints, [&pod](const Taint& taint) {
    return taint.effect == TaintEffect::NoExecute && !tolerates(*pod.spec->tolerations, taint);
  });
}

constexpr ReasonCode kUntolerated{"UntoleratedTaint", "node(s) had untolerated taint(s)",
                                  ReasonCode::Preemption::Useless, kWakeOnNodes, has_untolerated_no_execute};
constexpr ReasonCode kUntoleratedByName{"UntoleratedTaint", "node(s) had untolerated taint {}",
                                        ReasonCode::Preemption::Useless, kWakeOnNodes,
                                        has_untolerated_no_execute};

class TaintFilter : public Filter {
 public:
  explicit TaintFilter(const Cluster& cluster) : cluster_(cluster) {}

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& pod) override {
    spec_ = &pod.spec();
    return {.applies = cluster_.node_index().has_blocking_taints()};
  }

  void filter(Verdicts& verdicts) override {
    const NodeIndex::Nodes tolerated = cluster_.node_index().tolerated_by(*spec_);
    if (!verdicts.wants_reasons() || hides_taints())
      return verdicts.reject_all_but(*tolerated, {&kUntolerated});
    NodeSet tainted = verdicts.feasible();
    for (const NodeId node : tainted -= *tolerated) verdicts.reject(node, fits(node, {}));
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    const Taint* taint = blocking_taint(*spec_->tolerations, cluster_.nodes()[node].taints);
    if (taint == nullptr) return {};
    if (hides_taints()) return {{&kUntolerated}};
    return {{&kUntoleratedByName, Symbol(fmt::format("{{{}: {}}}", taint->key, taint->value))}};
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    std::vector<std::string> taints;
    for (const Taint& taint : cluster_.nodes()[node].taints) {
      if (taint.blocks_scheduling() && !tolerates(*spec_->tolerations, taint)) taints.push_back(taint.text());
    }
    return {"is tainted " + join(taints, " and ")};
  }

  void add_misses(const NodeSet& nodes, std::span<Miss> misses) override {
    add_misses_by_sort(nodes, misses, [this](NodeId node) {
      uint64_t sort = 0;
      for (const Taint& taint : cluster_.nodes()[node].taints)
        sort = mix(mix(mix(sort, taint.key.hash()), taint.value.hash()), static_cast<uint64_t>(taint.effect));
      return sort;
    });
  }

 private:
  bool hides_taints() const { return cluster_.features().has(Feature::MessageHidesTaints); }

  const Cluster& cluster_;
  const PodSpec* spec_ = nullptr;
};

class TaintScorer : public NormalizedScorer {
 public:
  TaintScorer(const Cluster& cluster, int top) : cluster_(cluster), top_(top) {}

  std::optional<int64_t> same_everywhere() const override {
    return cluster_.node_index().soft_taints().empty() ? std::optional<int64_t>(top_) : std::nullopt;
  }

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    cluster_.work().spend(cluster_.node_index().soft_taints().size() * pod.spec().tolerations->size() / 4);
    scores.reset(feasible);
    for (const auto& [taint, nodes] : cluster_.node_index().soft_taints()) {
      if (!tolerates(*pod.spec().tolerations, taint)) scores.add(nodes, 1);
    }
    scale_reversed(scores, top_);
    return true;
  }

 private:
  const Cluster& cluster_;
  int top_;
};

std::unique_ptr<Filter> taint_toleration_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<TaintFilter>(cluster);
}

std::unique_ptr<NormalizedScorer> taint_toleration_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<TaintScorer>(cluster, args.top_score());
}

}  // namespace

PluginInfo taint_toleration_plugin() {
  return {.name = "TaintToleration",
          .filter = taint_toleration_filter,
          .normalized_scorer = taint_toleration_scorer,
          .weight = 3,
          .also_at = points(Point::PreScore)};
}

}  // namespace berth::plugins
