// The part of SimulatedApiServer that follows a pod beyond its admission: its claims, its start and its end.
#include "admission/quota/quota_usage.h"
#include "base/format.h"
#include "base/text.h"
#include "cluster/dead_nodes.h"
#include "simulation/claims.h"
#include "simulation/simulated_api_server.h"

namespace berth::simulation {
namespace {

bool is_ephemeral(const PersistentVolumeClaim& claim) { return claim.meta.controller->kind == "Pod"; }

Refusal being_deleted(const PersistentVolumeClaim& claim) {
  std::vector<std::string> finalizers;
  for (const Symbol& each : claim.finalizers) finalizers.push_back(each.str());
  return {.cause = Refusal::Cause::ClaimTerminating,
          .message = fmt::format("pvc {} is being deleted", claim.meta.name),
          .explanation = {fmt::format("the StatefulSet makes no pod until that claim has gone{}{}",
                                      finalizers.empty() ? "" : "; it is held by ", join(finalizers, ", "))},
          .claim = claim.meta.name};
}

}  // namespace

// Of a claim that is being deleted: whether only its pods held it, and they have gone.
bool SimulatedApiServer::is_released(const PersistentVolumeClaim& claim) {
  const ObjectKey key = claim.meta.key();
  const auto uses_it = [&](const PodPtr& pod) {
    return !pod->node_name.empty() && std::ranges::count(claims_of(*pod), key, &PodClaim::key) > 0;
  };
  return claim.finalizers.size() == 1 && claim.finalizers.front() == "kubernetes.io/pvc-protection" &&
         cluster().volumes().users().of_claim(key).empty() &&
         std::ranges::none_of(snapshot_.finished(), uses_it);
}

// The controller tries every claim, and then reports all that failed.
std::optional<Refusal> SimulatedApiServer::create_stateful_claims(const NewPod& pod) {
  std::optional<Refusal> first;
  std::vector<std::string> messages;
  for (const ClaimPtr& claim : pod.claims) {
    if (is_ephemeral(*claim)) continue;
    const auto* stored = cluster().objects().find<PersistentVolumeClaim>(claim->meta.key());
    if (stored != nullptr && !stored->meta.terminating) continue;
    std::optional<Refusal> refusal;
    if (stored != nullptr && !is_released(*stored)) {
      refusal = being_deleted(*stored);
    } else {
      delete_claim(cluster(), claim->meta.key());
      refusal = put(claim);
      if (!refusal) continue;
      refusal->message = fmt::format("failed to create PVC {}: {}", claim->meta.name, refusal->message);
    }
    messages.push_back(refusal->message);
    if (!first) first = std::move(refusal);
  }
  if (messages.size() > 1) first->message = "[" + join(messages, ", ") + "]";
  return first;
}

std::optional<Refusal> SimulatedApiServer::create_ephemeral_claims(std::span<const ClaimPtr> claims) {
  for (const ClaimPtr& claim : claims) {
    if (!is_ephemeral(*claim)) continue;
    if (const auto* stored = cluster().objects().find<PersistentVolumeClaim>(claim->meta.key())) {
      // That of an earlier pod of this name is garbage.
      const OwnerReference& owner = *stored->meta.controller;
      if (owner.name != claim->meta.controller->name || owner.uid == claim->meta.controller->uid) continue;
      delete_claim(cluster(), claim->meta.key());
    }
    if (std::optional<Refusal> refusal = put(claim)) return refusal;
  }
  return std::nullopt;
}

PodPtr SimulatedApiServer::remove_gracefully(Replica& replica) {
  if (replica.state == Replica::State::Deleted) return nullptr;
  const PodPtr pod = replica.pod;
  const bool stays = replica.state == Replica::State::Placed && outlasts_deletion(cluster(), *pod);
  if (!stays) {
    remove(replica);
    delete_ephemeral_claims(cluster(), *pod);
    return nullptr;
  }
  // It keeps its name, its room and its disks. Its quota is free once its grace period is over.
  if (!pod->meta.terminating) refund(cluster(), *pod);
  const auto terminating = std::make_shared<Pod>(*pod);
  terminating->meta.terminating = true;
  cluster().put(terminating);
  ++setbacks_;
  replica.state = Replica::State::Deleted;
  replicas_.erase(pod->meta.key());
  retry_all();
  return terminating;
}

std::vector<PodPtr> SimulatedApiServer::stuck_terminating(const WorkloadResource& workload) {
  std::vector<PodPtr> pods;
  for (const PodInfo* placed : placed_pods_of(cluster(), workload)) {
    if (is_stuck_terminating(cluster(), *placed->pod)) pods.push_back(placed->pod);
  }
  std::ranges::sort(pods, {}, [](const PodPtr& pod) { return pod->meta.name.view(); });
  return pods;
}

void SimulatedApiServer::start(const ReplicaPtr& replica, int choice) {
  const ObjectKey key = replica->pod->meta.key();
  const PodInfo* placed = cluster().pods().find(key);
  assert(replica->state == Replica::State::Placed && placed != nullptr);
  PodStarter::Start result = starter_.start(*placed, choice);
  add_new(not_judged_, result.not_judged);
  replica->starts_by_chance = result.by_chance;
  replica->start_failure =
      result.failure ? std::make_shared<StartFailure>(std::move(*result.failure)) : nullptr;
  if (!replica->start_failure) return;

  const StartFailure::Cause cause = replica->start_failure->cause;
  const bool is_refused = cause == StartFailure::Cause::OtherOs;
  const bool is_never_bound = cause == StartFailure::Cause::NoProvisioner && replica->pod->node_name.empty();
  if (!is_refused && !is_never_bound) {
    unstarted_.emplace_back(replica, choice);
    return;
  }
  ++setbacks_;
  cluster().erase(Kind::Pod, key);
  if (is_refused) refund(cluster(), *replica->pod);
  replica->state = is_refused ? Replica::State::Ended : Replica::State::Waiting;
  freed_.push_back(cluster().nodes().find(std::exchange(replica->node, {})));
  replica->message = replica->start_failure->message;
}

void SimulatedApiServer::retry_starts() {
  if (!std::exchange(starts_are_stale_, false)) return;
  std::erase_if(lacking_claims_, [&](const auto& entry) {
    const auto& [replica, claims] = entry;
    if (replica->state == Replica::State::Deleted) return true;
    const std::optional<Refusal> refusal = create_ephemeral_claims(claims);
    replica->claim_refusal = refusal ? std::make_shared<Refusal>(*refusal) : nullptr;
    return !refusal;
  });
  Set<ObjectKey> tried;  // one that was preempted and placed again is listed twice
  for (const auto& [replica, choice] : std::exchange(unstarted_, {})) {
    if (replica->state == Replica::State::Placed && replica->start_failure &&
        tried.insert(replica->pod->meta.key()).second)
      start(replica, choice);
  }
}

}  // namespace berth::simulation
