#include "api/policy/limit_range.h"

#include "api/decode/fields.h"

namespace berth::api {

static void describe(Fields& f, LimitRangeItem& item) {
  f("type", item.type);
  f("min", item.min);
  f("max", item.max);
  f("default", item.default_limits);
  f("defaultRequest", item.default_requests);
  f("maxLimitRequestRatio", item.max_ratio);
  if (item.type != "Container") return;
  fill_in(item.default_limits, item.max);
  fill_in(item.default_requests, item.default_limits);
  fill_in(item.default_requests, item.min);
}

void describe(Fields& f, LimitRange& range) {
  f.in("spec", 0, [&](Fields& spec) { spec("limits", range.items); });
}

}  // namespace berth::api
