#include "simulation/apply_simulation.h"

#include "simulation/gangs.h"
#include "simulation/input_gaps.h"
#include "simulation/placing.h"
#include "simulation/pools/scale_up.h"
#include "simulation/workload_outcome.h"

namespace berth::simulation {

ApplySimulation::ApplySimulation(const Setup& setup, ApplySimulation* earlier,
                                 std::span<const PodPtr> waiting)
    : transaction_(setup.snapshot.cluster()),
      backlog_(setup.backlog),
      api_server_(setup.snapshot, waiting, setup.backlog),
      schedulers_(earlier != nullptr
                      ? earlier->schedulers_
                      : own_schedulers_.emplace(setup.snapshot.cluster(), setup.profiles, setup.seed)),
      autoscaler_(setup.snapshot, schedulers_, {.unbounded = setup.unbounded_pool}),
      work_(std::ssize(waiting)) {
  intervene(api_server_, setup.interventions);
}

ApplySimulation::ApplySimulation(const Setup& setup, std::span<const Manifest> manifests,
                                 const BeforeTurn& before_turn)
    : ApplySimulation(setup, nullptr, setup.snapshot.waiting()) {
  // Fresh engines have cold caches, which cost about as much as a pod for each ten nodes.
  work_ += setup.snapshot.cluster().nodes().count() / 10;
  play(manifests, before_turn);
}

ApplySimulation::ApplySimulation(const Setup& setup, std::span<const Manifest> manifests,
                                 ApplySimulation& earlier, std::span<const PodPtr> waiting)
    : ApplySimulation(setup, &earlier, waiting) {
  play(manifests, {});
}

void ApplySimulation::play(std::span<const Manifest> manifests, const BeforeTurn& before_turn) {
  work_ += std::ssize(manifests);
  work_ += place_waiting(api_server_, schedulers_);
  while (scale_up(api_server_, autoscaler_)) work_ += place_waiting(api_server_, schedulers_);
  nodes_for_backlog_ = autoscaler_.added().size();
  // Nothing can be made in a namespace before it exists, wherever the apply lists it.
  for (const Manifest& manifest : manifests) {
    if (is_new_namespace(api_server_.cluster(), *manifest.object)) api_server_.apply(manifest);
  }
  if (manifests.empty()) settle_all();
  while (steps_.size() < manifests.size()) {
    const size_t first = steps_.size();
    for (const Manifest& manifest : manifests.subspan(first)) {
      if (manifest.turn.stage != manifests[first].turn.stage) break;
      if (before_turn) before_turn(*this, steps_.size());
      steps_.push_back(apply(manifest, manifests.subspan(steps_.size() + 1)));
    }
    settle_all();
    for (size_t index = first; index < steps_.size(); ++index) {
      if (!stops_the_apply(manifests[index], index)) continue;
      if (steps_.size() < manifests.size()) stopped_at_ = index;
      return;
    }
    if (end_hooks(manifests, first)) settle_all();
  }
}

const Progress& ApplySimulation::progress(size_t index) const {
  static const Progress none;
  if (!is_reached(index)) return none;
  return steps_[index].ended ? *steps_[index].ended : steps_[index].rollout->progress();
}

// A Job of which some pods run gets to its end, however long the others wait.
bool ApplySimulation::stops_the_apply(const Manifest& manifest, size_t index) {
  if (manifest.turn.stage == 0) return false;
  if (!manifest.makes_pods() || manifest.refusal) return manifest.refusal || steps_[index].refusal;
  const Object& object = *manifest.object;
  if (progress(index).refusal && !manifest.expansion &&
      !api_server_.cluster().objects().find(object.kind, object.meta.key()))
    return true;
  if (!manifest.turn.is_awaited) return false;
  const WorkloadOutcome outcome = outcome_of(progress(index));
  return outcome.fails() && (object.kind != Kind::Job || outcome.scheduled == 0 ||
                             outcome.verdict == WorkloadOutcome::Verdict::Stuck);
}

ApplySimulation::Step ApplySimulation::end_pods(const Rollout& rollout) {
  auto ended = std::make_unique<Progress>(rollout.progress());
  for (ReplicaPtr& replica : ended->current) {
    const ReplicaPtr running = std::exchange(replica, std::make_shared<Replica>(*replica));
    api_server_.remove(*running);
  }
  return {.ended = std::move(ended)};
}

bool ApplySimulation::end_hooks(std::span<const Manifest> manifests, size_t first) {
  bool deleted = false;
  const auto end = [&](Step& step) {
    deleted = true;
    if (step.rollout) step = end_pods(*step.rollout);
  };
  for (size_t index = first; index < steps_.size(); ++index) {
    const Kind kind = manifests[index].object->kind;
    if (manifests[index].turn.role == Turn::Role::Hook && (kind == Kind::Job || kind == Kind::Pod))
      end(steps_[index]);
  }
  const int8_t phase = manifests[first].turn.phase;
  if (steps_.size() < manifests.size() && manifests[steps_.size()].turn.phase == phase) return deleted;
  for (size_t index = 0; index < steps_.size(); ++index) {
    if (manifests[index].turn.phase != phase || !manifests[index].turn.goes_after_phase) continue;
    end(steps_[index]);
    api_server_.erase(*manifests[index].object);
  }
  return deleted;
}

// Controllers and the scheduler try again, so what came later may help what came before.
void ApplySimulation::settle_all() {
  for (bool changed = true; changed;) {
    api_server_.retry_all();
    work_ += place_waiting(api_server_, schedulers_);
    changed = false;
    for (const Step& step : steps_) changed |= step.rollout && settle(*step.rollout);
    // An autoscaler is slower than all of those.
    changed = changed || scale_up(api_server_, autoscaler_) || judge_by_pools(api_server_, autoscaler_);
  }
}

ApplySimulation::Step ApplySimulation::apply(const Manifest& manifest, std::span<const Manifest> later) {
  if (manifest.turn.role != Turn::Role::Object) api_server_.erase(*manifest.object);
  if (manifest.is_deletion()) return {};
  if (!manifest.makes_pods()) return {.refusal = api_server_.apply(manifest)};
  if (backlog_ == Backlog::StandsAside) {
    const Replicas own = manifest.object->kind == Kind::Pod
                             ? Replicas{api_server_.find(manifest.object->meta.key())}
                             : api_server_.pods_of(*as<WorkloadResource>(manifest.object));
    for (const ReplicaPtr& replica : own) {
      if (replica && replica->waited_before) api_server_.remove(*replica);
    }
  }
  Step step{start_rollout(api_server_, manifest)};
  // A gang of bare pods is tried after the last of a row, and not once for each.
  if (const GangKey gang = manifest.object->kind == Kind::Pod ? gang_made_by(manifest) : GangKey();
      !gang.gang.empty() && !later.empty() && gang_made_by(later.front()) == gang) {
    step.rollout->sync();
    return step;
  }
  settle(*step.rollout);
  const OperatedSet* set = operated_set(*manifest.object);
  if (set != nullptr && set->completes_first && !outcome_of(step.rollout->progress()).fails())
    return end_pods(*step.rollout);
  return step;
}

bool ApplySimulation::settle(Rollout& rollout) {
  bool changed = false;
  while (rollout.sync()) {
    work_ += place_waiting(api_server_, schedulers_);
    changed = true;
  }
  work_ += std::ssize(rollout.progress().current);
  return changed;
}

}  // namespace berth::simulation
