#include "simulation/pod_removal.h"

#include "base/format.h"
#include "base/text.h"
#include "simulation/claims.h"
#include "simulation/resource_claims.h"
#include "workloads/operators/operator_kinds.h"

namespace berth::simulation {
namespace {

using FailureAction = PodFailureRule::Action;

// This makes their claims new again, for a successor of the same name.
void renew_ephemeral_claims(Cluster& cluster, const Pod& pod) {
  for (const Volume& volume : pod.spec->volumes) {
    if (volume.source.type != VolumeSource::Type::Ephemeral) continue;
    const ObjectKey key{pod.meta.ns, Symbol(fmt::format("{}-{}", pod.meta.name, volume.name))};
    const auto* old = cluster.objects().find<PersistentVolumeClaim>(key);
    if (old == nullptr) continue;
    const auto claim = std::make_shared<PersistentVolumeClaim>(*old);
    if (!claim->volume_name.empty()) cluster.erase(Kind::PersistentVolume, {{}, claim->volume_name});
    claim->meta.annotations = {};
    claim->volume_name = claim->phase = {};
    cluster.put(claim);
    bind_if_immediate(cluster, *claim);
  }
}

// The first rule that matches decides. Every disruption sets the condition DisruptionTarget.
FailureAction failure_action(std::span<const PodFailureRule> rules, std::optional<int32_t> exit_code,
                             bool& is_unsure) {
  for (const PodFailureRule& rule : rules) {
    if (rule.on_disruption) return rule.action;
    is_unsure |= rule.on_other_conditions;
    if (!exit_code || rule.exit_codes.empty()) continue;
    is_unsure = true;
    if ((std::ranges::count(rule.exit_codes, *exit_code) > 0) != rule.excludes_exit_codes) return rule.action;
  }
  return FailureAction::Count;
}

FailureAction action_on_disruption(const WorkloadResource& job, RemovedPod& removed) {
  constexpr int32_t kBySigkill = 137;
  constexpr int32_t kBySigterm = 143;
  if (!job.job.failure_rules) return FailureAction::Count;
  const std::vector<PodFailureRule>& rules = *job.job.failure_rules;
  bool is_unsure = false;
  // A lost node reports no exit code.
  const FailureAction action = removed.cause == RemovalCause::NodeLoss
                                   ? failure_action(rules, std::nullopt, is_unsure)
                                   : std::max(failure_action(rules, kBySigkill, is_unsure),
                                              failure_action(rules, kBySigterm, is_unsure));
  if (is_unsure || rules.empty()) {
    removed.not_judged = {
        "Job/" + job.meta.key().text(),
        rules.empty() ? "the input lacks the rules of its podFailurePolicy, so each disruption was counted"
                      : "its podFailurePolicy depends on how a pod ends; berth took a disrupted one to "
                        "have only the condition DisruptionTarget, and to be ended by a signal"};
  }
  return action;
}

void count_failure(Cluster& cluster, const WorkloadResource& job, RemovedPod& removed) {
  const FailureAction action = action_on_disruption(job, removed);
  if (action == FailureAction::Ignore) return;
  if (const std::optional<int32_t>& limit = job.job.backoff_limit_per_index) {
    const Symbol earlier = removed.pod->meta.annotations->get("batch.kubernetes.io/job-index-failure-count");
    removed.index_failed =
        action == FailureAction::FailIndex || parse_integer(earlier.view()).value_or(0) >= *limit;
  }
  const auto counted_job = std::make_shared<WorkloadResource>(job);
  JobTerms& terms = counted_job->job;
  if (action == FailureAction::FailJob || terms.failed >= terms.backoff_limit) {
    terms.finished = true;
  } else {
    ++terms.failed;
  }
  cluster.put(counted_job);
}

std::optional<NotJudged> unknown_controller(const Pod& pod) {
  const OwnerReference& owner = *pod.meta.controller;
  const std::optional<Kind> kind = find_kind(owner.api_version.view(), owner.kind.view());
  if (kind && is_workload(*kind) && controller_type(kind) != ControllerType::Job) return std::nullopt;
  if (operator_replaces_pods(owner)) return std::nullopt;
  return NotJudged{fmt::format("{}/{}/{}", owner.kind, pod.meta.ns, owner.name),
                   controller_type(kind) == ControllerType::Job
                       ? "it is not in the input, and was taken to have retries left"
                   : kind ? "it is no workload, but was taken to replace each pod with a copy"
                          : "a custom resource, which was taken to replace each pod with a copy"};
}

// Whether anyone would want another pod, which is not to say that one is made.
bool leaves_vacancy(const RemovedPod& removed) {
  if (removed.cause == RemovalCause::Deletion) return false;
  const ReplacementPolicy policy = replacement_policy(*removed.pod);
  if (policy == ReplacementPolicy::SameNode) return removed.cause != RemovalCause::NodeLoss;
  return policy == ReplacementPolicy::AnyNode || policy == ReplacementPolicy::Never;
}

}  // namespace

RemovedPod remove_pod(Cluster& cluster, PodPtr pod, RemovalCause cause) {
  RemovedPod removed{std::move(pod), cause};
  const Pod& gone = *removed.pod;
  const ReplacementPolicy policy = replacement_policy(gone);
  if (policy == ReplacementPolicy::Kubelet &&
      (cause == RemovalCause::Preemption || cause == RemovalCause::Eviction))
    return removed;
  cluster.erase(Kind::Pod, gone.meta.key());
  delete_resource_claims(cluster, gone, cause != RemovalCause::Deletion);
  if (cause == RemovalCause::Deletion) {
    if (controller_type(gone.meta.controller->kind.view()) == ControllerType::StatefulSet)
      renew_ephemeral_claims(cluster, gone);
    return removed;
  }
  if (policy != ReplacementPolicy::AnyNode) return removed;
  renew_ephemeral_claims(cluster, gone);
  if (const WorkloadPtr controller = controller_of(cluster, gone); !controller) {
    removed.not_judged = unknown_controller(gone);
  } else if (controller_type(controller->kind) == ControllerType::Job) {
    count_failure(cluster, *controller, removed);
  }
  return removed;
}

bool is_replaced(const Cluster& cluster, const RemovedPod& removed) {
  return leaves_vacancy(removed) && !as_lost(cluster, removed);
}

std::optional<LostPod> as_lost(const Cluster& cluster, const RemovedPod& removed) {
  if (!leaves_vacancy(removed)) return std::nullopt;
  LostPod unowned{removed.pod, LostPod::Cause::NoController};
  if (replacement_policy(*removed.pod) == ReplacementPolicy::Never) return unowned;
  const WorkloadPtr controller = controller_of(cluster, *removed.pod);
  if (!controller) return std::nullopt;
  if (removed.index_failed || controller->job.finished) return LostPod{removed.pod, LostPod::Cause::JobFails};
  return makes_pods_still(*controller) ? std::nullopt : std::optional(unowned);
}

int64_t claims_lost_by_scaling(const Cluster& cluster, const Object& applied) {
  if (controller_type(applied.kind) != ControllerType::StatefulSet) return 0;
  const auto& set = static_cast<const WorkloadResource&>(applied);
  const auto stored = as<WorkloadResource>(cluster.objects().find(set.kind, set.meta.key()));
  if (!stored || !set.replicas || !set.scaling_deletes_claims || set.claim_templates.empty()) return 0;
  return std::max<int64_t>(int64_t{stored->replicas.value_or(1)} - *set.replicas, 0);
}

std::string_view name_of(LostPod::Cause cause) {
  constexpr auto kNames = std::to_array<std::string_view>({"NoController", "JobFails", "ScaledDown"});
  return kNames.at(static_cast<size_t>(cause));
}

std::string_view text_of(LostPod::Cause cause) {
  constexpr auto kTexts = std::to_array<std::string_view>(
      {"no controller makes another", "its Job fails", "its workload is scaled down"});
  return kTexts.at(static_cast<size_t>(cause));
}

}  // namespace berth::simulation
