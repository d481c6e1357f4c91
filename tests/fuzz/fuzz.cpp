#include "fuzz/fuzz.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "base/text.h"

namespace berth {

void require(bool holds, std::string_view property) {
  if (holds) return;
  fmt::print(stderr, "This does not hold: {}\n", property);
  std::abort();
}

void require_same(std::string_view found, std::string_view expected, std::string_view property) {
  if (found == expected) return;
  constexpr size_t kContext = 150;
  const size_t at = std::ranges::mismatch(found, expected).in1 - found.begin();
  const size_t from = at - std::min(at, kContext);
  fmt::print(stderr, "   found: {}\nexpected: {}\n", printable(found.substr(from, 2 * kContext)),
             printable(expected.substr(from, 2 * kContext)));
  require(false, property);
}

}  // namespace berth

// Coverage varies with addresses and threads, and so does a run that it guides. With BERTH_FUZZ_UNGUIDED,
// libFuzzer may keep only the first input, so that what it tries depends on that and on -seed alone.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr int kMayKeep = 0;
  constexpr int kDoNotKeep = -1;
  static const bool kUnguided = std::getenv("BERTH_FUZZ_UNGUIDED") != nullptr;
  static bool has_first = false;
  berth::fuzz({reinterpret_cast<const char*>(data), size});
  return kUnguided && size > 0 && std::exchange(has_first, true) ? kDoNotKeep : kMayKeep;
}
