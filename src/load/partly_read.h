// Says what could not be read of a cluster's objects.
#pragma once

#include <span>

#include "admission/caveats.h"
#include "api/decode/decode.h"
#include "load/room.h"

namespace berth::load {

// Each object has something unread. The first few are named, and the others counted.
std::vector<NotJudged> unread_parts(std::span<const Decoded> objects);

}  // namespace berth::load
