#include "api/workloads/workload_kinds.h"

#include <algorithm>
#include <cassert>

#include "base/text.h"

namespace berth::api {

std::span<const WorkloadKind> workload_kinds() {
  using enum UpdateStrategy::Type;
  constexpr IntOrPercent kQuarter{25, true};
  static const StrategyFields in_place{
      "updateStrategy", "rollingUpdate", {"RollingUpdate", "OnDelete"}, OnDelete, {0}, {1}};
  static const std::vector<WorkloadKind> kinds = {
      {.kind = Kind::Deployment,
       .controller = ControllerType::Deployment,
       .short_name = "deploy",
       .makes = Kind::ReplicaSet,
       .strategy =
           {"strategy", "rollingUpdate", {"RollingUpdate", "Recreate"}, Recreate, kQuarter, kQuarter}},
      {.kind = Kind::DeploymentConfig,
       .controller = ControllerType::DeploymentConfig,
       .short_name = "dc",
       .pods = {.default_count = 0},
       .makes = Kind::ReplicationController,
       .strategy =
           {"strategy", "rollingParams", {"Rolling", "Recreate", "Custom"}, Recreate, kQuarter, kQuarter},
       .selects_by_labels = true},
      {.kind = Kind::StatefulSet,
       .controller = ControllerType::StatefulSet,
       .short_name = "sts",
       .strategy = {"updateStrategy",
                    "rollingUpdate",
                    {"RollingUpdate", "OnDelete", "Recreate"},
                    OnDelete,
                    {0},
                    {1},
                    Recreate}},
      {.kind = Kind::DaemonSet,
       .controller = ControllerType::DaemonSet,
       .short_name = "ds",
       .pods = {.count = ""},
       .strategy = in_place},
      {.kind = Kind::ReplicationController,
       .controller = ControllerType::ReplicaSet,
       .short_name = "rc",
       .selects_by_labels = true},
      {.kind = Kind::ReplicaSet, .controller = ControllerType::ReplicaSet, .short_name = "rs"},
      {.kind = Kind::Job, .controller = ControllerType::Job, .pods = {.count = "parallelism"}},
      {.kind = Kind::CronJob,
       .controller = ControllerType::CronJob,
       .short_name = "cj",
       .pods = {.spec = "spec.jobTemplate.spec", .count = "parallelism"},
       .makes = Kind::Job},
  };
  return kinds;
}

const WorkloadKind& workload_info(Kind kind) {
  assert(is_workload(kind));
  return *std::ranges::find(workload_kinds(), kind, &WorkloadKind::kind);
}

bool is_workload(Kind kind) { return controller_type(kind) != ControllerType::None; }

ControllerType controller_type(std::optional<Kind> kind) {
  const std::span<const WorkloadKind> kinds = workload_kinds();
  const auto found = kind ? std::ranges::find(kinds, *kind, &WorkloadKind::kind) : kinds.end();
  return found != kinds.end() ? found->controller : ControllerType::None;
}

ControllerType controller_type(std::string_view owner_kind) {
  for (const WorkloadKind& each : workload_kinds()) {
    if (info(each.kind).name == owner_kind) return each.controller;
  }
  return ControllerType::None;
}

std::vector<std::string_view> template_path(Kind kind) {
  if (kind == Kind::Pod) return {};
  const PodSet& pods = workload_info(kind).pods;
  std::vector<std::string_view> path = split(pods.spec, '.');
  path.push_back(pods.pod_template);
  return path;
}

Value template_in(Value object, Kind kind) {
  for (const std::string_view key : template_path(kind)) object = object[key];
  return object;
}

}  // namespace berth::api
