// Changes between two versions of an object, put to a third.
#pragma once

#include "base/editable.h"
#include "load/room.h"

namespace berth::load {

// target, with what changed from `before` to `after`. Where both have changed a value, target's stays. The
// items of a list are paired by name, or else by place if none came or went.
Editable with_changes(const Editable& before, const Editable& after, const Editable& target);

// The JSON merge patch (RFC 7386) that makes the one of the other.
Editable merge_patch(const Editable& before, const Editable& after);

}  // namespace berth::load
