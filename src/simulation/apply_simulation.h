// One run of a whole apply: each object in order, each workload's rollout to its end. For the cluster's
// thread.
#pragma once

#include "simulation/controllers/rollout.h"
#include "simulation/intervention.h"
#include "simulation/meter.h"
#include "simulation/pools/autoscaler.h"
#include "simulation/schedulers.h"

namespace berth::simulation {

struct Setup {
  ClusterSnapshot& snapshot;
  std::span<const Profile> profiles;
  uint64_t seed = 0;
  Backlog backlog = Backlog::Competes;
  Meter meter = ignore_progress;
  std::vector<Intervention> interventions;
  Symbol unbounded_pool;  // for a fix: it grows as far as the pods need
};

// What policies have taken so far, in the unit of ApplySimulation::work().
inline int64_t policy_work(const Cluster& cluster) {
  constexpr uint64_t kStepsForAPod = 300;
  return static_cast<int64_t>(cluster.work().policy_steps() / kStepsForAPod);
}

// While it lives, the cluster is as the apply leaves it. Afterwards the cluster is as it was.
class ApplySimulation {
 public:
  // Called before each manifest has its turn. It must leave the cluster as it finds it.
  using BeforeTurn = std::function<void(ApplySimulation& so_far, size_t index)>;

  ApplySimulation(const Setup& setup, std::span<const Manifest> manifests,
                  const BeforeTurn& before_turn = {});
  // Goes on from where another, which must outlive it, has left the cluster, with that one's engines. Of its
  // workloads, only these pods that wait are tried again.
  ApplySimulation(const Setup& setup, std::span<const Manifest> manifests, ApplySimulation& earlier,
                  std::span<const PodPtr> waiting);
  ApplySimulation(const Setup& setup, std::span<const Manifest> manifests, ApplySimulation& earlier)
      : ApplySimulation(setup, manifests, earlier, earlier.waiting()) {}

  // These go by the manifest's index. Helm and Argo CD stop at a stage that fails, and never reach what
  // follows.
  bool is_reached(size_t index) const { return index < steps_.size(); }
  // For one that makes pods. A hook's is as it was just before its end, and one that was not reached has
  // none.
  const Progress& progress(size_t index) const;
  // For the others.
  const std::optional<Refusal>& refusal(size_t index) const { return steps_[index].refusal; }
  // The one at which the apply stopped, if there was more to do.
  std::optional<size_t> stopped_at() const { return stopped_at_; }

  // Of the controllers whose pods were preempted.
  const std::vector<NotJudged>& not_judged() const { return api_server_.not_judged(); }

  const auto& policy_warnings() const { return api_server_.policy_warnings(); }
  const Cluster& cluster() const { return api_server_.snapshot().cluster(); }
  std::vector<PodPtr> waiting() const { return api_server_.waiting(); }
  std::vector<PodPtr> waiting(const GangKey& gang) const { return api_server_.waiting(gang); }
  std::vector<PodPtr> waiting_beside(const Manifest& manifest) {
    return api_server_.waiting_beside(manifest);
  }
  Schedulers& schedulers() { return schedulers_; }
  const Autoscaler& autoscaler() const { return autoscaler_; }
  // How many of its first nodes it added for the pods that were Pending already.
  size_t nodes_for_backlog() const { return nodes_for_backlog_; }
  // About how many pods it handled: a measure of time that is the same in every run.
  int64_t work() const {
    return work_ + autoscaler_.work() + policy_work(api_server_.snapshot().cluster()) - policy_work_before_;
  }

 private:
  struct Step {
    std::unique_ptr<Rollout> rollout;
    std::optional<Refusal> refusal;
    std::unique_ptr<const Progress> ended;  // in place of a hook's rollout
  };

  ApplySimulation(const Setup& setup, ApplySimulation* earlier, std::span<const PodPtr> waiting);
  void play(std::span<const Manifest> manifests, const BeforeTurn& before_turn);
  Step apply(const Manifest& manifest, std::span<const Manifest> later);
  // Its pods have run to their end, and free their room.
  Step end_pods(const Rollout& rollout);
  void settle_all();
  bool stops_the_apply(const Manifest& manifest, size_t index);
  // Returns whether anything was deleted. The stage is the last so far, from first on.
  bool end_hooks(std::span<const Manifest> manifests, size_t first);
  // Returns whether anything changed.
  bool settle(Rollout& rollout);

  Cluster::Transaction transaction_;
  Backlog backlog_;
  SimulatedApiServer api_server_;
  std::optional<Schedulers> own_schedulers_;
  Schedulers& schedulers_;
  Schedulers::Trial trial_{schedulers_};
  Autoscaler autoscaler_;
  size_t nodes_for_backlog_ = 0;
  std::vector<Step> steps_;
  std::optional<size_t> stopped_at_;
  int64_t work_ = 0;
  int64_t policy_work_before_ = policy_work(api_server_.snapshot().cluster());
};

}  // namespace berth::simulation
