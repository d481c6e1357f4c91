// Two objects with no --- between them read as one map that repeats its keys. kubectl silently drops the
// first.
#pragma once

#include "base/document.h"
#include "base/error.h"
#include "input/room.h"

namespace berth::input {

// root still has its duplicate keys. Lists that were appended to one file pass, since their items have all
// been handed over.
Result<> check_single_object(Value root);

}  // namespace berth::input
