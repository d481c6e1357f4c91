// The scores of NodeResourcesFit and NodeResourcesBalancedAllocation under a Policy. They run from 0 to 10,
// round at other steps than today's, and count only regular containers, with a nominal amount for a missing
// request.
#pragma once

#include "plugins/plugin_info.h"

namespace berth::plugins {

PluginFactory<LocalScorer> legacy_allocation_scorer;
PluginFactory<LocalScorer> legacy_balance_scorer;

}  // namespace berth::plugins
