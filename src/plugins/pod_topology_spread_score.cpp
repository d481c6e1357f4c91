// PodTopologySpread's score: favours nodes whose domains hold few of the pod's kind.
#include <cmath>

#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/spread_rules.h"

namespace berth::plugins {
namespace {

class SpreadScorer : public NormalizedScorer {
 public:
  SpreadScorer(const Cluster& cluster, const PluginArgs& args)
      : work_(cluster.work()),
        rules_(cluster, args.of<PodTopologySpreadArgs>(), SpreadRules::Action::ScheduleAnyway),
        top_(args.top_score()) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    const std::shared_ptr<const SpreadPlan> plan = rules_.of(*pod.pod);
    if (!plan) return false;
    judged_.assign_common(feasible, plan->keyed);
    judged_count_ = judged_.count();
    scores.reset(judged_);
    for (const SpreadRule& rule : plan->rules) {
      work_.spend(scores.steps_to_add() * (rule.counts.tiers().size() + 1));
      const double weight = weight_among(count_domains(rule));
      const double slack = rule.constraint.max_skew - 1;
      scores.add(rule.counts, rule.topology->labelled(), [=](int count) { return count * weight + slack; });
    }
    scores.transform([](double raw) { return std::round(raw); });
    const auto highest = static_cast<int64_t>(scores.highest());
    const auto lowest = static_cast<int64_t>(scores.lowest());
    scores.transform([=, this](double raw) {
      const int64_t score =
          highest == 0 ? top_ : top_ * (highest + lowest - static_cast<int64_t>(raw)) / highest;
      return static_cast<double>(score);
    });
    if (judged_count_ == feasible.count()) return true;
    others_ = feasible;
    scores.include(others_ -= judged_, 0);
    return true;
  }

 private:
  // The more domains there are, the more each pod weighs.
  double weight_among(int domains) {
    auto& [known, weight] = weights_[static_cast<size_t>(domains) % weights_.size()];
    if (std::exchange(known, domains + 2) != domains + 2) weight = std::log(known);
    return weight;
  }

  // Judged nodes without the label, which the system's defaults allow, are in the domain of the empty value.
  int count_domains(const SpreadRule& rule) {
    if (rule.constraint.topology_key == kHostnameLabel) return static_cast<int>(judged_count_);
    const Topology& topology = *rule.topology;
    const auto lacks_blank = [&] {
      const DomainId blank = topology.find({});
      return blank == kNoDomain || !topology.has_any(blank, judged_);
    };
    const bool one_more = judged_.count_common(topology.labelled()) < judged_count_ && lacks_blank();
    return topology.count_domains(judged_) + (one_more ? 1 : 0);
  }

  WorkMeter& work_;
  SpreadRules rules_;
  int64_t top_;
  NodeSet judged_;
  size_t judged_count_ = 0;
  NodeSet others_;
  std::array<std::pair<int, double>, 31> weights_{};  // numbers with their logarithms
};

}  // namespace

std::unique_ptr<NormalizedScorer> pod_topology_spread_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<SpreadScorer>(cluster, args);
}

}  // namespace berth::plugins
