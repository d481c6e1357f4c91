// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "api/room.h"
#include "base/room.h"

namespace berth::cel {

using namespace api;
using namespace base;

}  // namespace berth::cel
