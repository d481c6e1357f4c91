// A tree as block YAML that reads back as the same tree.
#pragma once

#include <string>

#include "base/document.h"
#include "config/room.h"

namespace berth::config {

// map's members, at the left margin.
std::string write_yaml(Value map);

}  // namespace berth::config
