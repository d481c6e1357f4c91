// The objects that make pods, in one form.
#pragma once

#include "api/groups.h"
#include "api/pod_template.h"

namespace berth {

// How old pods give way to new ones, with the kind's defaults.
struct UpdateStrategy {
  // OnDelete also stands for the kinds that never replace a running pod.
  enum class Type : uint8_t { RollingUpdate, Recreate, OnDelete, Custom };

  Type type = Type::OnDelete;
  IntOrPercent max_surge;
  IntOrPercent max_unavailable;
  int32_t partition = 0;
};

struct JobTerms {
  enum class Concurrency : uint8_t { Allow, Forbid, Replace };

  std::optional<int32_t> completions;
  int32_t succeeded = 0;
  int32_t failed = 0;
  // Nothing if a podFailurePolicy, or a limit for each index, decides instead.
  std::optional<int32_t> backoff_limit;
  bool finished = false;
  bool indexed = false;
  bool manual_selector = false;
  bool has_deadline = false;  // the Job's own, which its pods do not get
  Concurrency concurrency = Concurrency::Allow;
};

// A Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet, Job, CronJob or DeploymentConfig.
struct Workload : PodGroup {
  std::optional<int32_t> replicas;  // as written; a Job's parallelism
  PodTemplate pod;
  UpdateStrategy strategy;
  bool paused = false;  // or suspended

  // StatefulSet.
  std::vector<PersistentVolumeClaim> claim_templates;
  Symbol service_name;
  bool ordered = false;  // each pod waits for the one before it
  int32_t first_ordinal = 0;
  Symbol update_revision;

  // Job and CronJob.
  JobTerms job;

  // DeploymentConfig.
  int64_t latest_version = 0;
  ResourceRequirements deployer_resources;
};

using WorkloadPtr = std::shared_ptr<const Workload>;

// Whether its objects are decoded to a Workload.
bool is_workload(Kind kind);
// The keys that lead from an object to its pod template. A Pod is its own.
std::span<const std::string_view> template_path(Kind kind);

void describe(Fields& f, Workload& workload);

}  // namespace berth
