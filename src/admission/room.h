// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"
#include "cel/room.h"
#include "cluster/room.h"

namespace berth::admission {

using namespace api;
using namespace base;
using namespace cel;
using namespace cluster;

}  // namespace berth::admission
