#include "analysis/audit/safe_eviction.h"

#include <cassert>

#include "analysis/what_if/replacer.h"
#include "cluster/volumes/known_claims.h"
#include "simulation/input_gaps.h"

namespace berth::analysis {
namespace {

// Null for any other volume, and if the cluster lacks the claim.
const PersistentVolumeClaim* mounted_claim(const Cluster& cluster, const Pod& pod, const Volume& volume) {
  if (volume.source.type != VolumeSource::Type::Claim) return nullptr;
  return cluster.objects().find<PersistentVolumeClaim>({pod.meta.ns, volume.source.id});
}

}  // namespace

std::string_view text_of(EvictionRisk risk) {
  constexpr auto kTexts = std::to_array<std::string_view>({
      "no controller would make another",
      "the controller is not one that berth can see, and may not make another",
      "a Job would lose the work done so far, and may fail",
      "its gang may not go on without it",
      "data in an emptyDir, hostPath, local or ephemeral volume would not follow",
      "the input does not show where a claim's volume is",
      "a ReadWriteOnce volume is shared with a pod that stays",
      "a disruption budget allows no eviction now",
      "the controller could not create another now",
  });
  return kTexts.at(static_cast<size_t>(risk));
}

bool has_local_data(const Cluster& cluster, const Pod& pod) {
  return pod.has_empty_dir || pod.has_host_path ||
         std::ranges::any_of(pod.spec->volumes, [&](const Volume& each) {
           const PersistentVolumeClaim* claim = mounted_claim(cluster, pod, each);
           if (claim == nullptr) return each.source.type == VolumeSource::Type::Ephemeral;
           const auto* volume = cluster.objects().find<PersistentVolume>({{}, claim->volume_name});
           return volume != nullptr && volume->source.type == VolumeSource::Type::HostPath;
         });
}

EvictionJudge::EvictionJudge(const Survey& survey) : survey_(survey), cluster_(survey.cluster) {
  for (const MissingPods& each : survey.missing_pods) {
    if (each.stalled) stalled_.insert({Symbol(info(each.workload->kind).name), each.workload->meta.key()});
  }
}

tl::expected<SafeEviction, EvictionRisk> EvictionJudge::judge(const PodPtr& pod) const {
  assert(!is_node_bound(*pod) && !pod->meta.terminating);
  if (const std::optional<EvictionRisk> risk = controller_risk(*pod)) return tl::unexpected(*risk);
  if (!pod->spec->gang.empty()) return tl::unexpected(EvictionRisk::GangMember);
  if (has_local_data(cluster_, *pod)) return tl::unexpected(EvictionRisk::LocalData);
  if (known_claims_of(cluster_, *pod).size() < claims_of(*pod).size())
    return tl::unexpected(EvictionRisk::UnknownVolume);
  if (shares_attached_volume(*pod)) return tl::unexpected(EvictionRisk::SharedVolume);
  for (const SelectingObject* budget : cluster_.objects().selecting(Kind::PodDisruptionBudget, pod->meta)) {
    if (survey_.blocking_budgets.contains(budget->meta.key())) return tl::unexpected(EvictionRisk::Budget);
  }
  const OwnerReference& direct = *pod->meta.controller;
  if (stalled_.contains(owner_of(cluster_, *pod)) ||
      stalled_.contains({direct.kind, {pod->meta.ns, direct.name}}))
    return tl::unexpected(EvictionRisk::NotRecreated);
  return try_replacing(pod);
}

// A dump of nodes and pods alone has no controllers. One that has others of the kind, but not this one, shows
// that it has gone.
std::optional<EvictionRisk> EvictionJudge::controller_risk(const Pod& pod) const {
  if (replacement_policy(pod) == ReplacementPolicy::Never) return EvictionRisk::NoController;
  const OwnerReference& owner = *pod.meta.controller;
  const std::optional<Kind> kind = find_kind(owner.api_version.view(), owner.kind.view());
  if (!kind || !is_workload(*kind)) return EvictionRisk::UnknownController;
  if (controller_type(kind) == ControllerType::Job) return EvictionRisk::JobRestarts;
  const ClusterSnapshot& snapshot = survey_.setup.snapshot;
  const bool has_gone = snapshot.knows_all(*kind) && !controller_of(cluster_, pod) &&
                        !workload_of(cluster_, owner_of(cluster_, pod));
  return has_gone ? std::optional(EvictionRisk::UnknownController) : std::nullopt;
}

// Such a volume stays attached to the node, so the replacement would get a node and never start.
bool EvictionJudge::shares_attached_volume(const Pod& pod) const {
  const auto is_shared = [&](const Volume& volume) {
    const PersistentVolumeClaim* claim = mounted_claim(cluster_, pod, volume);
    const auto spans_nodes = [](const Symbol& mode) { return mode.view().ends_with("Many"); };
    if (claim == nullptr || std::ranges::any_of(claim->terms.access_modes, spans_nodes)) return false;
    const auto mounts_it = [&](const Volume& each) {
      return each.source.type == VolumeSource::Type::Claim && each.source.id == claim->meta.name;
    };
    const NodeTable& nodes = cluster_.nodes();
    return std::ranges::any_of(nodes.pods(nodes.find(pod.node_name)), [&](const PodInfo* other) {
      return other->meta().ns == pod.meta.ns && other->meta().name != pod.meta.name &&
             std::ranges::any_of(other->pod->spec->volumes, mounts_it);
    });
  };
  return std::ranges::any_of(pod.spec->volumes, is_shared);
}

// As a drain would: the replacement is made from the template, and meets today's admission and quotas.
tl::expected<SafeEviction, EvictionRisk> EvictionJudge::try_replacing(const PodPtr& pod) const {
  const Cluster::Transaction transaction(survey_.cluster);
  const std::vector<PodPtr>* siblings = lookup(survey_.owners.all(), owner_of(cluster_, *pod));
  std::vector<PodPtr> waiting;  // an ordered StatefulSet waits for these
  if (siblings != nullptr &&
      controller_type(pod->meta.controller->kind.view()) == ControllerType::StatefulSet)
    std::ranges::copy_if(*siblings, std::back_inserter(waiting),
                         [](const PodPtr& each) { return is_waiting(*each); });
  SimulatedApiServer api_server(survey_.setup.snapshot, waiting);
  Replacer replacer(api_server);
  replacer.take_off(pod, RemovalCause::Eviction);
  const Replicas created = replacer.create();
  if (created.empty())
    return tl::unexpected(replacer.lost_pods().empty() ? EvictionRisk::NotRecreated
                                                       : EvictionRisk::NoController);

  SafeEviction eviction{created.front()->pod};
  if (siblings != nullptr && siblings->size() == 1)
    eviction.caveat = "it is its workload's only pod, so nothing serves until the next is ready";
  add_new(survey_.not_judged, replacer.not_judged());
  return eviction;
}

}  // namespace berth::analysis
