#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

Path rolling_path(Kind kind) {
  const StrategyFields& fields = workload_info(kind).strategy;
  return Path{"spec"} / fields.field / fields.parameters;
}

void add_surge_parameters(FixParameters& parameters, const WorkloadResource& workload, int32_t replicas) {
  const Path path = rolling_path(workload.kind);
  if (controller_type(workload.kind) == ControllerType::DaemonSet) {
    if (workload.strategy.max_surge.value == 0) return;
    return parameters.push_back(switch_parameter("set maxSurge to 0 and maxUnavailable to 1",
                                                 {{path / "maxSurge", "0"}, {path / "maxUnavailable", "1"}}));
  }
  parameters.push_back(
      {.origin = static_cast<double>(workload.strategy.max_unavailable.rounded_down(replicas)),
       .probes = {replicas},
       .edits = [=](int64_t to) { return std::vector<Edit>{{path / "maxUnavailable", std::to_string(to)}}; },
       .sentence = [](int64_t to) { return fmt::format("raise maxUnavailable to {}", to); }});
}

FixParameter replicas_parameter(Kind kind, int32_t replicas) {
  const PodSet& pods = workload_info(kind).pods;
  const std::string_view field = pods.count;
  Path path;
  for (const std::string_view key : split(pods.spec, '.')) path = path / key;
  path = path / field;
  return {.origin = static_cast<double>(replicas),
          .probes = {replicas - 1, (replicas + 1) / 2, 1},
          .starts = {1, 1, 1, 1},
          .edits = [=](int64_t to) { return std::vector<Edit>{{path, std::to_string(to)}}; },
          .sentence = [=](int64_t to) { return fmt::format("lower {} to {}", field, to); }};
}

}  // namespace

FixParameters rollout_parameters(const WorkloadResource& workload, const ApplyFailure& failure) {
  FixParameters parameters;
  const bool surges = workload.strategy.type == UpdateStrategy::Type::RollingUpdate &&
                      controller_type(workload.kind) != ControllerType::StatefulSet;
  if (surges && failure.has_old_pods) add_surge_parameters(parameters, workload, failure.replicas);
  if (controller_type(workload.kind) != ControllerType::DaemonSet && failure.replicas > 1)
    parameters.push_back(replicas_parameter(workload.kind, failure.replicas));
  return parameters;
}

}  // namespace berth::analysis
