#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

Path rolling_path(Kind kind) {
  const StrategyFields& fields = workload_info(kind).strategy;
  return Path{"spec"} / fields.field / fields.parameters;
}

void add_surge_parameters(FixParameters& parameters, const WorkloadResource& workload,
                          const ApplyFailure& failure) {
  const Path path = rolling_path(workload.kind);
  const int32_t replicas = failure.replicas;
  const bool is_daemon_set = controller_type(workload.kind) == ControllerType::DaemonSet;
  if (is_daemon_set && workload.strategy.max_surge.value != 0) {
    return parameters.push_back(switch_parameter("set maxSurge to 0 and maxUnavailable to 1",
                                                 {{path / "maxSurge", "0"}, {path / "maxUnavailable", "1"}}));
  }
  // A DaemonSet's new pod takes the old one's room, so only dead nodes make it need more.
  if (is_daemon_set && failure.dead_nodes == 0) return;
  const IntOrPercent& written = workload.strategy.max_unavailable;
  parameters.push_back(
      {.origin =
           static_cast<double>(is_daemon_set ? written.rounded_up(replicas) : written.rounded_down(replicas)),
       .probes = {int64_t{replicas} + failure.dead_nodes},
       .edits = [=](int64_t to) { return std::vector<Edit>{{path / "maxUnavailable", std::to_string(to)}}; },
       .sentence = [](int64_t to) { return fmt::format("raise maxUnavailable to {}", to); }});
}

FixParameter replicas_parameter(Kind kind, int32_t replicas, int32_t spare_members, bool may_want_more) {
  const PodSet& pods = workload_info(kind).pods;
  const std::string_view field = pods.count;
  Path path;
  for (const std::string_view key : split(pods.spec, '.')) path = path / key;
  path = path / field;
  std::vector<int64_t> probes = {std::max(replicas - 1, 1), (replicas + 1) / 2, 1};
  // The count at which its gang has just its minimum.
  const int64_t least = std::max<int64_t>(int64_t{replicas} - spare_members, 1);
  if (least > 1 && least <= kMostReplicas) probes.push_back(least);
  if (may_want_more) probes.insert(probes.end(), {int64_t{replicas} + 1, int64_t{replicas} + 2});
  return {.origin = static_cast<double>(replicas),
          .probes = std::move(probes),
          .starts = {1, 1, 1, 1},
          .edits = [=](int64_t to) { return std::vector<Edit>{{path, std::to_string(to)}}; },
          .sentence =
              [=](int64_t to) {
                return fmt::format("{} {} to {}", to < replicas ? "lower" : "raise", field, to);
              }};
}

}  // namespace

FixParameters rollout_parameters(const WorkloadResource& workload, const ApplyFailure& failure) {
  FixParameters parameters;
  const bool surges = workload.strategy.type == UpdateStrategy::Type::RollingUpdate &&
                      controller_type(workload.kind) != ControllerType::StatefulSet;
  if (surges && failure.has_old_pods) add_surge_parameters(parameters, workload, failure);
  const bool is_of_policy = failure.refusal && failure.refusal->cause == Refusal::Cause::Policy;
  if (controller_type(workload.kind) != ControllerType::DaemonSet &&
      (failure.replicas > 1 || failure.spare_members < 0 || is_of_policy))
    parameters.push_back(
        replicas_parameter(workload.kind, failure.replicas, failure.spare_members, is_of_policy));
  return parameters;
}

}  // namespace berth::analysis
