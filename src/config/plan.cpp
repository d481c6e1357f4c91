#include "config/plan.h"

namespace berth {

const PluginUse* find_use(const std::vector<PluginUse>& uses, std::string_view plugin) {
  const auto found = std::ranges::find(uses, plugin, [](const PluginUse& use) { return use.plugin->name; });
  return found == uses.end() ? nullptr : &*found;
}

void drop_density_if_packing(ProfilePlan& plan) {
  const auto packs = [](const PluginUse& use) {
    return use.plugin->name == "NodeResourcesFit" && use.args.fit.packs();
  };
  if (std::ranges::none_of(plan.scorers, packs)) return;
  std::erase_if(plan.scorers, [](const PluginUse& use) {
    return use.name == "PodDensity" && use.origin == kDefaultOrigin;
  });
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
  profile.honours_gates = find_use(plan.others, "SchedulingGates") != nullptr;
  profile.preempts = find_use(plan.others, "DefaultPreemption") != nullptr;
  return profile;
}

}  // namespace berth
