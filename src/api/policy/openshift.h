// OpenShift 4's settings that change a pod as it is admitted. Each is one object, named "cluster".
#pragma once

#include "api/object.h"

namespace berth::api {

// A percentage of 0 leaves its value alone.
struct OverridePercents {
  int64_t memory_request_to_limit = 0;
  int64_t cpu_limit_to_memory = 0;  // 100 is a core for each GiB
  int64_t cpu_request_to_limit = 0;
  int64_t cpu_request_to_request = 0;

  bool operator==(const OverridePercents&) const = default;
};

struct ClusterResourceOverride : Object {
  static constexpr Kind kKind = Kind::ClusterResourceOverride;

  OverridePercents percents;
};

struct OpenShiftScheduler : Object {
  static constexpr Kind kKind = Kind::OpenShiftScheduler;

  Symbol default_node_selector;  // "k=v,k2=v2"
};

void describe(Fields& f, OverridePercents& percents);
void describe(Fields& f, ClusterResourceOverride& settings);
void describe(Fields& f, OpenShiftScheduler& scheduler);

}  // namespace berth::api
