// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"
#include "client/room.h"
#include "cluster/room.h"
#include "config/room.h"
#include "engine/room.h"
#include "input/room.h"
#include "plugins/room.h"

namespace berth::verify {

using namespace api;
using namespace base;
using namespace client;
using namespace cluster;
using namespace config;
using namespace engine;
using namespace input;
using namespace plugins;

}  // namespace berth::verify
