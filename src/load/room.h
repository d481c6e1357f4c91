// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "admission/room.h"
#include "api/room.h"
#include "base/room.h"
#include "client/room.h"
#include "config/room.h"
#include "input/room.h"
#include "simulation/room.h"
#include "workloads/room.h"

namespace berth::load {

using namespace admission;
using namespace api;
using namespace base;
using namespace client;
using namespace config;
using namespace input;
using namespace simulation;
using namespace workloads;

}  // namespace berth::load
