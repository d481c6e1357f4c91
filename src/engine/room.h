// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"
#include "cluster/room.h"

namespace berth::engine {

using namespace api;
using namespace base;
using namespace cluster;

}  // namespace berth::engine
