#include "input/duplicate_keys.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace berth::input {
namespace {

using LastOfKey = std::unordered_map<std::string_view, size_t>;

LastOfKey last_of_each_key(Value map) {
  LastOfKey last;
  size_t position = 0;
  for (const Value member : map) last[member.key()] = position++;
  return last;
}

// kubectl sorts keys.
bool has_rising_keys(Value map) {
  std::string_view last;
  for (const Value member : map) {
    const std::string_view key = member.key();
    if (key.empty() ||
        (!last.empty() && (key.front() == last.front() ? key <= last : key.front() < last.front())))
      return false;
    last = key;
  }
  return true;
}

// Nearly every map is small and has none, so that case allocates nothing.
bool has_duplicates(Value map) {
  constexpr size_t kSmallMap = 48;
  std::array<const char*, kSmallMap> keys;
  std::array<size_t, kSmallMap> sizes;
  size_t count = 0;
  for (const Value member : map) {
    const std::string_view key = member.key();
    for (size_t i = 0; i < std::min(count, kSmallMap); ++i) {
      if (std::string_view(keys[i], sizes[i]) == key) return true;
    }
    if (count < kSmallMap) {
      keys[count] = key.data();
      sizes[count] = key.size();
    }
    ++count;
  }
  return count > kSmallMap && last_of_each_key(map).size() < count;
}

void append_without_duplicates(Value value, std::vector<Value::Slot>& slots) {
  const size_t start = slots.size();
  slots.push_back({value.key(), value.text(), 1, value.line(), value.kind()});
  const LastOfKey last = value.is_map() ? last_of_each_key(value) : LastOfKey();
  size_t position = 0;
  for (const Value child : value) {
    if (!value.is_map() || last.at(child.key()) == position) append_without_duplicates(child, slots);
    ++position;
  }
  slots[start].extent = static_cast<uint32_t>(slots.size() - start);
}

}  // namespace

void keep_last_of_duplicate_keys(Document& document) {
  const auto repeats_a_key = [](const Value::Slot& slot) {
    return slot.kind == Value::Kind::Map && slot.extent > 2 && !has_rising_keys(Value(&slot)) &&
           has_duplicates(Value(&slot));
  };
  if (std::ranges::none_of(document.slots(), repeats_a_key)) return;
  std::vector<Value::Slot> kept;
  append_without_duplicates(document.root(), kept);
  document.slots() = std::move(kept);
}

}  // namespace berth::input
