#include "config/modern_plan.h"

#include <fmt/core.h>

namespace berth {
namespace {

template <class T>
void add_once(std::vector<T>& items, const T& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

void add_all(std::vector<Symbol>& names, const std::vector<Symbol>& more) {
  for (const Symbol& name : more) add_once(names, name);
}

class Translator {
 public:
  explicit Translator(const ProfilePlan& policy) : policy_(policy) {}

  ModernPlan translate() && {
    note("Scores run from 0 to 100, not to 10, so nodes that used to tie may now differ.");
    plan_.args.topology_spread.defaulting = PodTopologySpreadArgs::Defaulting::List;
    for (const PluginUse& use : policy_.filters) add_filter(use);
    for (const PluginUse& use : policy_.scorers) add_scorer(use);
    return std::move(plan_);
  }

 private:
  void note(const std::string& change) { add_once(plan_.changes, change); }

  void add_filter(const PluginUse& use) {
    const std::string_view plugin = use.plugin->name;
    if (plugin == "NodeConditions") {
      note(
          "Node conditions and cordons act through taints, which pods can tolerate: TaintToleration and "
          "NodeUnschedulable stand in for the Check predicates.");
      if (find_use(policy_.filters, "TaintToleration") == nullptr)
        note("All other taints now keep pods out too.");
      add_once(plan_.filters, find_plugin("NodeUnschedulable"));
      return add_once(plan_.filters, find_plugin("TaintToleration"));
    }
    if (plugin == "InTreeVolumeLimits")
      return note("Limits on volumes come from each node's CSINode, not from fixed counts.");
    if (plugin == "InterPodAffinity")
      note("One and the same pod must match all of a pod's required affinity terms.");
    if (plugin == "NodeResourcesFit")
      note("A node that is overcommitted in one resource can take a pod that does not request it.");
    merge_arguments(use);
    add_once(plan_.filters, use.plugin);
  }

  void add_scorer(const PluginUse& use) {
    const std::string_view plugin = use.plugin->name;
    if (plugin == "EqualPriority") return note("EqualPriority is left out; it never changed a placement.");
    if (plugin == "NodeResourcesFit" && !takes_strategy(use)) return;
    if (plugin == "NodeResourcesBalancedAllocation")
      note(
          "NodeResourcesBalancedAllocation skips pods that request nothing, and counts no nominal requests.");
    if (plugin == "ImageLocality")
      note("ImageLocality gives less for an image that few nodes hold, and counts init containers.");
    if (plugin == "NodeResourceLimits")
      note("NodeResourceLimits still gives one point, which now weighs a tenth as much.");
    if (plugin == "InterPodAffinity") plan_.args.inter_pod_affinity = use.args.inter_pod_affinity;
    if (plugin == "SelectorSpread") {
      note(fmt::format(
          "{} becomes PodTopologySpread's default constraints. They read topology.kubernetes.io/zone and "
          "kubernetes.io/hostname, and count the pods that match all of a pod's Services and its owner.",
          use.name));
      plan_.args.topology_spread.defaulting = PodTopologySpreadArgs::Defaulting::System;
      return add_weight(find_plugin("PodTopologySpread"), use.weight);
    }
    merge_arguments(use);
    add_weight(use.plugin, use.weight);
  }

  // A profile has one strategy: that of the heaviest priority.
  bool takes_strategy(const PluginUse& use) {
    const PluginUse* heaviest = find_use(policy_.scorers, use.plugin->name);
    for (const PluginUse& other : policy_.scorers) {
      if (other.plugin == use.plugin && other.weight > heaviest->weight) heaviest = &other;
    }
    if (heaviest != &use) {
      note(fmt::format("{} is left out: NodeResourcesFit has one strategy, and takes that of {}.", use.name,
                       heaviest->name));
      return false;
    }
    note("NodeResourcesFit's score also counts init containers and pod overhead.");
    plan_.args.fit = use.args.fit;
    return true;
  }

  void add_weight(const PluginInfo* plugin, int64_t weight) {
    for (auto& [other, sum] : plan_.scorers) {
      if (other != plugin) continue;
      note(fmt::format("Several priorities become {}, with the sum of their weights, shared equally.",
                       plugin->name));
      sum = std::min<int64_t>(sum + weight, INT32_MAX);
      return;
    }
    plan_.scorers.emplace_back(plugin, weight);
  }

  void merge_arguments(const PluginUse& use) {
    if (!use.plugin->by_default) {
      note(fmt::format("{} becomes {}, which berth has and kube-scheduler does not.", use.name,
                       use.plugin->name));
    }
    if (!use.plugin->gate.empty())
      note(fmt::format("{} needs --feature-gates={}=true.", use.plugin->name, use.plugin->gate));
    NodeLabelArgs& labels = plan_.args.node_label;
    add_all(labels.present, use.args.node_label.present);
    add_all(labels.absent, use.args.node_label.absent);
    add_all(labels.present_preference, use.args.node_label.present_preference);
    add_all(labels.absent_preference, use.args.node_label.absent_preference);
    ServiceAffinityArgs& service = plan_.args.service_affinity;
    add_all(service.affinity_labels, use.args.service_affinity.affinity_labels);
    add_all(service.anti_affinity_labels_preference,
            use.args.service_affinity.anti_affinity_labels_preference);
  }

  const ProfilePlan& policy_;
  ModernPlan plan_;
};

}  // namespace

ModernPlan modern_plan(const ProfilePlan& policy) { return Translator(policy).translate(); }

}  // namespace berth
