#include "analysis/fixes/patch.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"
#include "input/json/json.h"

namespace berth::analysis {
namespace {

using Steps = std::span<const std::string>;

Value child(Value parent, const std::string& step) {
  if (!parent.is_list()) return parent[step];
  int64_t index = parse_integer(step).value_or(-1);
  for (const Value item : parent) {
    if (index-- == 0) return item;
  }
  return {};
}

// The value, inside the maps and lists that the steps name.
std::string wrapped(Steps steps, const std::string& value) {
  if (steps.empty()) return value;
  const std::string inner = wrapped(steps.subspan(1), value);
  return steps.front() == "-" ? "[" + inner + "]" : "{" + json_string(steps.front()) + ":" + inner + "}";
}

// way has the slots of the root and of each value down to the parent. A null value removes.
void set_member(Document& document, std::span<const size_t> way, const std::string& step, Value value) {
  std::vector<Value::Slot>& slots = document.slots();
  Value::Slot& parent = slots[way.back()];
  if (parent.kind != Value::Kind::List)
    parent = {parent.key, {}, parent.extent, parent.line, Value::Kind::Map};
  const Value old = child(Value(&parent), step);
  const bool replaces = old.slot() != Value().slot();
  const ptrdiff_t at = (replaces ? old.slot() : &parent + parent.extent) - slots.data();
  const ptrdiff_t removed = replaces ? old.slot()->extent : 0;
  const ptrdiff_t size = std::ssize(slots);
  if (!value.is_null())
    document.copy(value, parent.kind == Value::Kind::Map ? std::string_view(step) : std::string_view());
  std::rotate(slots.begin() + at + removed, slots.begin() + size, slots.end());
  slots.erase(slots.begin() + at, slots.begin() + at + removed);
  for (const size_t around : way) slots[around].extent += static_cast<uint32_t>(std::ssize(slots) - size);
}

}  // namespace

Result<Patched> apply_edits(const DocumentPtr& original, std::span<const Edit> edits) {
  const auto document = std::make_shared<Document>();
  document->copy(original->root(), {});
  Patched result{document};
  JsonParser parser;
  for (const Edit& edit : edits) {
    const Steps path = edit.path;
    std::vector<size_t> way;
    for (Value at = document->root(); !at.is_null();) {
      way.push_back(static_cast<size_t>(at.slot() - document->slots().data()));
      at = way.size() <= path.size() ? child(at, path[way.size() - 1]) : Value();
    }
    const bool exists = way.size() > path.size();
    if (!exists && edit.value.empty()) continue;
    const Steps target = exists ? path : path.first(way.size());
    const std::string value = wrapped(path.subspan(target.size()), edit.value);
    result.patch.push_back({value.empty() ? "remove"
                            : exists      ? "replace"
                                          : "add",
                            json_pointer(target), value});

    const Result<Value> parsed = value.empty() ? Value() : parser.parse(value);
    if (!parsed) return fail(parsed.error());
    set_member(*document, std::span(way).first(target.size()), target.back(), *parsed);
  }
  return result;
}

Value value_at(Value tree, std::span<const std::string> path) {
  for (const std::string& step : path) tree = child(tree, step);
  return tree;
}

Path operator/(Path path, std::string_view step) {
  path.emplace_back(step);
  return path;
}

std::string json_pointer(std::span<const std::string> path) {
  std::string pointer;
  for (const std::string& step : path) {
    pointer += '/';
    for (const char c : step) pointer += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
  }
  return pointer;
}

std::string json_string(std::string_view text) { return JsonWriter().value(text).take(); }

}  // namespace berth::analysis
