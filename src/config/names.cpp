#include "config/names.h"

#include "admission/syntax.h"

namespace berth {

bool is_qualified_name(std::string_view name) {
  Faults faults;
  check_qualified_name(faults, "", name);
  return faults.empty();
}

}  // namespace berth
