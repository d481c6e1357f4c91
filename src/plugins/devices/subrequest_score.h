// The score of DynamicResources: it favours the nodes where a pod's prioritized lists get their earliest
// subrequests.
#pragma once

#include "plugins/plugin_info.h"

namespace berth::plugins {

std::unique_ptr<NormalizedScorer> subrequest_scorer(const Cluster& cluster, const PluginArgs& args);

}  // namespace berth::plugins
