// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "admission/room.h"
#include "api/room.h"
#include "base/room.h"
#include "cluster/room.h"
#include "engine/room.h"
#include "input/room.h"
#include "load/room.h"
#include "plugins/room.h"
#include "records/room.h"
#include "simulation/room.h"
#include "workloads/room.h"

namespace berth::analysis {

using namespace admission;
using namespace api;
using namespace base;
using namespace cluster;
using namespace engine;
using namespace input;
using namespace load;
using namespace plugins;
using namespace records;
using namespace simulation;
using namespace workloads;

}  // namespace berth::analysis
