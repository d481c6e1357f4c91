// If this is applied, will every pod be admitted and placed? For the cluster's thread.
#pragma once

#include "analysis/fixes/fixes.h"
#include "load/applied.h"
#include "simulation/apply_simulation.h"
#include "simulation/workload_outcome.h"

namespace berth::analysis {

struct CheckedPodSet {
  std::string name;
  int32_t replicas = 0;
  int32_t scheduled = 0;
  int32_t pending = 0;
  int32_t rejected = 0;
};

struct CheckedGang {
  Symbol name;
  int32_t minimum = 0;
  bool is_inferred = false;  // its controller is taken to make the PodGroup
};

struct CheckedWorkload : WorkloadOutcome {
  ObjectPtr object;  // a workload or a Pod
  Source source;
  // For a Pending pod: the nearest misses, and where its amounts came from.
  std::vector<std::string> details;
  std::vector<Fix> fixes;
  bool fixes_searched = false;
  // What the cluster says of it, if it is stalled there before the apply.
  std::string reported;
  bool stays_stalled = false;
  // For a custom resource, whose counts are the sums of these.
  std::vector<CheckedPodSet> pod_sets;
  std::vector<std::string> leaves_out;
  std::optional<CheckedGang> gang;
  std::vector<AddedNode> new_nodes;  // that its pods are on
};

// One that makes no pods.
struct RefusedObject {
  ObjectPtr object;
  Source source;
  Refusal refusal;
};

struct Checked {
  ApplyTool tool = ApplyTool::Kubectl;
  std::vector<std::string> deleted;        // the subjects of what the release drops
  std::vector<CheckedWorkload> workloads;  // in the order of the apply
  std::vector<RefusedObject> refused;
  std::vector<NotJudged> not_judged;
  std::vector<Warning> warnings;
  int64_t other_objects = 0;
  RenderedFrom rendered_from;
  std::map<std::string, Source> unused_trust;  // the entries of the settings that match nothing, by subject
  std::vector<AddedNode> new_nodes;            // that pools add for the apply
};

// The manifests must have their documents. The cluster ends as it began.
Checked check(const Setup& setup, const Applied& applied, Fixes fixes = Fixes::Search);

// What fails a check besides a workload that does.
struct Strictness {
  bool not_judged = false;
  bool preemption = false;
  bool warnings = false;
  bool scale_up = false;

  bool fails(const CheckedWorkload& workload) const {
    return workload.fails() || (preemption && !workload.victims.empty()) ||
           (scale_up && !workload.new_nodes.empty());
  }
  bool fails(const Checked& checked) const;
};

}  // namespace berth::analysis
