#include "admission/policies/patches.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

// Where a JSON pointer ends: the map or list, which is null if the way there is broken, and the last step.
class PatchTarget {
 public:
  PatchTarget(Editable& root, std::string_view pointer) {
    if (!pointer.starts_with('/')) return;
    for (const std::string_view step : split(pointer, '/')) {
      parent_ = parent_ == nullptr ? &root : find();
      if (parent_ == nullptr) return;
      step_ = boost::replace_all_copy(boost::replace_all_copy(std::string(step), "~1", "/"), "~0", "~");
      // The empty step before the first slash stands for the root itself.
      is_root_ = step.data() == pointer.data();
    }
  }

  Editable* find() const {
    if (parent_ == nullptr || is_root_) return parent_;
    if (!parent_->is_list()) return parent_->find(step_);
    const std::optional<size_t> at = index(0);
    return at ? &parent_->children()[*at] : nullptr;
  }

  bool add(Editable value) const {
    if (parent_ == nullptr || (!parent_->is_map() && !parent_->is_list())) return false;
    if (parent_->is_map()) {
      parent_->set(step_, std::move(value));
      return true;
    }
    const std::optional<size_t> at = step_ == "-" ? parent_->children().size() : index(1);
    if (at) parent_->insert(*at, std::move(value));
    return at.has_value();
  }

  bool remove() const {
    const Editable* found = find();
    if (found == nullptr) return false;
    std::vector<Editable>& children = parent_->children();
    children.erase(children.begin() + (found - children.data()));
    return true;
  }

 private:
  // A negative one counts from the end.
  std::optional<size_t> index(int64_t beyond) const {
    const int64_t size = std::ssize(parent_->children()) + beyond;
    const int64_t number = parse_integer(step_).value_or(size);
    if (number >= size || number < -size) return std::nullopt;
    return static_cast<size_t>(number < 0 ? number + size : number);
  }

  Editable* parent_ = nullptr;
  std::string step_;
  bool is_root_ = false;
};

size_t count_values(const Editable& value) {
  size_t count = 1;
  for (const Editable& child : value.children()) count += count_values(child);
  return count;
}

int depth_of(const Editable& value) {
  int deepest = 0;
  for (const Editable& child : value.children()) deepest = std::max(deepest, depth_of(child));
  return deepest + 1;
}

Result<> carry_out(Editable& object, const Editable& operation) {
  // Copies can double an object with each step.
  constexpr size_t kMostValues = 1'000'000;
  constexpr int kDeepest = 200;
  const std::string_view op = operation["op"].text();
  const std::string_view path = operation["path"].text();
  const auto missing = [&](std::string_view what, std::string_view where) {
    return fail(
        fmt::format("{} operation does not apply: doc is missing {}: {}: missing value", op, what, where));
  };
  Editable value = operation["value"];
  if (op == "move" || op == "copy") {
    const PatchTarget from(object, operation["from"].text());
    if (from.find() == nullptr) return missing("from path", operation["from"].text());
    value = *from.find();
    if (op == "move") from.remove();
    if (count_values(object) > kMostValues) return fail("the object grows too large");
  }
  if (depth_of(value) + std::ranges::count(path, '/') > kDeepest) return fail("the object nests too deep");
  const PatchTarget target(object, path);
  if (op == "remove") return target.remove() ? Result<>() : missing("path", fmt::format("\"{}\"", path));
  if (op == "replace") {
    if (target.find() == nullptr) return missing("key", path);
    target.find()->replace(std::move(value));
    return {};
  }
  if (op != "add" && op != "move" && op != "copy") return fail(fmt::format("Unexpected kind: {}", op));
  return target.add(std::move(value)) ? Result<>() : missing("path", fmt::format("\"{}\"", path));
}

void find_atomic(std::vector<std::string>& paths, const Editable& value, const Schema* schema,
                 const std::string& path) {
  if (schema == nullptr) return;
  if (value.is_list() ? schema->list_type == Schema::ListType::Atomic
                      : value.is_map() && schema->is_atomic_map())
    paths.push_back(path);
  if (schema->type == Schema::Type::Map) return;
  for (const Editable& child : value.children()) {
    if (value.is_list()) {
      find_atomic(paths, child, schema->items, fmt::format("{}[{}]", path, &child - value.children().data()));
    } else {
      find_atomic(paths, child, schema->member(child.key()), fmt::format("{}.{}", path, child.key()));
    }
  }
}

void merge_into(Editable& value, const Editable& given, const Schema* schema) {
  if (schema == nullptr || given.kind() != value.kind() || (!given.is_map() && !given.is_list()))
    return value.replace(given);
  for (const Editable& child : given.children()) {
    if (given.is_map()) {
      merge_into(value.at(child.key()), child, schema->member(child.key()));
      continue;
    }
    // A key that is left out, such as a port's protocol, has its default.
    const auto is_same = [&](const Editable& item) {
      return schema->list_keys.empty() ? item == child
                                       : std::ranges::all_of(schema->list_keys, [&](auto key) {
                                           return child[key].is_null() || child[key] == item[key];
                                         });
    };
    const auto same = std::ranges::find_if(value.children(), is_same);
    if (same == value.children().end()) {
      value.append(child);
    } else {
      merge_into(*same, child, schema->items);
    }
  }
}

}  // namespace

Result<Editable> apply_json_patch(const Editable& object, const Editable& patch) {
  if (!patch.is_list()) return fail("type mismatch: JSONPatchType.expression should evaluate to array");
  Editable patched = object;
  for (const Editable& operation : patch.children()) {
    if (operation["op"].text() == "test") {
      const Editable* found = PatchTarget(patched, operation["path"].text()).find();
      if ((found != nullptr ? *found : Editable()) != operation["value"]) return object;
    } else if (const Result<> done = carry_out(patched, operation); !done) {
      return fail("JSON Patch: " + done.error().cause);
    }
  }
  return patched;
}

Result<Editable> apply_configuration(Editable object, const Editable& configuration, const Schema& schema) {
  std::vector<std::string> atomic;
  find_atomic(atomic, configuration, &schema, "");
  if (!atomic.empty()) {
    return fail(
        "error applying patch: invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: " +
        join(atomic, ", "));
  }
  merge_into(object, configuration, &schema);
  return object;
}

}  // namespace berth::admission
