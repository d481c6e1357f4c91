// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"
#include "cel/room.h"
#include "cluster/room.h"
#include "engine/room.h"
#include "input/room.h"

namespace berth::plugins {

using namespace api;
using namespace base;
using namespace cel;
using namespace cluster;
using namespace engine;
using namespace input;

}  // namespace berth::plugins
