// Finds the pods that a user means.
#pragma once

#include "analysis/scene.h"

namespace berth {

struct PodChoice {
  // Each is NAME, pod/NAME or NAMESPACE/NAME.
  std::vector<std::string> names;
  Symbol ns;
  // If not, a name that is not in ns may be in any one other, and Pending pods are taken from all.
  bool only_in_namespace = false;
  bool has_applied = false;
};

// The named pods; with no names, the applied ones; and with nothing applied, every Pending pod.
Result<std::vector<PodPtr>> choose_pods(const Scene& scene, const PodChoice& choice);

}  // namespace berth
