#pragma once

#include "api/features.h"
#include "client/watcher.h"
#include "live/room.h"

namespace berth::live {

// What a scheduler has to watch.
std::vector<WatchOptions> scheduler_watches(Random& seeds, const Features& features);

// And what gangs add to that. is_awaited tells whether a pod waits for a PodGroup of the kind.
std::vector<WatchOptions> pod_group_watches(Random& seeds, const std::function<bool(Kind)>& is_awaited);

}  // namespace berth::live
