// The names by which all that verify adds to a cluster can be found again.
#pragma once

#include "verify/room.h"

#include <string_view>

namespace berth::verify {

// Starts the name of each namespace and class, and of the controllers that an annotation names.
inline constexpr std::string_view kVerifyPrefix = "berth-verify";
// On each object that a run creates. Its value is the run's id.
inline constexpr std::string_view kRunLabel = "verify.berth/run";
// On the nodes of one attempt. Its value starts with the run's id, and is never used again.
inline constexpr std::string_view kArenaLabel = "verify.berth/arena";
// Tells those nodes apart: "a", "b" and so on. It is also the key of their taints.
inline constexpr std::string_view kSideLabel = "verify.berth/side";

}  // namespace berth::verify
