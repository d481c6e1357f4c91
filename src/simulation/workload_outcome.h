// Where a workload stands once things have settled.
#pragma once

#include <map>

#include "simulation/controllers/rollout.h"

namespace berth::simulation {

// The counts are of the applied revision's pods. They fall short of `replicas` where a controller holds pods
// back.
struct WorkloadOutcome {
  enum class Verdict : uint8_t { Passes, NotJudged, Stuck, Pending, Rejected };

  Verdict verdict = Verdict::Passes;
  Effect change = Effect::Created;
  int32_t replicas = 0;
  int32_t scheduled = 0;
  int32_t pending = 0;
  int32_t already_pending = 0;  // among the pending: the apply leaves them as they were
  int32_t rejected = 0;
  int32_t unjudged = 0;  // admitted, but berth cannot say where they go
  int32_t old_pods = 0;
  std::map<Symbol, int32_t> nodes;
  PodPtr pending_pod;
  std::string pending_message;
  std::vector<std::string> pool_reasons;  // why no pool takes that pod
  std::string unknown_type;  // why some are unjudged, if only a type that berth does not know could hold them
  std::optional<Refusal> refusal;
  std::optional<Refusal> claim_refusal;   // for which a Pending pod waits
  std::optional<Refusal> device_refusal;  // the same, of a ResourceClaim
  std::string obstacle;
  std::vector<PodPtr> awaited;  // the pods that are that obstacle
  // Of the pods for which a node was found, one for each cause and culprit. Those that keep their node count
  // as scheduled.
  std::vector<StartFailure> start_failures;
  bool starts_by_chance = false;
  // How many pods its gang has beyond its minimum, where that was asked.
  int32_t spare_members = INT32_MAX;
  std::vector<Victim> victims;
  std::vector<LostPod> lost_victims;

  bool fails() const { return verdict > Verdict::NotJudged; }
};

WorkloadOutcome outcome_of(const Progress& progress);
// For the pod sets of one custom resource. The sum has the worst verdict, and the first of each message.
void add_outcome(WorkloadOutcome& sum, const WorkloadOutcome& set);

}  // namespace berth::simulation
