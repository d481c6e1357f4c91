// What an object counts for in a quota, and which quotas it counts in.
#pragma once

#include "admission/room.h"
#include "api/policy/quota.h"
#include "cluster/cluster.h"

namespace berth::admission {

// Under every name that a quota may use.
ResourceList quota_charge(const Object& object);

bool in_scope(const Quota& quota, const Object& object);
bool covers_namespace(const Cluster& cluster, const Quota& quota, const Symbol& ns);

}  // namespace berth::admission
