#include "input/yaml/yaml_anchors.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/limits.h"

namespace berth::input {
namespace {

size_t bytes_of(Value value) {
  size_t bytes = sizeof(Value::Slot) + value.key().size() + value.text().size();
  for (const Value child : value) bytes += bytes_of(child);
  return bytes;
}

int height_of(Value value) {
  int height = 0;
  for (const Value child : value) height = std::max(height, height_of(child));
  return value.is_map() || value.is_list() ? height + 1 : 0;
}

}  // namespace

Result<> YamlAnchors::define(const std::string& name, Value value, size_t bytes_read) {
  constexpr size_t kBytesOfADocument = 1024;
  Anchored anchored{{}, bytes_of(value), height_of(value)};
  if (auto charged = charge(anchored.bytes + kBytesOfADocument, bytes_read); !charged) return charged;
  anchored.document.copy(value, {});
  values_.insert_or_assign(name, std::move(anchored));
  return {};
}

Result<Value> YamlAnchors::expand(std::string_view name, int depth, size_t bytes_read) {
  const auto found = values_.find(name);
  if (found == values_.end()) {
    return fail(syntax_error("YAML", "an alias has no anchor before it; quote a value that starts with *"));
  }
  const Anchored& anchored = found->second;
  if (depth + anchored.height > kMaxNesting) {
    return fail(syntax_error("YAML", fmt::format("it is nested more than {} deep", kMaxNesting)));
  }
  if (auto charged = charge(anchored.bytes, bytes_read); !charged) return fail(charged.error());
  return anchored.document.root();
}

Result<> YamlAnchors::count_copy(Value value, size_t bytes_read) {
  return charge(bytes_of(value), bytes_read);
}

// A long List may repeat a large anchor in every item, so the total may grow with the text.
Result<> YamlAnchors::charge(size_t bytes, size_t bytes_read) {
  object_bytes_ += bytes;
  total_bytes_ += bytes;
  if (object_bytes_ <= kMaxObjectBytes && total_bytes_ <= kMaxObjectBytes + kMaxAliasGrowth * bytes_read)
    return {};
  return fail(fmt::format("its YAML aliases expand to more than {} MiB", kMaxObjectMebibytes));
}

}  // namespace berth::input
