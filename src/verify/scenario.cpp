#include "verify/scenario.h"

#include "plugins/registry.h"

namespace berth::verify {

bool VerifyScenario::is_default() const {
  const PluginInfo* info = find_plugin(plugin);
  return info != nullptr && info->by_default && info->stock;
}

std::span<const VerifyScenario> all_scenarios() {
  static const std::vector<VerifyScenario> kAll = [] {
    std::vector<VerifyScenario> all;
    for (const auto part :
         {resource_scenarios(), placement_scenarios(), scoring_scenarios(), gang_scenarios()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return kAll;
}

}  // namespace berth::verify
