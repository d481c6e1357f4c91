// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "analysis/room.h"
#include "api/room.h"
#include "base/room.h"
#include "engine/room.h"
#include "input/room.h"
#include "records/room.h"
#include "simulation/room.h"
#include "verify/room.h"

namespace berth::report {

using namespace analysis;
using namespace api;
using namespace base;
using namespace engine;
using namespace input;
using namespace records;
using namespace simulation;
using namespace verify;

}  // namespace berth::report
