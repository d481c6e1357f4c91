#include "cel/containers.h"

#include <fmt/core.h>

#include <cassert>
#include <cmath>

#include "cel/go_text.h"

namespace berth::cel {
namespace {

// Values are compared, printed and destroyed by recursion.
constexpr int kDeepestValue = 250;

bool can_be_key(const Val& key) {
  return key.type() >= Type::Bool && key.type() <= Type::String &&
         (key.type() != Type::Double || !std::isnan(key.real()));
}

long double key_number(const Val& key) {
  return key.type() == Type::Double ? key.real() : static_cast<long double>(widened(key));
}

// Numbers of different types are one key if they are equal.
bool key_precedes(const Val& a, const Val& b) {
  if (a.type() != b.type() && !(is_number(a) && is_number(b))) return a.type() < b.type();
  return a.type() == Type::String ? a.text() < b.text() : key_number(a) < key_number(b);
}

uint64_t steps_to_place(const Val& key, size_t among) {
  return std::bit_width(among) * (kStepsPerVisit + (key.type() == Type::String ? key.text().size() / 8 : 0));
}

const Container* container_in(const Val& value) {
  Val inner;
  if (value.has_value()) {
    for (inner = value; inner.has_value();) inner = inner.value();
  }
  const Val& bare = value.has_value() ? inner : value;
  const bool is_container = bare.type() == Type::List || bare.type() == Type::Map;
  return is_container && bare.form() == Val::Form::Built ? &bare.held<Container>() : nullptr;
}

Val sealed(Type type, Container container) {
  const auto note = [&](const Val& inner) {
    if (const Container* nested = container_in(inner))
      container.depth = std::max(container.depth, nested->depth + 1);
    if (const Val* unknown = unknown_within(inner); unknown && !container.unknown)
      container.unknown = *unknown;
  };
  for (const Val& item : container.items) note(item);
  for (const Entry& entry : container.entries) note(entry.value);
  if (container.depth > kDeepestValue) return Val::unknown("a value that is nested too deeply");
  return Val::holding(type, std::move(container));
}

// Returns a key that was there twice.
std::optional<Val> sort_entries(std::vector<Entry>& entries) {
  const auto is_not_before = [](const Val& a, const Val& b) { return !key_precedes(a, b); };
  if (std::ranges::adjacent_find(entries, is_not_before, &Entry::key) == entries.end()) return std::nullopt;
  std::ranges::stable_sort(entries, key_precedes, &Entry::key);
  std::optional<Val> duplicate;
  size_t kept = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + 1 < entries.size() && !key_precedes(entries[i].key, entries[i + 1].key)) {
      duplicate = entries[i].key;
    } else {
      std::swap(entries[kept++], entries[i]);
    }
  }
  entries.resize(kept);
  return duplicate;
}

size_t count_children(Value tree, Meter& meter) {
  size_t count = 0;
  for (auto child = tree.begin(); child != tree.end(); ++child) ++count;
  meter.work(count);
  return count;
}

Val read_child(Value child, Meter& meter) {
  if (child.kind() == Value::Kind::Number) meter.work(child.text().size());
  return Val::of_tree(child);
}

}  // namespace

Val Val::of_list(std::vector<Val> items) { return sealed(Type::List, {.items = std::move(items)}); }

Val Val::of_unordered_list(std::vector<Val> items, std::vector<std::string> keys) {
  return sealed(Type::List, {.items = std::move(items), .merge_keys = std::move(keys)});
}

Val Val::of_map(std::vector<std::pair<std::string, Val>> members, std::optional<Val> fallback) {
  Container map{.fallback = std::move(fallback)};
  map.entries.reserve(members.size());
  for (auto& [key, member] : members) map.entries.push_back({of_string(std::move(key)), std::move(member)});
  sort_entries(map.entries);
  return sealed(Type::Map, std::move(map));
}

Val make_map(std::vector<Entry> entries, Duplicates duplicates, Meter& meter) {
  meter.work(sizeof(Container));
  for (const Entry& entry : entries) {
    if (!can_be_key(entry.key))
      return Val::unknown(fmt::format("a map key of type {}", entry.key.type_name()));
    meter.work(steps_to_place(entry.key, entries.size()));
  }
  if (const std::optional<Val> key = sort_entries(entries); key && duplicates == Duplicates::Refused)
    return Val::error(fmt::format("insert failed: key {} already exists", plain_text(*key)));
  return sealed(Type::Map, {.entries = std::move(entries)});
}

Val built(const Val& container, Meter& meter) {
  assert(container.type() == Type::List || container.type() == Type::Map);
  if (container.form() == Val::Form::Built) return container;
  if (container.form() == Val::Form::Lazy) return Val::unknown("a map whose members cannot be listed");
  const size_t size = count_children(container.tree(), meter);
  if (container.type() == Type::List) {
    meter.work(size * sizeof(Val));
    std::vector<Val> items;
    items.reserve(size);
    for (const Value item : container.tree()) items.push_back(read_child(item, meter));
    return Val::holding(Type::List, Container{.items = std::move(items)});
  }
  meter.work(size * sizeof(Entry));
  std::vector<Entry> entries;
  entries.reserve(size);
  for (const Value member : container.tree())
    entries.push_back({Val::of_borrowed(Type::String, member.key()), read_child(member, meter)});
  return make_map(std::move(entries), Duplicates::LastCounts, meter);
}

size_t size_of(const Val& container, Meter& meter) {
  assert(container.form() != Val::Form::Lazy);
  if (container.type() == Type::Map) return entries_of(built(container, meter)).size();
  return container.form() == Val::Form::Tree ? count_children(container.tree(), meter)
                                             : items_of(container).size();
}

const Val* unknown_within(const Val& value) {
  if (value.is_unknown()) return &value;
  const Container* container = container_in(value);
  return container && container->unknown ? &*container->unknown : nullptr;
}

std::optional<Val> find_member(const Val& map, const Val& key, Fallback fallback, Meter& meter) {
  if (map.form() == Val::Form::Built) {
    const auto& container = map.held<Container>();
    if (!can_be_key(key)) return std::nullopt;
    meter.work(steps_to_place(key, container.entries.size()));
    const auto found = std::ranges::lower_bound(container.entries, key, key_precedes, &Entry::key);
    if (found != container.entries.end() && !key_precedes(key, found->key)) return found->value;
    return fallback == Fallback::Used ? container.fallback : std::nullopt;
  }
  if (key.type() != Type::String) return std::nullopt;
  const std::string_view name = key.text();
  if (map.form() == Val::Form::Lazy) {
    meter.work(name.size());
    return map.held<LazyMap>().find(name);
  }
  std::optional<Value> found;
  size_t steps = 0;
  for (const Value member : map.tree()) {
    steps += member.key().size() == name.size() ? 1 + name.size() / 8 : 1;
    if (member.key() == name) found = member;
  }
  meter.work(steps);
  return found ? std::optional(read_child(*found, meter)) : std::nullopt;
}

std::optional<Val> find_item(const Val& list, int64_t index, Meter& meter) {
  if (index < 0) return std::nullopt;
  if (list.form() == Val::Form::Built)
    return index < std::ssize(items_of(list)) ? std::optional(items_of(list)[index]) : std::nullopt;
  for (const Value item : list.tree()) {
    meter.work(1);
    if (index-- == 0) return read_child(item, meter);
  }
  return std::nullopt;
}

}  // namespace berth::cel
