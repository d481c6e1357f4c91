// What more than one volume plugin has to say.
#pragma once

#include <string>

#include "api/selector.h"
#include "engine/reason.h"
#include "plugins/room.h"

namespace berth::plugins {

inline constexpr ReasonCode kClaimNotFound{"ClaimNotFound", "persistentvolumeclaim \"{}\" not found",
                                           ReasonCode::Preemption::Useless, wake_on(ClusterEvent::Storage)};

// "zone=a or zone=b,disk=ssd", for a detail.
std::string either_term(const NodeSelector& selector);

}  // namespace berth::plugins
