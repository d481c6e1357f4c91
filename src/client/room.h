// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"
#include "input/room.h"

namespace berth::client {

using namespace api;
using namespace base;
using namespace input;

}  // namespace berth::client
