// Expressions in CEL, with Kubernetes' libraries: parse, then evaluate within a cost.
#pragma once

#include "api/room.h"
#include "base/room.h"

namespace berth::cel {
using namespace api;
using namespace base;
}  // namespace berth::cel
