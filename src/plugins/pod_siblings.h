// Which pods count as a pod's own kind, for the plugins that spread them.
#pragma once

#include "cluster/object_store.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {

inline constexpr std::array kOwnerKinds = {Kind::ReplicationController, Kind::ReplicaSet, Kind::StatefulSet};

// All that the pod's Services and its controller ask of a pod. Empty if it has neither.
Selector default_selector(const ObjectStore& objects, const ObjectMeta& pod);

// Rises when a Service or a controller changes.
uint64_t groups_version(const ObjectStore& objects);

// In service_affinity_score.cpp.
PluginFactory<NormalizedScorer> service_affinity_scorer;

}  // namespace berth::plugins
