// What kept a pod off every node, and which changes could let it in. Whatever is in doubt wakes it.
#pragma once

#include "engine/decision.h"
#include "live/change.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {
class Engine;
}  // namespace berth::engine

namespace berth::live {

struct QueueingHint {
  WakeEvents wake_events;
  // What it asks of some of the resources that ran short.
  Amounts short_of;
  Symbol nominated;  // its node, if it has one
};

QueueingHint hint_of(const Cluster& cluster, const PodPtr& pod, const Failure& failure);

// The engine is that of the pod's profile.
bool could_help(const Cluster& cluster, Engine& engine, const RecentChanges& recent, const PodPtr& pod,
                const QueueingHint& hint);

}  // namespace berth::live
