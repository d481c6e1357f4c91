// A tree as block YAML that reads back as the same tree.
#pragma once

#include <string>

#include "base/document.h"

namespace berth {

// map's members, at the left margin.
std::string write_yaml(Value map);

}  // namespace berth
