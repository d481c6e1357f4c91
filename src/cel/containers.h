// Lists and maps: how they are built, read and searched.
#pragma once

#include <span>

#include "cel/meter.h"
#include "cel/val.h"

namespace berth::cel {

using Type = Val::Type;

inline bool is_number(const Val& value) { return value.type() >= Type::Int && value.type() <= Type::Double; }
// Of a bool, an int, a uint or a duration.
inline __int128_t widened(const Val& value) {
  return value.type() == Type::Uint ? __int128_t{value.natural()} : __int128_t{value.integer()};
}

struct Entry {
  Val key;
  Val value;
};

// What a list or a map of the form Built holds.
struct Container {
  std::vector<Val> items;
  std::vector<Entry> entries;  // in the order of their keys
  std::optional<Val> fallback;
  std::optional<std::vector<std::string>> merge_keys;  // of an unordered list
  std::optional<Val> unknown;                          // the first that it holds, at any depth
  int depth = 0;
};

enum class Duplicates : uint8_t { LastCounts, Refused };

Val make_map(std::vector<Entry> entries, Duplicates duplicates, Meter& meter);
// A list or a map in the form Built, one level deep. Of a lazy map, an unknown.
Val built(const Val& container, Meter& meter);
inline std::span<const Val> items_of(const Val& built_list) { return built_list.held<Container>().items; }
inline std::span<const Entry> entries_of(const Val& built_map) { return built_map.held<Container>().entries; }
size_t size_of(const Val& container, Meter& meter);
const Val* unknown_within(const Val& value);

enum class Fallback : uint8_t { Used, Ignored };

std::optional<Val> find_member(const Val& map, const Val& key, Fallback fallback, Meter& meter);
std::optional<Val> find_item(const Val& list, int64_t index, Meter& meter);

}  // namespace berth::cel
