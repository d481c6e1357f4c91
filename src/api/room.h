// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "base/room.h"

namespace berth::api {

using namespace base;

}  // namespace berth::api
