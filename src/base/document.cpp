#include "base/document.h"

#include <algorithm>

#include "base/text.h"

namespace berth::base {

const Value::Slot Value::kMissing;

std::optional<int64_t> Value::integer() const {
  return kind() == Kind::Number ? parse_integer(text()) : std::nullopt;
}

Value Value::operator[](std::string_view key) const {
  Value found;
  if (!is_map()) return found;
  for (const Value member : *this) {
    // Many keys share a length, and this spares most of them a call to memcmp.
    const std::string_view name = member.key();
    if (name.size() == key.size() && (key.empty() || name.front() == key.front()) && name == key)
      found = member;
  }
  return found;
}

std::string_view describe(Value::Kind kind) {
  switch (kind) {
    case Value::Kind::Null:
      return "null";
    case Value::Kind::Bool:
      return "a boolean";
    case Value::Kind::Number:
      return "a number";
    case Value::Kind::String:
      return "a string";
    case Value::Kind::List:
      return "a list";
    case Value::Kind::Map:
      return "a map";
  }
  return {};
}

void Document::copy(Value value, std::string_view key) {
  if (!value.is_list() && !value.is_map()) {
    add(value.kind(), store(key), store(value.text()), value.line());
    return;
  }
  open(value.kind(), store(key), value.line());
  for (const Value child : value) copy(child, child.key());
  close();
}

std::string_view Document::store(std::string_view text) {
  constexpr size_t kFirstBlock = 1024;
  if (text.empty()) return {};
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    const size_t size = std::max(text.size(), blocks_.empty() ? kFirstBlock : 2 * blocks_.back().capacity());
    blocks_.emplace_back().reserve(size);
  }
  std::vector<char>& block = blocks_.back();
  const size_t start = block.size();
  block.insert(block.end(), text.begin(), text.end());
  return {&block[start], text.size()};
}

void Document::clear() {
  slots_.clear();
  open_.clear();
  if (blocks_.empty()) return;
  blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  blocks_.back().clear();
}

DocumentPtr copy_document(Value tree) {
  auto document = std::make_shared<Document>();
  document->copy(tree, {});
  return document;
}

}  // namespace berth::base
