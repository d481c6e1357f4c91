#include "simulation/simulated_api_server.h"

#include <cassert>

#include "admission/quota/quota_check.h"
#include "admission/quota/quota_usage.h"
#include "base/format.h"
#include "cluster/dead_nodes.h"
#include "simulation/claims.h"
#include "simulation/gangs.h"
#include "simulation/input_gaps.h"

namespace berth::simulation {
namespace {

using State = Replica::State;

bool needs_node(const ReplicaPtr& replica) {
  return replica->state == State::Waiting || replica->state == State::Unjudged;
}

template <class T, class Change>
std::shared_ptr<const T> changed(const ObjectPtr& object, Change change) {
  auto copy = std::make_shared<T>(*as<T>(object));
  change(*copy);
  return copy;
}

// The status speaks of the old terms.
void take_terms(PodDisruptionBudget& budget, const PodDisruptionBudget& applied) {
  const auto terms = [](auto& of) { return std::tie(of.selector, of.min_available, of.max_unavailable); };
  if (terms(budget) != terms(applied)) budget.has_status = false;
  terms(budget) = terms(applied);
  budget.always_evicts_unhealthy = applied.always_evicts_unhealthy;
}

// What controllers have written since the cluster was read, or would write now, is not in a merged manifest.
ObjectPtr merged(const ObjectPtr& applied, const ObjectPtr& stored) {
  if (applied->kind == Kind::ResourceClaim) {
    // Its spec cannot change, and the API server takes no status with it.
    const bool is_same = stored && (applied->meta.uid.empty() || applied->meta.uid == stored->meta.uid);
    const ResourceClaim old = is_same ? *as<ResourceClaim>(stored) : ResourceClaim();
    return changed<ResourceClaim>(applied, [&](ResourceClaim& claim) {
      claim.allocation = old.allocation;
      claim.reserved_for = old.reserved_for;
      claim.true_conditions = old.true_conditions;
    });
  }
  if (!stored) return applied;
  switch (applied->kind) {
    case Kind::PersistentVolumeClaim:
      return changed<PersistentVolumeClaim>(
          stored, [&](auto& claim) { claim.terms.size = as<PersistentVolumeClaim>(applied)->terms.size; });
    case Kind::PersistentVolume:
      return changed<PersistentVolume>(
          stored, [&](auto& volume) { volume.terms = as<PersistentVolume>(applied)->terms; });
    case Kind::PodDisruptionBudget:
      return changed<PodDisruptionBudget>(
          stored, [&](auto& budget) { take_terms(budget, *as<PodDisruptionBudget>(applied)); });
    case Kind::Job: {
      const int32_t failed = as<WorkloadResource>(stored)->job.failed;
      return failed == 0 ? applied : changed<WorkloadResource>(applied, [&](WorkloadResource& job) {
        job.job.failed = failed;
      });
    }
    default:
      return applied;
  }
}

}  // namespace

SimulatedApiServer::SimulatedApiServer(ClusterSnapshot& snapshot, Backlog backlog)
    : SimulatedApiServer(snapshot, snapshot.waiting(), backlog) {}

SimulatedApiServer::SimulatedApiServer(ClusterSnapshot& snapshot, std::span<const PodPtr> waiting,
                                       Backlog backlog)
    : snapshot_(snapshot), backlog_(backlog) {
  for (const PodPtr& pod : waiting) enqueue(pod)->waited_before = true;
}

std::optional<Refusal> SimulatedApiServer::put(const ObjectPtr& object) {
  if (auto refusal = check_namespace_exists(cluster(), snapshot_.settings(), object->meta.ns)) return refusal;
  if (operated_set(*object) != nullptr) return std::nullopt;  // its resource is stored instead
  const ObjectPtr stored = cluster().objects().find(object->kind, object->meta.key());
  if (object->kind == Kind::ResourceQuota || object->kind == Kind::ClusterResourceQuota) {
    if (auto refusal =
            stored ? std::nullopt : check_quotas(cluster(), *object, nullptr, object->meta.name.view()))
      return refusal;
    if (!stored) charge(cluster(), *object);
    std::vector<PodPtr> others = waiting();
    std::ranges::move(snapshot_.finished(), std::back_inserter(others));
    put_quota(cluster(), *as<Quota>(object), others);
    return std::nullopt;
  }
  const ObjectAdmission admission = admit_object(cluster(), merged(object, stored));
  if (admission.refusal) return admission.refusal;
  if (stored) refund(cluster(), *stored);
  cluster().put(admission.object);
  charge(cluster(), *admission.object);
  if (is_pod_group(object->kind) && cluster().unknown().may_include(object->kind, object->meta.key()))
    retry_members(*as<PodGroup>(object));
  if (object->kind == Kind::PersistentVolumeClaim) {
    bind_if_immediate(cluster(), *as<PersistentVolumeClaim>(admission.object));
  } else if (object->kind == Kind::PersistentVolume && !stored && has_tried_all_claims_) {
    bind_new_volume(cluster(), *as<PersistentVolume>(admission.object));
  } else if (object->kind == Kind::PersistentVolume || object->kind == Kind::StorageClass) {
    bind_immediate_claims(cluster());
    has_tried_all_claims_ = true;
  }
  return std::nullopt;
}

std::optional<Refusal> SimulatedApiServer::put(const Revision& revision) {
  std::optional<Refusal> refusal = put(revision.workload());
  if (!refusal) put_implied_group(revision);
  const WorkloadPtr& controller = revision.controller();
  if (refusal || !controller || cluster().objects().find(controller->kind, controller->meta.key()))
    return refusal;
  return put(controller);
}

// That of a gang which runs is the operator's to change, and is taken to stay.
void SimulatedApiServer::put_implied_group(const Revision& revision) {
  const PodGroupPtr& group = revision.implied_group();
  if (!group) return;
  const GangKey gang{group->meta.ns, group->name()};
  if (cluster().gangs().group(gang) == nullptr || cluster().gangs().placed(gang).empty())
    cluster().put(group);
}

PodAdmission SimulatedApiServer::admit(const NewPod& pod) {
  if (std::optional<Refusal> refusal = create_stateful_claims(pod)) return {{pod.pod, std::move(refusal)}};
  PodAdmission admission{admitter_.admit(pod)};
  if (!admission.refusal) admission.claim_refusal = create_ephemeral_claims(pod.claims);
  return admission;
}

tl::expected<ReplicaPtr, Refusal> SimulatedApiServer::create(const NewPod& pod) {
  PodAdmission admission = admit(pod);
  if (admission.refusal) return tl::unexpected(std::move(*admission.refusal));
  charge(cluster(), *admission.pod);
  ReplicaPtr replica = enqueue(admission.pod);
  if (admission.claim_refusal) {
    replica->claim_refusal = std::make_shared<Refusal>(std::move(*admission.claim_refusal));
    lacking_claims_.emplace_back(replica, pod.claims);
  }
  return replica;
}

tl::expected<ReplicaPtr, Refusal> SimulatedApiServer::create_copy(const PodPtr& pod) {
  if (std::optional<Refusal> refusal = check_quotas(cluster(), *pod, nullptr, pod->meta.name.view()))
    return tl::unexpected(std::move(*refusal));
  charge(cluster(), *pod);
  return enqueue(pod);
}

ReplicaPtr SimulatedApiServer::store(const PodPtr& pod) {
  if (const ReplicaPtr namesake = find(pod->meta.key())) remove(*namesake);
  charge(cluster(), *pod);
  if (is_waiting(*pod)) {
    cluster().nominate(pod, pod->status.nominated_node);
    return enqueue(pod);
  }
  cluster().put(pod);
  return track(pod);
}

void SimulatedApiServer::remove(Replica& replica) {
  if (replica.state != State::Deleted) disrupt(replica, RemovalCause::Deletion);
}

RemovedPod SimulatedApiServer::disrupt(Replica& replica, RemovalCause cause) {
  assert(replica.state != State::Deleted);
  ++setbacks_;
  if (replica.state == State::Placed) retry_helped(cluster().nodes().find(replica.node));
  if (replica.state != State::Ended && !is_stuck_terminating(cluster(), *replica.pod))
    refund(cluster(), *replica.pod);
  replica.state = State::Deleted;
  RemovedPod removed = remove_pod(cluster(), replica.pod, cause);
  if (removed.not_judged) add_new(not_judged_, {*removed.not_judged});
  replicas_.erase(removed.pod->meta.key());
  return removed;
}

void SimulatedApiServer::preempted(const RemovedPod& victim, Replica& preemptor) {
  if (is_mirror(*victim.pod)) return;
  ++setbacks_;
  if (victim.not_judged) add_new(not_judged_, {*victim.not_judged});
  const ReplicaPtr replica = track(victim.pod);
  replica->message = fmt::format("preempted from {} by {}", replica->node, preemptor.pod->meta.key().text());
  retry_helped(cluster().nodes().find(std::exchange(replica->node, {})));
  replica->waited_before = false;
  replica->start_failure = nullptr;
  if (!is_replaced(cluster(), victim)) {
    if (const std::optional<LostPod> lost = as_lost(cluster(), victim))
      preemptor.lost_victims.push_back(*lost);
    replica->state = State::Ended;
    return refund(cluster(), *victim.pod);
  }
  replica->state = State::Waiting;
  replica->pod = successor_copy(cluster(), *victim.pod);
  std::erase(queue_, replica);
  queue_.push_back(replica);
  file_by_controller(replica);
  if (!replica->pod->spec->gang.empty()) {
    Replicas& members = members_[gang_of(*replica->pod)];
    std::erase(members, replica);
    members.push_back(replica);
  }
}

ReplicaPtr SimulatedApiServer::find(const ObjectKey& key) {
  if (const ReplicaPtr* known = lookup(replicas_, key)) return *known;
  const PodInfo* placed = cluster().pods().find(key);
  return placed != nullptr ? track(placed->pod) : nullptr;
}

void SimulatedApiServer::file_by_controller(const ReplicaPtr& replica) {
  if (by_controller_)
    (*by_controller_)[{replica->pod->meta.ns, replica->pod->meta.controller->name}].push_back(replica);
}

// A controller in between is named after the workload, unless the cluster has it.
Replicas SimulatedApiServer::candidates_of(const WorkloadResource& workload) {
  if (workload.operated) return queue_;
  if (!by_controller_) {
    by_controller_.emplace();
    for (const ReplicaPtr& replica : queue_) file_by_controller(replica);
  }
  Replicas found;
  const auto add = [&](const ObjectKey& controller) {
    if (const Replicas* pods = lookup(*by_controller_, controller))
      found.insert(found.end(), pods->begin(), pods->end());
  };
  const Symbol& ns = workload.meta.ns;
  add({ns, {}});
  add(workload.meta.key());
  const std::optional<Kind> between = workload_info(workload.kind).makes;
  if (!between) return found;
  for (const ObjectPtr& each : cluster().objects().controlled_by(*between, workload.meta.key()))
    add(each->meta.key());
  const Symbol prefix(workload.meta.name.str() + "-");
  for (auto each = by_controller_->lower_bound({ns, prefix});
       each != by_controller_->end() && each->first.ns == ns &&
       each->first.name.view().starts_with(prefix.view());
       ++each)
    add(each->first);
  return found;
}

Replicas SimulatedApiServer::pods_of(const WorkloadResource& workload) {
  Replicas pods;
  const auto consider = [&](const PodPtr& pod) {
    if (!is_stuck_terminating(cluster(), *pod)) pods.push_back(track(pod));
  };
  for (const PodInfo* placed : placed_pods_of(cluster(), workload)) consider(placed->pod);
  for (const ReplicaPtr& replica : candidates_of(workload)) {
    if (needs_node(replica) && belongs_to(cluster(), *replica->pod, workload)) consider(replica->pod);
  }
  for (const ReplicaPtr& replica : pods) {
    if (replica->pod->meta.terminating) remove_gracefully(*replica);
  }
  std::erase_if(pods, [](const ReplicaPtr& replica) { return replica->state == State::Deleted; });
  std::ranges::sort(pods, {}, [](const ReplicaPtr& replica) { return replica->pod->meta.name.view(); });
  pods.erase(std::ranges::unique(pods).begin(), pods.end());
  return pods;
}

Replicas SimulatedApiServer::take_untried() {
  const auto first = queue_.begin() + static_cast<ptrdiff_t>(tried_);
  queue_.erase(std::remove_if(first, queue_.end(), std::not_fn(needs_node)), queue_.end());
  const bool retries_all = std::exchange(retries_all_, false);
  has_passed_over_ &= !retries_all;
  if (tried_ == 0) passed_over_.clear();
  const std::vector<size_t> earlier = std::exchange(passed_over_, {});
  std::vector<NodeId> nodes = tried_ == 0 || !earlier.empty() ? freed_ : std::vector<NodeId>();
  if (tried_ == 0) freed_.clear();
  FreedRoom freed(cluster(), std::move(nodes));
  Replicas untried;
  const auto consider = [&](size_t position) {
    const ReplicaPtr& each = queue_[position];
    if (each->state != State::Waiting || (each->waited_before && backlog_ != Backlog::Competes)) return;
    if (retries_all || freed.may_help(*each->pod, each->awaited)) return untried.push_back(each);
    passed_over_.push_back(position);
    has_passed_over_ = true;
  };
  std::ranges::for_each(earlier, consider);
  for (size_t position = tried_; position < queue_.size(); ++position) consider(position);
  if (untried.empty()) passed_over_.clear();
  tried_ = queue_.size();
  add_fellow_members(untried);
  return untried;
}

void SimulatedApiServer::retry_helped(NodeId node) {
  freed_.push_back(node);
  tried_ = 0;
  starts_are_stale_ = true;
}

bool SimulatedApiServer::retry_passed_over() {
  if (has_passed_over_) retry_all();
  return has_passed_over_;
}

std::vector<PodPtr> SimulatedApiServer::waiting_beside(const Manifest& manifest) {
  const Object& object = *manifest.object;
  const auto workload = object.kind == Kind::Pod ? nullptr : as<WorkloadResource>(manifest.object);
  const auto is_own = [&](const Pod& pod) {
    return workload ? belongs_to(cluster(), pod, *workload) : pod.meta.key() == object.meta.key();
  };
  std::vector<ObjectKey> placed;
  if (workload) {
    for (const PodInfo* each : placed_pods_of(cluster(), *workload)) placed.push_back(each->meta().key());
  } else if (cluster().pods().find(object.meta.key()) != nullptr) {
    placed.push_back(object.meta.key());
  }
  const Cluster::Transaction transaction(cluster());
  std::vector<NodeId> nodes;
  for (const ObjectKey& key : placed) {
    nodes.push_back(cluster().pods().find(key)->node);
    cluster().erase(Kind::Pod, key);
  }
  FreedRoom freed(cluster(), std::move(nodes));
  const GangKey gang = gang_made_by(manifest);
  std::vector<PodPtr> pods;
  for (const ReplicaPtr& each : queue_) {
    if (!needs_node(each)) continue;
    const Pod& pod = *each->pod;
    if ((!placed.empty() && freed.may_help(pod, each->awaited)) || is_own(pod) ||
        (!gang.gang.empty() && gang_of(pod) == gang))
      pods.push_back(each->pod);
  }
  return pods;
}

// A gang is tried with all its members, also those that have had their turn.
void SimulatedApiServer::add_fellow_members(Replicas& untried) {
  if (members_.empty()) return;
  Set<ObjectKey> taken;
  for (const ReplicaPtr& each : untried) {
    if (!each->pod->spec->gang.empty()) taken.insert(each->pod->meta.key());
  }
  Set<GangKey> seen;
  Replicas fellows;
  for (const ReplicaPtr& each : untried) {
    if (each->pod->spec->gang.empty() || !seen.insert(gang_of(*each->pod)).second) continue;
    Replicas& members = members_.at(gang_of(*each->pod));
    std::erase_if(members, std::not_fn(needs_node));
    std::ranges::copy_if(members, std::back_inserter(fellows), [&](const ReplicaPtr& member) {
      return member->state == State::Waiting && !taken.contains(member->pod->meta.key());
    });
  }
  untried.insert(untried.begin(), fellows.begin(), fellows.end());
}

std::vector<PodPtr> SimulatedApiServer::waiting(const GangKey& gang) const {
  std::vector<PodPtr> pods;
  const Replicas* members = lookup(members_, gang);
  for (const ReplicaPtr& each : members != nullptr ? *members : std::span<const ReplicaPtr>()) {
    if (needs_node(each)) pods.push_back(each->pod);
  }
  return pods;
}

// Its pods may have come first.
void SimulatedApiServer::retry_members(const PodGroup& group) {
  const Replicas* members = lookup(members_, GangKey{group.meta.ns, group.name()});
  for (const ReplicaPtr& each : members != nullptr ? *members : std::span<const ReplicaPtr>()) {
    if (each->state != State::Unjudged) continue;
    each->state = State::Waiting;
    ++setbacks_;
  }
}

ReplicaPtr SimulatedApiServer::track(const PodPtr& pod) {
  ReplicaPtr& replica = replicas_[pod->meta.key()];
  if (replica) return replica;
  replica = std::make_shared<Replica>(Replica{pod, State::Placed, pod->node_name});
  replica->found_on_dead_node = is_dead(cluster(), pod->node_name);
  return replica;
}

ReplicaPtr SimulatedApiServer::enqueue(const PodPtr& pod) {
  queue_.push_back(std::make_shared<Replica>(Replica{pod}));
  file_by_controller(queue_.back());
  if (!pod->spec->gang.empty()) members_[gang_of(*pod)].push_back(queue_.back());
  return replicas_[pod->meta.key()] = queue_.back();
}

std::vector<PodPtr> SimulatedApiServer::waiting() const {
  std::vector<PodPtr> pods;
  for (const ReplicaPtr& replica : queue_) {
    if (needs_node(replica)) pods.push_back(replica->pod);
  }
  return pods;
}

}  // namespace berth::simulation
