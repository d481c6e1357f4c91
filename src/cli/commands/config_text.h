// The text of `berth config show`.
#pragma once

#include "cli/room.h"

#include <string>

namespace berth::cli {

// json is from effective_json(), so the two forms cannot say different things.
std::string effective_text(const std::string& json);

}  // namespace berth::cli
