#include "base/format.h"
#include "simulation/controllers/controller.h"
#include "simulation/controllers/deletion_order.h"

namespace berth::simulation {
namespace {

using Strategy = UpdateStrategy::Type;

int64_t count_available(const Replicas& pods) {
  return std::ranges::count_if(pods, [](const ReplicaPtr& each) { return each->is_available(); });
}

// Interchangeable pods, of which a controller keeps a number.
class ReplicaSetRollout : public Controller {
 public:
  ReplicaSetRollout(SimulatedApiServer& api_server, const WorkloadPtr& applied)
      : Controller(api_server, applied), replicas_(std::min(progress_.replicas, kMostReplicas)) {
    if (controller_type(applied->kind) == ControllerType::ReplicaSet)
      std::ranges::move(std::exchange(progress_.old, {}), std::back_inserter(progress_.current));
    wanted_ = std::ssize(progress_.current);
    if (!applied->paused) deployer_ = revision_.deployer();
  }

 private:
  void reconcile() override {
    if (must_recount()) old_order_.reset();
    const bool is_first = std::exchange(is_first_pass_, false);
    if (is_first && scales_before_rolling()) {
      scale_old();
      return note_progress();
    }
    if (!run_deployer()) return;
    if (is_paused()) {
      if (progress_.old.empty() && !progress_.current.empty()) scale_to(replicas_);
      return;
    }
    if (controller_type(workload().kind) == ControllerType::CronJob) return run_next_job();
    if (workload().strategy.type == Strategy::Recreate ||
        controller_type(workload().kind) == ControllerType::Job)
      return recreate();
    if (progress_.old.empty()) return scale_to(replicas_);
    if (workload().operated && !workload().operated->steps.empty()) return roll_in_steps();
    roll();
  }

  bool is_paused() const { return workload().paused && workload().strategy.type != Strategy::OnDelete; }

  // A Deployment takes a new count first, with the template that it had.
  bool scales_before_rolling() const {
    return controller_type(workload().kind) == ControllerType::Deployment && has_old_revision() &&
           progress_.current.empty() && old_revision_->replicas() != progress_.replicas;
  }

  void scale_old() {
    remove_some(progress_.old, std::ssize(progress_.old) - replicas_);
    while (std::ssize(progress_.old) < replicas_ && create_old(next_pod(*old_revision_))) {
    }
  }

  // Returns whether the rollout may go on. The deployer holds its room until the rollout is over.
  bool run_deployer() {
    if (!deployer_) return true;
    if (progress_.helpers.empty()) {
      if (const ReplicaPtr leftover = api_server_.find(deployer_->pod->meta.key())) remove(*leftover);
      if (const ReplicaPtr pod = create(*deployer_, std::max<int64_t>(replicas_, 1)))
        progress_.helpers.push_back(pod);
      return false;
    }
    Replica& pod = *progress_.helpers.front();
    if (!pod.is_available()) {
      progress_.obstacle =
          fmt::format("the deployer pod {} stays Pending: {}", pod.pod->meta.name, pod.message);
      return false;
    }
    if (progress_.old.empty() && count_available(progress_.current) == replicas_) {
      remove(pod);
      deployer_.reset();
    }
    return true;
  }

  // An unchanged CronJob goes on as it did. Another is judged by one run, beside or after the present one.
  void run_next_job() {
    if (progress_.change == Effect::Unchanged) {
      progress_.replicas = static_cast<int32_t>(progress_.current.size());
    } else if (workload().job.concurrency == JobTerms::Concurrency::Allow) {
      progress_.old.clear();
      scale_to(replicas_);
    } else {
      recreate();
    }
  }

  void recreate() {
    if (!progress_.old.empty()) return remove_some(progress_.old, std::ssize(progress_.old));
    if (workload().strategy.type == Strategy::Recreate && progress_.current.empty() && replicas_ > 0) {
      for (const PodPtr& pod : terminating_) {
        if (!revision_.includes(*pod))
          wait_for_dead_node(pod, "and Recreate makes no new pod until it has gone");
      }
    }
    if (!progress_.is_deadlocked) scale_to(replicas_);
  }

  void roll() {
    const UpdateStrategy& strategy = workload().strategy;
    const int64_t surge = strategy.max_surge.rounded_up(progress_.replicas);
    const int64_t allowed = strategy.max_unavailable.rounded_down(progress_.replicas);
    const int64_t least_available = replicas_ - std::min(surge == 0 && allowed == 0 ? 1 : allowed, replicas_);
    const int64_t old_pods = std::ssize(progress_.old);
    if (old_order_) {
      old_order_->refresh();
    } else {
      old_order_.emplace(progress_.old, progress_.current);
    }
    const int64_t new_available = old_order_->others_available();
    const int64_t old_available = old_order_->available();
    assert(new_available == count_available(progress_.current) &&
           old_available == count_available(progress_.old));
    const size_t before = progress_.current.size();
    scale_to(std::min(std::max(wanted_, replicas_ + surge - old_pods), replicas_));
    if (progress_.current.size() != before) return;
    assert(old_order_);

    // Old pods that are not available go first, and cost nothing.
    const int64_t broken = std::min(old_pods - old_available, old_pods + new_available - least_available);
    const int64_t spare = old_available + new_available - least_available;
    remove_all(old_order_->take(std::max<int64_t>(broken, 0) + std::max<int64_t>(spare, 0)));
  }

  // Traffic moves only to pods that are ready, so the old ones that it leaves go only then.
  void roll_in_steps() {
    constexpr int64_t kAll = 100;
    const auto share = [this](int64_t percent) { return (replicas_ * percent + kAll - 1) / kAll; };
    for (const int64_t percent : workload().operated->steps) {
      if (std::ssize(progress_.current) < share(percent)) return scale_to(share(percent));
      if (count_available(progress_.current) < share(percent)) return;
      remove_some(progress_.old, std::ssize(progress_.old) - share(kAll - percent));
    }
  }

  void scale_to(int64_t count) {
    wanted_ = count;
    remove_some(progress_.current, std::ssize(progress_.current) - count);
    for (int64_t missing = count - std::ssize(progress_.current); missing > 0; --missing) {
      if (!create_current(next_pod(revision_), missing)) return;
    }
  }

  void remove_some(const Replicas& pods, int64_t count) {
    if (count <= 0 || pods.empty()) return;
    old_order_.reset();
    const Replicas& others = &pods == &progress_.old ? progress_.current : progress_.old;
    remove_all(count >= std::ssize(pods) ? Replicas(pods) : DeletionOrder(pods, others).take(count));
  }

  void remove_all(const Replicas& pods) {
    for (const ReplicaPtr& each : pods) remove(*each);
    sweep();
  }

  NewPod next_pod(const Revision& revision) {
    while (true) {
      NewPod pod = revision.pod(next_index_++);
      if (!api_server_.find(pod.pod->meta.key())) return pod;
    }
  }

  int64_t replicas_;
  int64_t wanted_ = 0;  // the new ReplicaSet's count
  int32_t next_index_ = 0;
  bool is_first_pass_ = true;
  std::optional<NewPod> deployer_;
  std::optional<DeletionOrder> old_order_;  // during a rolling update
};

}  // namespace

std::unique_ptr<Rollout> replica_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload) {
  return std::make_unique<ReplicaSetRollout>(api_server, workload);
}

}  // namespace berth::simulation
