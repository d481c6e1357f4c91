#include "simulation/apply/three_way_merge.h"

#include "base/members.h"
#include "simulation/apply/list_items.h"

namespace berth::simulation {
namespace {

struct Versions {
  Value stored;
  Value base;
  Value given;
};

class ThreeWayMerge {
 public:
  Document result;

  void merge(const Versions& at, std::string_view key, const Schema* schema) {
    if (at.given.is_map() && at.stored.is_map() && (schema == nullptr || !schema->patch_replaces))
      return merge_map(at, key, schema, schema != nullptr && schema->patch_retains_keys);
    if (at.given.is_list() && at.stored.is_list() && schema != nullptr && schema->patch_merges)
      return merge_list(at, key, *schema);
    result.copy(at.given, key);
  }

 private:
  // A union, such as a volume's source, retains only the keys that are given.
  void merge_map(const Versions& at, std::string_view key, const Schema* schema, bool retains_keys) {
    const Members stored(at.stored);
    const Members base(at.base);
    const Members given(at.given);
    result.open(Value::Kind::Map, result.store(key), at.given.line());
    for (const Value member : given) {
      const std::string_view name = member.key();
      if (!member.is_null())
        merge({stored[name], base[name], member}, name, schema != nullptr ? schema->member(name) : nullptr);
    }
    if (!retains_keys || std::ranges::all_of(given, &Value::is_null)) {
      for (const Value member : stored) {
        if (!given.find(member.key()) && !base.find(member.key())) result.copy(member, member.key());
      }
    }
    result.close();
  }

  // The given items keep their order. One that others have added goes before the first given item that it
  // stood before.
  void merge_list(const Versions& at, std::string_view key, const Schema& schema) {
    const std::span<const std::string_view> keys(&schema.patch_key, schema.patch_key.empty() ? 0 : 1);
    const ListItems stored(at.stored, keys);
    const ListItems base(at.base, keys);
    const ListItems given(at.given, keys);
    if (stored.lacks_keys()) return result.copy(at.given, key);
    size_t next = 0;
    const auto copy_others_before = [&](size_t end) {
      for (; next < end; ++next) {
        const ListItems::Item& item = stored.all()[next];
        if (!given.contains(item) && !base.contains(item)) result.copy(item.value, {});
      }
    };
    // A patch cannot add a second item with one key, and writes it over the first.
    Map<std::string_view, Value> overlays;
    const auto is_overlay = [&](const ListItems::Item& item) {
      return item.is_repeat && !stored.contains(item);
    };
    for (const ListItems::Item& item : given.all()) {
      if (is_overlay(item)) overlays[item.key] = item.value;
    }
    result.open(Value::Kind::List, result.store(key), at.given.line());
    for (const ListItems::Item& item : given.all()) {
      if (is_overlay(item)) continue;
      copy_others_before(stored.place_of(item).value_or(0));
      const Value* overlay = item.is_repeat ? nullptr : lookup(overlays, std::string_view(item.key));
      const Document overlaid =
          overlay != nullptr ? three_way_merge(item.value, {}, *overlay, schema.items) : Document();
      const Value value = overlay != nullptr ? overlaid.root() : item.value;
      if (value.is_map() && stored[item].is_map()) {
        merge_map({stored[item], base[item], value}, {}, schema.items, schema.patch_retains_keys);
      } else {
        result.copy(value, {});
      }
    }
    copy_others_before(stored.all().size());
    result.close();
  }
};

}  // namespace

Document three_way_merge(Value stored, Value base, Value given, const Schema* schema) {
  ThreeWayMerge merge;
  merge.merge({stored, base, given}, {}, schema);
  return std::move(merge.result);
}

}  // namespace berth::simulation
