#include "base/hash.h"

#include <functional>

namespace berth::base {

uint64_t hash_text(std::string_view text) { return std::hash<std::string_view>{}(text); }

}  // namespace berth::base
