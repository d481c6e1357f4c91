// The engine's word on a pod and a few nodes, in whatever state the cluster is in when it is asked. It runs
// the profile that the scheduler is believed to have, with every default filter and the plugin under test
// even if that profile lacks them: what is expected never depends on the plugin being on.
#pragma once

#include "config/plan.h"
#include "engine/engine.h"
#include "verify/mirror.h"
#include "verify/scenario.h"

namespace berth::verify {

// By how much one node's score is above another's.
struct ScoreLead {
  int64_t by_plugin = 0;  // the one under test
  int64_t by_others = 0;
};

class Predictor {
 public:
  Predictor(const Cluster& cluster, const ProfilePlan& believed, const VerifyScenario& scenario);

  // The pod must not be in the cluster.
  std::vector<NodeVerdict> explain(const PodPtr& pod, std::span<const Symbol> nodes);

  // Premises: the pod fits each node; each node turns it down for the cause, and for nothing else.
  Complaint fits(const PodPtr& pod, std::span<const Symbol> nodes);
  Complaint fails_only_for(const PodPtr& pod, std::span<const Symbol> nodes, std::string_view cause);
  // An error if the pod does not fit both.
  Result<ScoreLead> lead(const PodPtr& pod, const Symbol& node, const Symbol& other);

 private:
  const Cluster& cluster_;
  std::string_view plugin_;
  Engine engine_;
};

// How many nodes a scheduler's message turns down with words that start with the cause.
int64_t nodes_refused_for(std::string_view message, std::string_view cause);

}  // namespace berth::verify
