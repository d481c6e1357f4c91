// What scales a workload, and within which bounds. Every version of the kind spells these alike.
#pragma once

#include "api/object.h"

namespace berth::api {

struct HorizontalPodAutoscaler : Object {
  static constexpr Kind kKind = Kind::HorizontalPodAutoscaler;

  OwnerReference target;  // in the same namespace; it has no uid
  int32_t min_replicas = 1;
  int32_t max_replicas = 0;
};

void describe(Fields& f, HorizontalPodAutoscaler& autoscaler);

}  // namespace berth::api
