#pragma once

#include "api/features.h"
#include "client/watcher.h"
#include "live/room.h"

namespace berth::live {

// What a scheduler has to watch.
std::vector<WatchOptions> scheduler_watches(Random& seeds, const Features& features);

}  // namespace berth::live
