#include "plugins/node_preferences.h"

#include "cluster/cluster.h"

namespace berth::plugins {

std::shared_ptr<const Levels> NodePreferences::of(const PodInfo& pod) {
  const Interned<NodeAffinityRules>& affinity = pod.spec().node_affinity;
  if (affinity->preferred.empty() && added_.empty()) return nullptr;
  sums_.expire(cluster_.nodes().version());
  return sums_.get(affinity, [&] {
    Levels sums;
    sums.reset(cluster_.nodes().present());
    for (const auto* terms : {&affinity->preferred, &std::as_const(added_)}) {
      for (const auto& [weight, preference] : *terms) {
        cluster_.work().spend(sums.steps_to_add());
        sums.add(cluster_.node_index().matching(preference), weight);
      }
    }
    return sums;
  });
}

}  // namespace berth::plugins
