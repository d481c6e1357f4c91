// A profile as data that can be shown: which plugins run, with what arguments, and who asked for each.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "config/room.h"
#include "plugins/registry.h"

namespace berth::config {

// An origin is "file:line", or a few words such as this one.
constexpr const char* kDefaultOrigin = "default";

struct PluginUse {
  const PluginInfo* plugin = nullptr;
  std::string name;  // the plugin's, or what a Policy calls it
  int64_t weight = 1;
  std::string origin;
  PluginArgs args;
  // By the argument's name. One that is absent has its default.
  std::map<std::string, std::string> argument_origins;
};

struct ProfilePlan {
  std::string scheduler_name = Profile().scheduler_name;
  // Caps the nodes sent to extenders, and nothing else. 0 asks for kube-scheduler's adaptive share.
  int32_t percentage_of_nodes_to_score = 0;
  // Whether a KubeSchedulerConfiguration gave it plugins or pluginConfig.
  bool is_customized = false;
  bool is_policy = false;
  std::vector<PluginUse> filters;
  std::vector<PluginUse> scorers;
  std::vector<PluginUse> others;  // SchedulingGates, PrioritySort, DefaultPreemption, DefaultBinder
};

// The first with that plugin's name, or null.
const PluginUse* find_use(const std::vector<PluginUse>& uses, std::string_view plugin);

// A profile that packs has a plugin that spreads only by naming it.
void drop_density_if_packing(ProfilePlan& plan);

// With NodeResourcesFit set to MostAllocated. Nothing if it packs already, or does not score by that plugin.
std::optional<ProfilePlan> packing_form(ProfilePlan plan);

Profile make_profile(const ProfilePlan& plan);

}  // namespace berth::config
