#pragma once

#include "admission/origins.h"
#include "admission/refusal.h"
#include "cluster/cluster.h"

namespace berth::admission {

// Holds an object against the ResourceQuotas, and then the ClusterResourceQuotas. If it replaces a stored
// one, only what it adds counts.
std::optional<Refusal> check_quotas(const Cluster& cluster, const Object& object, const Object* stored,
                                    std::string_view shown_name, const Origins& origins = {});

}  // namespace berth::admission
