#include "analysis/patch.h"

#include "base/json_writer.h"
#include "base/text.h"
#include "input/documents.h"

namespace berth {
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

// All steps but the last lead to something.
void write_edited(JsonWriter& json, Value tree, Steps steps, const std::string& value) {
  const bool is_list = tree.is_list();
  const bool is_last = steps.size() == 1;
  bool found = false;
  int64_t index = 0;
  is_list ? json.open_list() : json.open_map();
  for (const Value member : tree) {
    const bool is_target = steps.front() == (is_list ? std::to_string(index++) : member.key());
    found = found || is_target;
    if (is_target && is_last && value.empty()) continue;
    if (!is_list) json.key(member.key());
    if (!is_target) {
      json.value(member);
    } else if (is_last) {
      json.raw(value);
    } else {
      write_edited(json, member, steps.subspan(1), value);
    }
  }
  if (!found && !value.empty()) (is_list ? json : json.key(steps.front())).raw(value);
  is_list ? json.close_list() : json.close_map();
}

}  // namespace

Result<Patched> apply_edits(DocumentPtr document, std::span<const Edit> edits) {
  Patched result{std::move(document)};
  for (const Edit& edit : edits) {
    const Value root = result.document->root();
    const Steps path = edit.path;
    size_t present = 0;
    while (present < path.size() && !value_at(root, path.first(present + 1)).is_null()) ++present;
    const bool exists = present == path.size();
    if (!exists && edit.value.empty()) continue;
    const Steps target = exists ? path : path.first(present + 1);
    const std::string value = wrapped(path.subspan(target.size()), edit.value);
    result.patch.push_back({value.empty() ? "remove"
                            : exists      ? "replace"
                                          : "add",
                            json_pointer(target), value});

    JsonWriter json;
    write_edited(json, root, target, value);
    const Result<std::vector<Document>> parsed = parse_documents(json.take(), "patch");
    if (!parsed) return fail(parsed.error());
    result.document = copy_document(parsed->front().root());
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

}  // namespace berth
