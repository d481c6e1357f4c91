// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "admission/room.h"
#include "api/room.h"
#include "base/room.h"
#include "cluster/room.h"
#include "input/room.h"

namespace berth::workloads {

using namespace admission;
using namespace api;
using namespace base;
using namespace cluster;
using namespace input;

}  // namespace berth::workloads
