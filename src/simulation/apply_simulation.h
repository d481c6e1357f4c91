// One run of a whole apply: each object in order, each workload's rollout to its end. For the cluster's
// thread.
#pragma once

#include "simulation/controllers/rollout.h"
#include "simulation/intervention.h"
#include "simulation/meter.h"
#include "simulation/schedulers.h"

namespace berth::simulation {

struct Setup {
  ClusterSnapshot& snapshot;
  std::span<const Profile> profiles;
  uint64_t seed = 0;
  Backlog backlog = Backlog::Competes;
  Meter meter = ignore_progress;
  std::vector<Intervention> interventions;
};

// While it lives, the cluster is as the apply leaves it. Afterwards the cluster is as it was.
class ApplySimulation {
 public:
  ApplySimulation(const Setup& setup, std::span<const Manifest> manifests)
      : ApplySimulation(setup, manifests, setup.snapshot.waiting()) {}
  // Goes on from where another, which must outlive it, has left the cluster. Of that one's workloads, only
  // the pods that wait are tried again.
  ApplySimulation(const Setup& setup, std::span<const Manifest> manifests, const ApplySimulation& earlier)
      : ApplySimulation(setup, manifests, earlier.api_server_.waiting()) {}

  // Both go by the manifest's index. The first is for those that make pods, and the second for the others.
  const Progress& progress(size_t index) const { return steps_[index].rollout->progress(); }
  const std::optional<Refusal>& refusal(size_t index) const { return steps_[index].refusal; }

  // Of the controllers whose pods were preempted.
  const std::vector<NotJudged>& not_judged() const { return api_server_.not_judged(); }

  Schedulers& schedulers() { return schedulers_; }
  // About how many pods it handled: a measure of time that is the same in every run.
  int64_t work() const { return work_; }

 private:
  struct Step {
    std::unique_ptr<Rollout> rollout;
    std::optional<Refusal> refusal;
  };

  ApplySimulation(const Setup& setup, std::span<const Manifest> manifests,
                  const std::vector<PodPtr>& waiting);
  Step apply(const Manifest& manifest);
  // Returns whether anything changed.
  bool settle(Rollout& rollout);

  Cluster::Transaction transaction_;
  Backlog backlog_;
  SimulatedApiServer api_server_;
  Schedulers schedulers_;
  std::vector<Step> steps_;
  int64_t work_ = 0;
};

}  // namespace berth::simulation
