// Changes to a manifest, as JSON patches (RFC 6902).
#pragma once

#include <span>

#include "analysis/room.h"
#include "simulation/manifest.h"

namespace berth::analysis {

// Keys and list indexes. As the last step, "-" appends to a list.
using Path = std::vector<std::string>;

struct Edit {
  Path path;          // maps and lists on the way are made if they are missing
  std::string value;  // JSON, or empty to remove what is there
};

struct PatchOperation {
  std::string_view op;  // "add", "replace" or "remove"
  std::string path;     // a JSON pointer
  std::string value;    // JSON; empty for "remove"
};

struct Patched {
  DocumentPtr document;
  std::vector<PatchOperation> patch;
};

// Applies the edits one after another.
Result<Patched> apply_edits(const DocumentPtr& original, std::span<const Edit> edits);

// A Null value if the path leads nowhere.
Value value_at(Value tree, std::span<const std::string> path);
Path operator/(Path path, std::string_view step);
std::string json_pointer(std::span<const std::string> path);
std::string json_string(std::string_view text);

}  // namespace berth::analysis
