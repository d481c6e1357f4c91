// The kinds that make pods, as data: where a kind keeps its pod set, and how it rolls. Other code asks what
// type of controller a kind has, never which kind it is.
#pragma once

#include <vector>

#include "api/int_or_percent.h"
#include "api/kind.h"
#include "base/document.h"

namespace berth::api {

// The ways in which Kubernetes' controllers make and replace pods.
enum class ControllerType : uint8_t {
  None,
  ReplicaSet,
  Deployment,
  DeploymentConfig,
  StatefulSet,
  DaemonSet,
  Job,
  CronJob,
};

// How old pods give way to new ones, with the kind's defaults.
struct UpdateStrategy {
  // OnDelete also stands for the kinds that never replace a running pod.
  enum class Type : uint8_t { RollingUpdate, Recreate, OnDelete, Custom };

  Type type = Type::OnDelete;
  IntOrPercent max_surge;
  IntOrPercent max_unavailable;
  int32_t partition = 0;
};

// A template, and how many pods are made from it.
struct PodSet {
  std::string_view spec = "spec";  // the keys that lead to the next two, with dots between
  std::string_view pod_template = "template";
  std::string_view count = "replicas";  // empty if the controller works that out
  int32_t default_count = 1;
};

// How a kind spells its UpdateStrategy.
struct StrategyFields {
  std::string_view field;  // of the spec; empty if the kind never replaces a running pod
  std::string_view parameters = "rollingUpdate";
  // The first is the default, and is a rolling update.
  std::vector<std::string_view> type_names;
  UpdateStrategy::Type second_type = UpdateStrategy::Type::Recreate;
  IntOrPercent max_surge;
  IntOrPercent max_unavailable;
  UpdateStrategy::Type third_type = UpdateStrategy::Type::Custom;
};

struct WorkloadKind {
  Kind kind;
  ControllerType controller;
  std::string_view short_name;  // kubectl's
  PodSet pods;
  std::optional<Kind> makes;  // the kind through which it owns its pods
  StrategyFields strategy;
  bool selects_by_labels = false;  // its selector is a plain map
};

std::span<const WorkloadKind> workload_kinds();
// The kind must be one of them.
const WorkloadKind& workload_info(Kind kind);
bool is_workload(Kind kind);

// None for a kind that is no workload. An owner's kind goes by its name, whatever its group.
ControllerType controller_type(std::optional<Kind> kind);
ControllerType controller_type(std::string_view owner_kind);

// The keys that lead from an object to its pod template. A Pod is its own.
std::vector<std::string_view> template_path(Kind kind);
Value template_in(Value object, Kind kind);

}  // namespace berth::api
