#pragma once

#include "client/watcher.h"
#include "live/room.h"

namespace berth::live {

// What a scheduler has to watch.
std::vector<WatchOptions> scheduler_watches(Random& seeds, bool reads_taint_rules);

}  // namespace berth::live
