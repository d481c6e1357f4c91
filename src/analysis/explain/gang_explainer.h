// The gangs' side of explain. For the cluster's thread.
#pragma once

#include "analysis/explain/explain.h"

namespace berth::analysis {

class GangExplainer {
 public:
  // Judges a pod by itself, in the cluster as it then is. With no autoscaler, on the present nodes.
  using ExplainAlone = FunctionRef<ExplainedPod(const PodPtr&, Autoscaler*)>;

  // The subjects are those that will be asked about.
  GangExplainer(ClusterSnapshot& snapshot, Schedulers& schedulers, Autoscaler& autoscaler,
                std::span<const PodSubject> subjects);

  // Those of a gang's waiting members that are asked about, by name.
  Map<Symbol, ExplainedPod> explain_members(std::span<const PodPtr> members,
                                            FunctionRef<bool(const PodPtr&)> is_asked,
                                            ExplainAlone explain_alone);
  // For a pod that is not placed alone. Its fellows are the cluster's waiting pods.
  ExplainedPod explain(const PodPtr& pod, ExplainAlone explain_alone);
  // For any other pod. A hold is part of its verdict only if a scheduler has refused it.
  ExplainedPod explain_beside_hold(const PodPtr& pod, ExplainAlone explain_alone);

 private:
  // The scheduler keeps its hold in memory. This is the one that it would take now, or null.
  const GangHoldPtr& likely_hold();
  GangHoldPtr plan_hold(const GangKey& gang, std::span<const PodPtr> members);
  // Both leave the new nodes in the cluster.
  bool grow_for(ExplainedGang& gang, std::span<const PodPtr> members);
  ExplainedGang decide(const GangKey& gang, std::span<const PodPtr> members);

  Cluster& cluster_;
  Schedulers& schedulers_;
  Autoscaler& autoscaler_;
  std::map<GangKey, std::vector<PodPtr>> waiting_;
  std::set<PodPtr> subjects_;
  std::map<PodPtr, ExplainedPod> explained_;  // with a fellow, before their own turn
  std::optional<GangHoldPtr> hold_;
};

}  // namespace berth::analysis
