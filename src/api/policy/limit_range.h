// A namespace's bounds and defaults for resources.
#pragma once

#include "api/object.h"
#include "api/resources.h"

namespace berth::api {

struct LimitRangeItem {
  Symbol type;  // Container, Pod or PersistentVolumeClaim; OpenShift has more
  ResourceList min;
  ResourceList max;
  ResourceList default_limits;
  ResourceList default_requests;
  ResourceList max_ratio;
};

struct LimitRange : Object {
  static constexpr Kind kKind = Kind::LimitRange;

  std::vector<LimitRangeItem> items;
};

void describe(Fields& f, LimitRange& range);

}  // namespace berth::api
