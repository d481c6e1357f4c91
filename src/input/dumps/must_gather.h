// The layout that `oc adm must-gather` and `oc adm inspect` write.
#pragma once

#include <optional>
#include <string_view>

#include "api/kind.h"
#include "input/room.h"

namespace berth::input {

// What a file's path would mean in that layout.
struct GatheredFile {
  // In GROUP/PLURAL.yaml, GROUP/PLURAL/NAME.yaml or the like, of a namespace or of the cluster.
  bool holds_resources = false;
  // Theirs, if berth decodes it.
  std::optional<Kind> kind;
  std::string_view ns;
  // Whether no other layout is likely to have this path.
  bool is_telltale = false;
};

GatheredFile gathered_file(std::string_view path);

}  // namespace berth::input
