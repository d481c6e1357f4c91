// The controllers' answer to pods that are taken off their nodes. For the cluster's thread.
#pragma once

#include <set>

#include "analysis/what_if/what_if.h"

namespace berth::analysis {

// A replacement has the name of the pod that it replaces. It is made from its controller's template and goes
// through admission; where the template tells less than the pod does, it is a copy of the pod.
class Replacer {
 public:
  explicit Replacer(SimulatedApiServer& api_server) : api_server_(api_server) {}

  // Deletes the pod, which must be on its node.
  void take_off(const PodPtr& pod, RemovalCause cause);
  // Creates the replacements that can be created now, and returns them.
  Replicas create();

  // Those that were refused or held back at the last try.
  std::vector<Outcome> missing() const;
  const std::vector<LostPod>& lost_pods() const { return lost_pods_; }
  const std::vector<NotJudged>& not_judged() const { return not_judged_; }

 private:
  struct Vacancy {
    RemovedPod removed;
    WorkloadPtr controller;  // null if the cluster lacks it
    Outcome outcome;         // with the pod that has gone
  };

  // The pod for which a StatefulSet waits before it makes this one, or nothing.
  Symbol awaited(const Vacancy& vacancy);
  Symbol first_unavailable(const WorkloadResource& set);
  std::optional<NewPod> from_template(const Vacancy& vacancy);
  tl::expected<ReplicaPtr, Refusal> fill(const Vacancy& vacancy);

  SimulatedApiServer& api_server_;
  std::vector<Vacancy> vacancies_;
  std::set<ObjectKey> vacant_;
  Map<ObjectKey, Symbol> first_unavailable_;  // by StatefulSet, during one create()
  std::vector<LostPod> lost_pods_;
  std::vector<NotJudged> not_judged_;
};

}  // namespace berth::analysis
