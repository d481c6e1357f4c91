// LimitRanges. The steps for pods are declared in admission/draft.h.
#pragma once

#include "admission/refusal.h"
#include "api/policy/limit_range.h"
#include "api/storage/storage.h"
#include "cluster/cluster.h"

namespace berth::admission {

// Visits each item of a type, such as "Container", in the namespace's LimitRanges.
void for_each_limit(const Cluster& cluster, const Symbol& ns, std::string_view type,
                    FunctionRef<void(const LimitRange&, const LimitRangeItem&)> visit);

std::optional<Refusal> check_limit_ranges(const Cluster& cluster, const PersistentVolumeClaim& claim);

}  // namespace berth::admission
