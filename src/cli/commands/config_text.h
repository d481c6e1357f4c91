// The text of `berth config show`.
#pragma once

#include <string>

namespace berth {

// json is from effective_json(), so the two forms cannot say different things.
std::string effective_text(const std::string& json);

}  // namespace berth
