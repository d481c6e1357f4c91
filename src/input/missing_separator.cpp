#include "input/missing_separator.h"

#include <set>

namespace berth::input {

Result<> check_single_object(Value root) {
  int kinds = 0;
  int lists = 0;
  int metadata = 0;
  for (const Value member : root) {
    kinds += member.key() == "kind" ? 1 : 0;
    lists += member.key() == "kind" && member.text() == "List" ? 1 : 0;
    metadata += member.key() == "metadata" ? 1 : 0;
  }
  if (kinds < 2 || metadata < 2 || lists == kinds) return {};
  std::set<std::string_view> seen;
  auto repeat = root.begin();
  while (seen.insert((*repeat).key()).second) ++repeat;
  return fail("a second object starts here; put --- before it, or kubectl drops the first",
              {{}, (*repeat).line()});
}

}  // namespace berth::input
