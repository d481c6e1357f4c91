// Proves, without placing it, that a pod would find another node. If each filter judges its nodes one by one,
// another pod that is placed takes at most one node from it; so it is safe while it fits more nodes than
// that.
#pragma once

#include "analysis/capacity/node_filling.h"
#include "api/core/pod_signature.h"
#include "simulation/apply_simulation.h"

namespace berth::analysis {

// The cluster must be the same at each call.
class EasyPods {
 public:
  explicit EasyPods(const Setup& setup);

  // Whether a copy of the pod still fits once that many nodes are lost or given another pod.
  bool fits_despite(const PodPtr& pod, int64_t nodes);

 private:
  int choice_of(const PodPtr& pod);

  const Cluster& cluster_;
  Schedulers filters_only_;
  Map<Symbol, NodeByNodeTest> tests_;  // by scheduler
  Map<PodSignature, int> choices_;
};

}  // namespace berth::analysis
