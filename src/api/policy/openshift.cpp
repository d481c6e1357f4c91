#include "api/policy/openshift.h"

#include "api/decode/fields.h"

namespace berth::api {

void describe(Fields& f, OverridePercents& percents) {
  const auto share = [&f](std::string_view name, int64_t& percent) {
    f(name, percent);
    f.require(percent >= 0 && percent <= 100, name, "must be between 0 and 100");
  };
  share("memoryRequestToLimitPercent", percents.memory_request_to_limit);
  share("cpuRequestToLimitPercent", percents.cpu_request_to_limit);
  share("cpuRequestToRequestPercent", percents.cpu_request_to_request);
  f("limitCPUToMemoryPercent", percents.cpu_limit_to_memory);
  f.require(percents.cpu_limit_to_memory >= 0, "limitCPUToMemoryPercent", "must not be negative");
}

void describe(Fields& f, ClusterResourceOverride& settings) {
  f.in("spec", 0, [&](Fields& spec) {
    spec.in("podResourceOverride", 0, [&](Fields& inner) { inner("spec", settings.percents); });
  });
}

void describe(Fields& f, OpenShiftScheduler& scheduler) {
  f.in("spec", 0, [&](Fields& spec) { spec("defaultNodeSelector", scheduler.default_node_selector); });
}

}  // namespace berth::api
