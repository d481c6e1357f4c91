#include "simulation/controllers/controller.h"

#include "base/format.h"

namespace berth::simulation {
namespace {

Effect change_of(const Revision& revision, const std::optional<Revision>& before, const Progress& progress) {
  if (const OperatedSet* set = revision.workload()->operated.get()) {
    if (!set->replicas_before) return Effect::Created;
    if (set->changes_template || !progress.old.empty()) return Effect::Updated;
    return set->replicas_before == revision.replicas() ? Effect::Unchanged : Effect::Scaled;
  }
  if (!before) return progress.old.empty() ? Effect::Created : Effect::Updated;
  if (revision.changes_template()) return Effect::Updated;
  const bool resumes = controller_type(before->workload()->kind) == ControllerType::CronJob &&
                       before->workload()->paused && !revision.workload()->paused;
  return before->replicas() == revision.replicas() && !resumes ? Effect::Unchanged : Effect::Scaled;
}

bool is_deleted(const ReplicaPtr& replica) { return replica->state == Replica::State::Deleted; }

}  // namespace

Controller::Controller(SimulatedApiServer& api_server, const WorkloadPtr& workload)
    : api_server_(api_server), revision_(api_server.cluster(), workload) {
  std::optional<Revision> before;
  if (revision_.stored()) before.emplace(api_server.cluster(), revision_.stored());
  for (const ReplicaPtr& replica : api_server.pods_of(*workload))
    (revision_.includes(*replica->pod) ? progress_.current : progress_.old).push_back(replica);
  terminating_ = api_server.stuck_terminating(*workload);
  progress_.change = change_of(revision_, before, progress_);
  progress_.replicas = revision_.replicas();
  progress_.sample = revision_.pod(0);
  if (revision_.changes_template()) old_revision_ = std::move(before);
  final_refusal_ = api_server.put(workload);
}

bool Controller::sync() {
  changed_ = false;
  progress_.rejected = 0;
  progress_.obstacle.clear();
  progress_.awaited.clear();
  progress_.is_deadlocked = false;
  must_recount_ = setbacks_ != api_server_.setbacks();
  if (must_recount_) sweep_all();
  if (store_workload()) reconcile();
  sweep();
  if (stored_) setbacks_ = api_server_.setbacks();
  if (progress_.rejected == 0) progress_.refusal.reset();
  return changed_;
}

bool Controller::store_workload() {
  if (stored_) return true;
  std::optional<Refusal> refusal = final_refusal_ ? final_refusal_ : api_server_.put(revision_);
  stored_ = !refusal;
  if (refusal) note_refusal(std::move(*refusal), std::max(progress_.replicas, 1));
  return stored_;
}

ReplicaPtr Controller::create(const NewPod& pod, int64_t missing) {
  tl::expected<ReplicaPtr, Refusal> created = api_server_.create(pod);
  if (!created) {
    note_refusal(std::move(created.error()), missing);
    return nullptr;
  }
  changed_ = refusal_is_stale_ = true;
  return *created;
}

ReplicaPtr Controller::create_current(const NewPod& pod, int64_t missing) {
  const ReplicaPtr replica = create(pod, missing);
  return replica ? progress_.current.emplace_back(replica) : nullptr;
}

ReplicaPtr Controller::create_old(const NewPod& pod) {
  const ReplicaPtr replica = create(pod, 0);
  return replica ? progress_.old.emplace_back(replica) : nullptr;
}

void Controller::note_refusal(Refusal refusal, int64_t missing) {
  if (std::exchange(refusal_is_stale_, false) || !progress_.refusal ||
      progress_.refusal->cause != refusal.cause)
    progress_.refusal = std::move(refusal);
  progress_.rejected = static_cast<int32_t>(missing);
}

void Controller::remove(Replica& replica) {
  if (replica.position < progress_.old.size() && progress_.old[replica.position].get() == &replica) {
    removed_.push_back(replica.position);
  } else {
    removed_others_ = true;
  }
  if (PodPtr stays = api_server_.remove_gracefully(replica)) terminating_.push_back(std::move(stays));
  changed_ = refusal_is_stale_ = true;
}

void Controller::wait_for_dead_node(const PodPtr& pod, std::string_view consequence) {
  if (progress_.awaited.empty()) {
    progress_.obstacle =
        fmt::format("the node {} is down, so its pod {} {}, {}", pod->node_name, pod->meta.name,
                    pod->meta.terminating ? "never finishes terminating" : "is never ready", consequence);
  }
  progress_.awaited.push_back(pod);
  progress_.is_deadlocked = true;
}

// An old pod's place is filled from the end.
void Controller::sweep() {
  if (std::exchange(removed_others_, false)) return sweep_all();
  Replicas& old = progress_.old;
  std::ranges::sort(removed_, std::greater());
  for (const uint32_t position : std::exchange(removed_, {})) {
    if (position >= old.size() || old[position]->state != Replica::State::Deleted) continue;
    old.back()->position = position;
    std::swap(old[position], old.back());
    old.pop_back();
  }
  assert(std::ranges::none_of(old, is_deleted) && std::ranges::none_of(progress_.current, is_deleted));
}

void Controller::sweep_all() {
  removed_.clear();
  for (Replicas* pods : {&progress_.current, &progress_.old}) std::erase_if(*pods, is_deleted);
  for (uint32_t position = 0; position < progress_.old.size(); ++position)
    progress_.old[position]->position = position;
  api_server_.cluster().work().count(progress_.old.size() + progress_.current.size());
}

}  // namespace berth::simulation
