// The gangs' side of explain. For the cluster's thread.
#pragma once

#include "analysis/explain/explain.h"

namespace berth::analysis {

class GangExplainer {
 public:
  GangExplainer(ClusterSnapshot& snapshot, Schedulers& schedulers);

  // For a pod that is not placed alone. With no members given, its fellows are the cluster's waiting pods.
  // explain_alone judges it by itself, in the cluster as it then is.
  ExplainedPod explain(const PodPtr& pod, std::span<const PodPtr> members,
                       FunctionRef<ExplainedPod(const PodPtr&)> explain_alone);
  // For any other pod. A hold is part of its verdict only if a scheduler has refused it.
  ExplainedPod explain_beside_hold(const PodPtr& pod, FunctionRef<ExplainedPod(const PodPtr&)> explain_alone);

 private:
  // The scheduler keeps its hold in memory. This is the one that it would take now, or null.
  const GangHoldPtr& likely_hold();
  GangHoldPtr plan_hold(const GangKey& gang, std::span<const PodPtr> members);
  std::shared_ptr<const ExplainedGang> decide(const GangKey& gang, std::span<const PodPtr> members);

  Cluster& cluster_;
  Schedulers& schedulers_;
  std::map<GangKey, std::vector<PodPtr>> waiting_;
  Map<GangKey, std::shared_ptr<const ExplainedGang>> decided_;
  std::optional<GangHoldPtr> hold_;
};

}  // namespace berth::analysis
