// The objects that make pods, in one form.
#pragma once

#include "api/core/groups.h"
#include "api/workloads/pod_template.h"
#include "api/workloads/workload_kinds.h"

namespace berth::api {

// A rule of a Job's podFailurePolicy. It is on exit codes if it has any, and else on conditions.
struct PodFailureRule {
  enum class Action : uint8_t { Ignore, Count, FailIndex, FailJob };  // the mildest first

  Action action = Action::Count;
  bool on_disruption = false;  // one of its conditions is DisruptionTarget
  bool on_other_conditions = false;
  std::vector<int32_t> exit_codes;
  bool excludes_exit_codes = false;  // the operator is NotIn
};

struct JobTerms {
  enum class Concurrency : uint8_t { Allow, Forbid, Replace };

  std::optional<int32_t> completions;
  int32_t succeeded = 0;
  int32_t failed = 0;
  int32_t backoff_limit = 0;
  std::optional<int32_t> backoff_limit_per_index;
  std::optional<std::vector<PodFailureRule>> failure_rules;  // empty in a snapshot that did not keep them
  bool finished = false;                                     // or about to be: it makes no more pods
  bool indexed = false;
  bool manual_selector = false;
  bool has_deadline = false;  // the Job's own, which its pods do not get
  Concurrency concurrency = Concurrency::Allow;
};

struct WorkloadCondition {
  Symbol reason;
  std::string message;
};

// What a workload's controller last wrote of it. A manifest has none of this.
struct WorkloadStatus {
  int64_t observed_generation = 0;
  // replicas; a DaemonSet's currentNumberScheduled; a Job's active.
  std::optional<int32_t> pods;
  int32_t updated_pods = 0;
  std::optional<int32_t> desired_pods;                // of a DaemonSet
  std::optional<WorkloadCondition> replica_failure;   // ReplicaFailure, if it is true
  std::optional<WorkloadCondition> progress_failure;  // Progressing, if it is false
};

struct OperatedSet;

// An object of one of the workload_kinds().
struct WorkloadResource : SelectingObject {
  std::optional<int32_t> replicas;  // as written; a Job's parallelism
  PodTemplate pod;
  UpdateStrategy strategy;
  bool paused = false;  // or suspended
  int32_t min_ready_seconds = 0;
  WorkloadStatus status;

  // StatefulSet.
  std::vector<PersistentVolumeClaim> claim_templates;
  Symbol service_name;
  bool ordered = false;  // each pod waits for the one before it
  int32_t first_ordinal = 0;
  bool scaling_deletes_claims = false;  // by its persistentVolumeClaimRetentionPolicy
  Symbol update_revision;

  // Job and CronJob.
  JobTerms job;

  // DeploymentConfig.
  int64_t latest_version = 0;
  ResourceRequirements deployer_resources;

  // The PodGroup that its controller makes for its pods, or null.
  PodGroupPtr implied_group;

  // Null unless it stands for a pod set of a custom resource.
  std::shared_ptr<const OperatedSet> operated;
};

using WorkloadPtr = std::shared_ptr<const WorkloadResource>;

void describe(Fields& f, WorkloadResource& workload);

}  // namespace berth::api
