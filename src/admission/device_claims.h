// What the API server checks of a ResourceClaim or a ResourceClaimTemplate, beyond its fields' types.
#pragma once

#include "admission/refusal.h"
#include "cluster/cluster.h"

namespace berth::admission {

// Nothing for any other object. stored may be null.
std::optional<Refusal> check_device_claim(const Cluster& cluster, const Object& object, const Object* stored);

}  // namespace berth::admission
