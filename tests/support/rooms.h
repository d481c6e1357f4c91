// Tests use the names of all rooms.
#pragma once

#include "cli/room.h"

namespace berth {

using namespace cli;

}  // namespace berth
