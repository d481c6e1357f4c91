// Keys that a map holds twice.
#pragma once

#include "base/document.h"
#include "input/room.h"

namespace berth::input {

// kubectl keeps the last. A strict reader keeps all, to complain of them.
enum class DuplicateKeys : uint8_t { KeepLast, KeepAll };

// Removes each member whose key comes again later in the same map.
void keep_last_of_duplicate_keys(Document& document);

}  // namespace berth::input
