// Kubernetes' functions of lists, and cel-go's of version 3.
#include <fmt/core.h>

#include <numeric>

#include "cel/library/overload.h"

namespace berth::cel {
namespace {

constexpr uint64_t kNewListCost = 11;  // the call, and the list

// Kubernetes' cost of going through a value.
uint64_t traversal_cost(const Val& value, Meter& meter) {
  meter.work(kStepsPerVisit);
  if (value.type() == Type::String || value.type() == Type::Bytes) return value.text().size() / 10;
  if ((value.type() != Type::List && value.type() != Type::Map) || value.form() == Val::Form::Lazy) return 1;
  const Val whole = built(value, meter);
  uint64_t cost = 0;
  for (const Val& item : items_of(whole)) cost += traversal_cost(item, meter);
  for (const auto& [key, member] : entries_of(whole))
    cost += traversal_cost(key, meter) + traversal_cost(member, meter);
  return cost;
}

std::span<const Val> traversed_items(Call& call) {
  call.costs(traversal_cost(call[0], call.meter()));
  return items_of(call[0]);
}

// cel-go's cost of comparing each item with each.
uint64_t pairwise_cost(std::span<const Val> items) {
  const uint64_t pairs = items.size() * items.size();
  const bool is_text = !items.empty() && (items[0].type() == Type::String || items[0].type() == Type::Bytes);
  return kNewListCost + 2 * pairs + (is_text ? pairs / 10 : 0);
}

Val is_sorted(Call& call) {
  const std::span<const Val> items = traversed_items(call);
  for (size_t i = 0; i < items.size(); ++i) {
    if (!is_ordered(items[i])) return i == 0 ? call.mismatch() : no_such_overload();
    if (i > 0 && order(items[i - 1], items[i], call.meter()) == std::partial_ordering::greater)
      return Val::of_bool(false);
  }
  return Val::of_bool(true);
}

Val sum(Call& call) {
  const std::span<const Val> items = traversed_items(call);
  if (items.empty()) return Val::of_int(0);
  if (!is_number(items[0]) && items[0].type() != Type::Duration) return call.mismatch();
  Val total = items[0];
  for (size_t i = 1; i < items.size() && !total.is_error(); ++i) total = add_scalars(total, items[i]);
  return total;
}

Val extreme(Call& call) {
  const std::span<const Val> items = traversed_items(call);
  if (items.empty()) return Val::error(fmt::format("{} called on empty list", call.name()));
  const auto worse = call.name() == "min" ? std::partial_ordering::greater : std::partial_ordering::less;
  const Val* best = items.data();
  for (const Val& item : items) {
    if (!is_ordered(item)) return &item == items.data() ? call.mismatch() : no_such_overload();
    if (order(*best, item, call.meter()) == worse) best = &item;
  }
  return *best;
}

template <bool kIsLast>
Val index_in_list(Call& call) {
  const std::span<const Val> items = traversed_items(call);
  for (int64_t i = 0; i < std::ssize(items); ++i) {
    const int64_t at = kIsLast ? std::ssize(items) - 1 - i : i;
    if (equal(items[at], call[1], call.meter()).value_or(false)) return Val::of_int(at);
  }
  return Val::of_int(-1);
}

void pay_for_list(Call& call, uint64_t size) {
  call.costs(kNewListCost + size);
  call.meter().work(sizeof(Container) + size * sizeof(Val));
}

Val slice(Call& call) {
  const std::span<const Val> items = items_of(call[0]);
  const int64_t start = call[1].integer();
  const int64_t end = call[2].integer();
  const auto refuse = [&](std::string_view cause) {
    return Val::error(fmt::format("cannot slice({}, {}), {}", start, end, cause));
  };
  if (start < 0 || end < 0) return refuse("negative indexes not supported");
  if (start > end) return refuse("start index must be less than or equal to end index");
  if (end > std::ssize(items)) return refuse(fmt::format("list is length {}", items.size()));
  pay_for_list(call, end - start);
  return Val::of_list({items.begin() + start, items.begin() + end});
}

void flatten_into(std::vector<Val>& flat, const Val& list, int64_t depth, Meter& meter) {
  for (const Val& item : items_of(list)) {
    meter.work(sizeof(Val));
    if (depth > 0 && item.type() == Type::List) {
      flatten_into(flat, built(item, meter), depth - 1, meter);
    } else {
      flat.push_back(item);
    }
  }
}

Val flatten(Call& call) {
  const int64_t depth = call.size() == 2 ? call[1].integer() : 1;
  if (depth < 0) return Val::error("level must be non-negative");
  call.costs(kNewListCost + items_of(call[0]).size() * std::min<uint64_t>(depth, uint64_t{1} << 32));
  std::vector<Val> flat;
  flatten_into(flat, call[0], depth, call.meter());
  return Val::of_list(std::move(flat));
}

Val distinct(Call& call) {
  call.costs(pairwise_cost(items_of(call[0])));
  std::vector<Val> kept;
  for (const Val& item : items_of(call[0])) {
    if (!contains(kept, item, call.meter())) kept.push_back(item);
  }
  return Val::of_list(std::move(kept));
}

Val reverse_list(Call& call) {
  const std::span<const Val> items = items_of(call[0]);
  pay_for_list(call, items.size());
  return Val::of_list({items.rbegin(), items.rend()});
}

Val sort_list(Call& call) {
  call.costs(0);
  return sort_by_keys(items_of(call[0]), items_of(call[0]), call.meter());
}

Val range(Call& call) {
  const int64_t size = std::max<int64_t>(call[0].integer(), 0);
  pay_for_list(call, size);
  std::vector<Val> items;
  items.reserve(size);
  for (int64_t i = 0; i < size; ++i) items.push_back(Val::of_int(i));
  return Val::of_list(std::move(items));
}

}  // namespace

Val sort_by_keys(std::span<const Val> items, std::span<const Val> keys, Meter& meter) {
  meter.charge(pairwise_cost(keys));
  for (const Val& key : keys) {
    if (!is_ordered(keys[0])) return Val::error("list elements must be comparable");
    if (key.type() != keys[0].type()) return Val::error("list elements must have the same type");
    if (order(key, key, meter) == std::partial_ordering::unordered)
      return Val::unknown("the place of NaN in a sort");
  }
  std::vector<size_t> positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, [&](size_t a, size_t b) {
    return order(keys[a], keys[b], meter) == std::partial_ordering::less;
  });
  std::vector<Val> sorted;
  sorted.reserve(positions.size());
  for (const size_t position : positions) sorted.push_back(items[position]);
  return Val::of_list(std::move(sorted));
}

Overloads list_functions() {
  using enum Val::Type;
  return {
      {"isSorted", kMember, {List}, is_sorted},
      {"sum", kMember, {List}, sum},
      {"min", kMember, {List}, extreme},
      {"max", kMember, {List}, extreme},
      {"indexOf", kMember, {List, Any}, index_in_list<false>},
      {"lastIndexOf", kMember, {List, Any}, index_in_list<true>},
      {"slice", kMember, {List, Int, Int}, slice},
      {"flatten", kMember, {List}, flatten},
      {"flatten", kMember, {List, Int}, flatten},
      {"distinct", kMember, {List}, distinct},
      {"reverse", kMember, {List}, reverse_list},
      {"sort", kMember, {List}, sort_list},
      {"lists.range", kGlobal, {Int}, range},
  };
}

}  // namespace berth::cel
