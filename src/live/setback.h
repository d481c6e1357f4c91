// What kept a pod off every node, and which changes could let it in. A needless wake costs one decision, and
// a missed one five minutes, so whatever is in doubt wakes the pod.
#pragma once

#include "engine/decision.h"
#include "live/change.h"

namespace berth {

class Cluster;
class Engine;

struct Obstacles {
  // The changes that could clear one of them.
  Changes cleared_by = 0;
  // Whether any depends on the labels of the pod, and on pods of other nodes.
  bool about_labels = false;
  // Whether a pod that leaves can help by more than the resources that it frees.
  bool beyond_room = false;

  auto operator<=>(const Obstacles&) const = default;
};

struct Setback {
  Obstacles obstacles;
  // What it asks of some of the resources that ran short.
  Amounts short_of;
  Symbol nominated;  // its node, if it has one
};

Setback setback_of(const Cluster& cluster, const PodPtr& pod, const Failure& failure);

// The engine is that of the pod's profile.
bool could_help(const Cluster& cluster, Engine& engine, const RecentChanges& recent, const PodPtr& pod,
                const Setback& setback);

}  // namespace berth
