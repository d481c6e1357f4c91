// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"
#include "client/room.h"
#include "cluster/room.h"
#include "config/room.h"
#include "engine/room.h"
#include "input/room.h"
#include "records/room.h"
#include "server/room.h"

namespace berth::live {

using namespace api;
using namespace base;
using namespace client;
using namespace cluster;
using namespace config;
using namespace engine;
using namespace input;
using namespace records;
using namespace server;

}  // namespace berth::live
