// Lists taken as sets.
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

void pay_for_pairs(Call& call, uint64_t passes) {
  call.costs(1 + passes * items_of(call[0]).size() * items_of(call[1]).size());
}

bool includes(const Val& list, const Val& subset, Meter& meter) {
  return std::ranges::all_of(items_of(subset),
                             [&](const Val& item) { return contains(items_of(list), item, meter); });
}

Val set_contains(Call& call) {
  pay_for_pairs(call, 1);
  return Val::of_bool(includes(call[0], call[1], call.meter()));
}

Val sets_equivalent(Call& call) {
  pay_for_pairs(call, 2);
  return Val::of_bool(includes(call[0], call[1], call.meter()) && includes(call[1], call[0], call.meter()));
}

Val sets_intersect(Call& call) {
  pay_for_pairs(call, 1);
  return Val::of_bool(!items_of(call[1]).empty() &&
                      std::ranges::any_of(items_of(call[0]), [&](const Val& item) {
                        return contains(items_of(call[1]), item, call.meter());
                      }));
}

}  // namespace

Overloads set_functions() {
  using enum Val::Type;
  return {
      {"sets.contains", kGlobal, {List, List}, set_contains},
      {"sets.equivalent", kGlobal, {List, List}, sets_equivalent},
      {"sets.intersects", kGlobal, {List, List}, sets_intersect},
  };
}

}  // namespace berth::cel
