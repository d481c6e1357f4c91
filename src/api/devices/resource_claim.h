// A claim on devices. berth allocates none, so it reads only what was decided.
#pragma once

#include "api/object.h"
#include "api/selector.h"

namespace berth::api {

struct ResourceClaim : Object {
  static constexpr Kind kKind = Kind::ResourceClaim;

  bool allocated = false;
  std::optional<NodeSelector> node_selector;  // where the allocated devices are; none means everywhere
  std::vector<std::string> reserved_for;      // UIDs
};

void describe(Fields& f, ResourceClaim& claim);

}  // namespace berth::api
