#include "config/policy/modern_plan.h"

#include <fmt/core.h>

namespace berth::config {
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
    plan_.args.of<PodTopologySpreadArgs>().defaulting = PodTopologySpreadArgs::Defaulting::List;
    for (const PluginUse& use : policy_.filters) add_filter(use);
    for (const PluginUse& use : policy_.scorers) add_scorer(use);
    return std::move(plan_);
  }

 private:
  void note(const std::string& change) { add_once(plan_.changes, change); }

  // How a plugin's part differs today, if it does.
  struct Difference {
    const PluginInfo* plugin;
    std::string change;
    // Returns whether the plugin itself is still to be added.
    bool (Translator::*adapt)(const PluginUse&) = nullptr;
  };

  bool is_kept(std::span<const Difference> differences, const PluginUse& use) {
    const auto found = std::ranges::find(differences, use.plugin, &Difference::plugin);
    if (found == differences.end()) return true;
    if (!found->change.empty()) note(found->change);
    return found->adapt == nullptr || (this->*found->adapt)(use);
  }

  void add_filter(const PluginUse& use) {
    static const std::vector<Difference> differences = {
        {find_plugin("NodeConditions"),
         "Node conditions and cordons act through taints, which pods can tolerate: TaintToleration and "
         "NodeUnschedulable stand in for the Check predicates.",
         &Translator::use_taints},
        {find_plugin("InTreeVolumeLimits"),
         "Limits on volumes come from each node's CSINode, not from fixed counts.", &Translator::leave_out},
        {find_plugin("InterPodAffinity"),
         "One and the same pod must match all of a pod's required affinity terms."},
        {find_plugin("NodeResourcesFit"),
         "A node that is overcommitted in one resource can take a pod that does not request it."},
    };
    if (!is_kept(differences, use)) return;
    merge_arguments(use);
    add_once(plan_.filters, use.plugin);
  }

  void add_scorer(const PluginUse& use) {
    static const std::vector<Difference> differences = {
        {find_plugin("EqualPriority"), "EqualPriority is left out; it never changed a placement.",
         &Translator::leave_out},
        {find_plugin("NodeResourcesFit"), "", &Translator::takes_strategy},
        {find_plugin("NodeResourcesBalancedAllocation"),
         "NodeResourcesBalancedAllocation skips pods that request nothing, and counts no nominal requests."},
        {find_plugin("ImageLocality"),
         "ImageLocality gives less for an image that few nodes hold, and counts init containers."},
        {find_plugin("NodeResourceLimits"),
         "NodeResourceLimits still gives one point, which now weighs a tenth as much."},
        {find_plugin("InterPodAffinity"), "", &Translator::take_affinity_weight},
        {find_plugin("SelectorSpread"), "", &Translator::use_default_constraints},
    };
    if (!is_kept(differences, use)) return;
    merge_arguments(use);
    add_weight(use.plugin, use.weight);
  }

  bool leave_out(const PluginUse& /*use*/) { return false; }

  bool use_taints(const PluginUse& /*use*/) {
    if (find_use(policy_.filters, "TaintToleration") == nullptr)
      note("All other taints now keep pods out too.");
    add_once(plan_.filters, find_plugin("NodeUnschedulable"));
    add_once(plan_.filters, find_plugin("TaintToleration"));
    return false;
  }

  bool take_affinity_weight(const PluginUse& use) {
    plan_.args.of<InterPodAffinityArgs>() = use.args.of<InterPodAffinityArgs>();
    return true;
  }

  bool use_default_constraints(const PluginUse& use) {
    note(fmt::format(
        "{} becomes PodTopologySpread's default constraints. They read topology.kubernetes.io/zone and "
        "kubernetes.io/hostname, and count the pods that match all of a pod's Services and its owner.",
        use.name));
    plan_.args.of<PodTopologySpreadArgs>().defaulting = PodTopologySpreadArgs::Defaulting::System;
    add_weight(find_plugin("PodTopologySpread"), use.weight);
    return false;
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
    plan_.args.of<NodeResourcesFitArgs>() = use.args.of<NodeResourcesFitArgs>();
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
    if (use.plugin->needs)
      note(fmt::format("{} needs --feature-gates={}=true.", use.plugin->name, gate_of(*use.plugin->needs)));
    NodeLabelArgs& labels = plan_.args.of<NodeLabelArgs>();
    add_all(labels.present, use.args.of<NodeLabelArgs>().present);
    add_all(labels.absent, use.args.of<NodeLabelArgs>().absent);
    add_all(labels.present_preference, use.args.of<NodeLabelArgs>().present_preference);
    add_all(labels.absent_preference, use.args.of<NodeLabelArgs>().absent_preference);
    ServiceAffinityArgs& service = plan_.args.of<ServiceAffinityArgs>();
    add_all(service.affinity_labels, use.args.of<ServiceAffinityArgs>().affinity_labels);
    add_all(service.anti_affinity_labels_preference,
            use.args.of<ServiceAffinityArgs>().anti_affinity_labels_preference);
  }

  const ProfilePlan& policy_;
  ModernPlan plan_;
};

}  // namespace

ModernPlan modern_plan(const ProfilePlan& policy) { return Translator(policy).translate(); }

}  // namespace berth::config
