// The nearest thing to a Policy that a v1 profile can say, with kube-scheduler's own plugins wherever they
// will do.
#pragma once

#include "config/plan.h"

namespace berth::config {

struct ModernPlan {
  std::vector<const PluginInfo*> filters;
  std::vector<std::pair<const PluginInfo*, int64_t>> scorers;  // with weights
  PluginArgs args;
  // What changes in meaning, as sentences.
  std::vector<std::string> changes;
};

ModernPlan modern_plan(const ProfilePlan& policy);

}  // namespace berth::config
