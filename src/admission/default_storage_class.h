#pragma once

#include "admission/room.h"
#include "cluster/cluster.h"

namespace berth::admission {

// The newest of the default classes, and of those the first by name. Empty if there is none.
Symbol default_storage_class(const Cluster& cluster);

}  // namespace berth::admission
