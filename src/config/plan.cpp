#include "config/plan.h"

namespace berth::config {

const PluginUse* find_use(const std::vector<PluginUse>& uses, std::string_view plugin) {
  const auto found = std::ranges::find(uses, plugin, [](const PluginUse& use) { return use.plugin->name; });
  return found == uses.end() ? nullptr : &*found;
}

void drop_density_if_packing(ProfilePlan& plan) {
  const auto packs = [](const PluginUse& use) {
    return use.plugin->packs != nullptr && use.plugin->packs(use.args);
  };
  if (std::ranges::none_of(plan.scorers, packs)) return;
  std::erase_if(plan.scorers,
                [](const PluginUse& use) { return use.plugin->spreads && use.origin == kDefaultOrigin; });
}

std::optional<ProfilePlan> packing_form(ProfilePlan plan) {
  const auto fit = std::ranges::find(plan.scorers, "NodeResourcesFit", &PluginUse::name);
  if (fit == plan.scorers.end() || fit->args.of<NodeResourcesFitArgs>().packs()) return std::nullopt;
  fit->args.of<NodeResourcesFitArgs>().strategy = NodeResourcesFitArgs::Strategy::MostAllocated;
  // As in OpenShift's HighNodeUtilization. At 1, the default spreading of replicas would outweigh it.
  fit->weight = 5;
  std::erase_if(plan.scorers,
                [](const PluginUse& each) { return each.name == "NodeResourcesBalancedAllocation"; });
  drop_density_if_packing(plan);
  return plan;
}

Profile make_profile(const ProfilePlan& plan) {
  Profile profile;
  profile.scheduler_name = plan.scheduler_name;
  for (const PluginUse& use : plan.filters) {
    add_filter(profile, *use.plugin, use.args);
    profile.filters.back().name = use.name;
  }
  for (const PluginUse& use : plan.scorers) {
    add_scorer(profile, *use.plugin, use.args, use.weight);
    profile.scorers.back().name = use.name;
  }
  profile.honours_gates = profile.preempts = false;
  for (const auto* uses : {&plan.filters, &plan.others}) {
    for (const PluginUse& use : *uses) {
      if (use.plugin->configure != nullptr) use.plugin->configure(profile, use.args);
    }
  }
  return profile;
}

}  // namespace berth::config
