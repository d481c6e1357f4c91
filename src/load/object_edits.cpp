#include "load/object_edits.h"

#include <algorithm>

#include "base/map.h"

namespace berth::load {
namespace {

bool has_names(const Editable& list) {
  Set<std::string_view> names;
  return std::ranges::all_of(list.children(), [&](const Editable& item) {
    return !item["name"].text().empty() && names.insert(item["name"].text()).second;
  });
}

Editable by_name(const Editable& list) {
  Editable map = Editable::map();
  for (const Editable& item : list.children()) map.set(item["name"].text(), item);
  return map;
}

// Those of `after` keep their order.
Editable list_with_changes(const Editable& before, const Editable& after, const Editable& target) {
  const auto lacks = [](const Editable& list, const Editable& item) {
    return std::ranges::count(list.children(), item) == 0;
  };
  Editable result = Editable::list();
  if (!has_names(before) || !has_names(after) || !has_names(target)) {
    const size_t size = target.children().size();
    if (before.children().size() == size && after.children().size() == size) {
      for (size_t index = 0; index < size; ++index)
        result.append(
            with_changes(before.children()[index], after.children()[index], target.children()[index]));
      return result;
    }
    result = target;
    for (const Editable& item : after.children()) {
      if (lacks(before, item) && lacks(target, item)) result.append(item);
    }
    return result;
  }
  Editable merged = with_changes(by_name(before), by_name(after), by_name(target));
  for (const Editable* list : {&after, &target}) {
    for (const Editable& item : list->children()) {
      if (const Editable* found = merged.find(item["name"].text())) result.append(*found);
      merged.erase(item["name"].text());
    }
  }
  return result;
}

}  // namespace

Editable with_changes(const Editable& before, const Editable& after, const Editable& target) {
  if (before == target) return after;
  if (before == after || after.kind() != target.kind()) return target;
  if (target.is_list()) return list_with_changes(before, after, target);
  if (!target.is_map()) return target;
  Editable result = Editable::map();
  for (const Editable* map : {&after, &target}) {
    for (const Editable& member : map->children()) {
      const std::string_view key = member.key();
      if (map == &target && after.find(key) != nullptr) continue;
      if (Editable value = with_changes(before[key], after[key], target[key]); !value.is_null())
        result.set(key, std::move(value));
    }
  }
  return result;
}

Editable merge_patch(const Editable& before, const Editable& after) {
  if (!before.is_map() || !after.is_map()) return after;
  Editable patch = Editable::map();
  for (const Editable& member : before.children()) {
    if (after.find(member.key()) == nullptr) patch.set(member.key(), {});
  }
  for (const Editable& member : after.children()) {
    if (before[member.key()] != member) patch.set(member.key(), merge_patch(before[member.key()], member));
  }
  return patch;
}

}  // namespace berth::load
