#include "simulation/pod_start.h"

#include "api/storage/volume_match.h"
#include "api/workloads/workload_kinds.h"
#include "base/format.h"
#include "cluster/dead_nodes.h"
#include "cluster/volumes/bound_volume.h"
#include "simulation/claims.h"
#include "simulation/input_gaps.h"

namespace berth::simulation {
namespace {

using StartCause = StartFailure::Cause;

// A CSI driver's name is a domain. Other provisioners, which no node lists, have a slash or a single word.
bool is_csi_name(const Symbol& provisioner) {
  const std::string_view name = provisioner.view();
  return name.find('.') != std::string_view::npos && name.find('/') == std::string_view::npos;
}

// What a template leaves of an image whose repository, tag or digest was not given.
bool lacks_a_part(std::string_view image) {
  return !image.empty() && (std::string_view(":/@").find(image.front()) != std::string_view::npos ||
                            std::string_view(":/@").find(image.back()) != std::string_view::npos ||
                            image.find("/:") != std::string_view::npos);
}

std::optional<StartFailure> check_kubelet(const Cluster& cluster, const PodSpec& spec, const Node& node) {
  const Symbol& name = node.meta.name;
  if (is_dead(cluster, name)) {
    return StartFailure{
        StartCause::DeadNode,
        fmt::format("a pod goes to {}, which has stopped answering, so it never starts", name), name};
  }
  if (runs_other_os(node, spec)) {
    return StartFailure{StartCause::OtherOs,
                        fmt::format("the kubelet of {} would refuse it: the node runs {}, and spec.os is {}, "
                                    "which the scheduler does not read",
                                    name, node.meta.labels->get(kOsLabel), spec.os)};
  }
  for (const auto* containers : {&spec.init_containers, &spec.containers}) {
    for (const Container& each : *containers) {
      if (!lacks_a_part(each.image.view())) continue;
      return StartFailure{StartCause::ImageName,
                          fmt::format("the image {:?} of container {} has an empty part, so the pod never "
                                      "starts (InvalidImageName)",
                                      each.image.view(), each.name)};
    }
  }
  return std::nullopt;
}

StartFailure unusable_claim(const Symbol& claim, std::string_view state) {
  return {StartCause::ClaimUnusable, fmt::format("claim {} {}, so the pod never starts", claim, state)};
}

// The pod on that node that is surest to have the claim mounted: a ready one of the cluster's, then any of
// the cluster's, then one that was placed here or is about to go.
std::pair<int, const PodInfo*> surest_user(const Cluster& cluster, NodeId node, const ObjectKey& claim) {
  std::pair<int, const PodInfo*> best{-1, nullptr};
  for (const PodInfo* pod : cluster.nodes().pods(node)) {
    const bool is_leaving = pod->meta().terminating && !outlasts_deletion(cluster, *pod->pod);
    const int rank = pod->assumed || is_leaving ? 0 : pod->pod->status.unready ? 1 : 2;
    if (rank > best.first && pod->meta().ns == claim.ns &&
        std::ranges::count(claims_of(*pod->pod), claim, &PodClaim::key) > 0)
      best = {rank, pod};
  }
  return best;
}

}  // namespace

bool runs_other_os(const Node& node, const PodSpec& spec) {
  if (spec.os.empty()) return false;
  const Symbol os = node.meta.labels->get(kOsLabel);
  return !os.empty() && os != spec.os;
}

PodStarter::PodStarter(const ClusterSnapshot& snapshot) : snapshot_(snapshot), cluster_(snapshot.cluster()) {
  for (const auto& [key, driver] : cluster_.objects().all(Kind::CSIDriver)) drivers_before_.insert(key.name);
}

PodStarter::Start PodStarter::start(const PodInfo& pod, int choice) {
  Attempt attempt{pod, cluster_.nodes()[pod.node], choice, {}};
  std::optional<StartFailure> failure = check_kubelet(cluster_, pod.spec(), attempt.node);
  for (const PodClaim& used : claims_of(*pod.pod)) {
    if (!failure) failure = mount(attempt, used);
  }
  attempt.start.failure = std::move(failure);
  return std::move(attempt.start);
}

bool PodStarter::comes_with_apply(const Symbol& driver) const {
  return !drivers_before_.contains(driver) && cluster_.objects().find(Kind::CSIDriver, {{}, driver});
}

// The scheduler has seen to the claims of a pod that it placed. One that names its node has had no such
// check.
std::optional<StartFailure> PodStarter::mount(Attempt& attempt, const PodClaim& used) {
  const ObjectKey& key = used.key;
  const auto* claim = cluster_.objects().find<PersistentVolumeClaim>(key);
  if (claim == nullptr) {
    if (used.ephemeral || snapshot_.knows_all(Kind::PersistentVolumeClaim))
      return unusable_claim(key.name, "does not exist");
    attempt.start.not_judged.push_back(
        {admission::subject_of(Kind::PersistentVolumeClaim, key),
         "a pod needs it, but the input does not list persistentvolumeclaims"});
    return std::nullopt;
  }
  if (claim->meta.terminating) return unusable_claim(key.name, "is being deleted");
  const VolumeUsers::Choice* chosen = cluster_.volumes().users().choice_for(key);
  if (!claim->is_bound() && chosen == nullptr && !claim->meta.annotations->contains(kSelectedNodeAnnotation))
    return attempt.pod.pod->node_name.empty() ? std::nullopt : bind_without_scheduler(attempt, *claim);

  const Symbol name = claim->is_bound() || chosen == nullptr ? claim->volume_name : chosen->volume;
  const auto* volume = cluster_.objects().find<PersistentVolume>({{}, name});
  if (name.empty() || (volume != nullptr && is_imagined(*volume))) {
    if (auto failure = provision(attempt, *claim)) return failure;
  }
  if (volume == nullptr) return std::nullopt;
  if (!attempt.pod.pod->node_name.empty() && !BoundVolume(cluster_, *volume).is_reached_by(attempt.pod.node))
    return unusable_claim(key.name, fmt::format("has a volume that {} cannot reach", attempt.node.meta.name));
  if (auto failure = find_driver(attempt, *claim, *volume)) return failure;
  return attach(attempt, *claim, *volume);
}

std::optional<StartFailure> PodStarter::bind_without_scheduler(const Attempt& attempt,
                                                               const PersistentVolumeClaim& claim) const {
  // The volume controller needs no scheduler for a claim and a volume of which one names the other.
  if (!claim.volume_name.empty() || !cluster_.volumes().set_aside_for(claim).empty()) return std::nullopt;
  const auto* storage = cluster_.objects().find<StorageClass>({{}, claim.terms.storage_class});
  if (storage == nullptr && !snapshot_.knows_all(Kind::StorageClass)) return std::nullopt;
  if (storage == nullptr || !storage->waits_for_first_consumer)
    return unusable_claim(claim.meta.name, "gets no volume");
  return StartFailure{
      StartCause::ClaimNeedsScheduler,
      fmt::format("the pod names the node {0}, so no scheduler sees it; but claim {1} is of class {2}, which "
                  "waits for the scheduler (WaitForFirstConsumer), so the claim stays Pending and the pod "
                  "never starts",
                  attempt.node.meta.name, claim.meta.name, storage->meta.name)};
}

std::optional<StartFailure> PodStarter::provision(Attempt& attempt, const PersistentVolumeClaim& claim) {
  const auto* storage = cluster_.objects().find<StorageClass>({{}, claim.terms.storage_class});
  if (storage == nullptr || !provisions(*storage)) return std::nullopt;
  const CsiDriverName driver = csi_driver_of(*storage);
  if (!is_csi_name(driver.name) || !driver.optional_for.empty() || comes_with_apply(driver.name))
    return std::nullopt;
  const Map<ObjectKey, ObjectPtr>& nodes = cluster_.objects().all(Kind::CSINode);
  if (cluster_.unknown().is_lacking(Kind::CSINode)) {
    cluster_.unknown().note_needed(Kind::CSINode);
    return std::nullopt;
  }
  if (nodes.empty()) {
    attempt.start.not_judged.push_back(
        missing_kind(Kind::CSINode, fmt::format("the driver {} was taken to be installed", driver.name)));
    return std::nullopt;
  }
  if (!on_nodes_) {
    on_nodes_.emplace();
    for (const auto& [key, node] : nodes) {
      for (const Symbol& each : as<CSINode>(node)->drivers) on_nodes_->insert(each);
    }
  }
  if (on_nodes_->contains(driver.name)) return std::nullopt;
  return StartFailure{
      StartCause::NoProvisioner,
      fmt::format("claim {} is of class {}, whose CSI driver {} is on no node, so it gets no volume",
                  claim.meta.name, storage->meta.name, driver.name),
      driver.name};
}

std::optional<StartFailure> PodStarter::find_driver(const Attempt& attempt,
                                                    const PersistentVolumeClaim& claim,
                                                    const PersistentVolume& volume) const {
  const Symbol& driver = volume.source.driver;
  const auto* node = cluster_.objects().find<CSINode>({{}, attempt.node.meta.name});
  // A provisioner gives a new volume the topology of the nodes that have its driver.
  if (volume.source.type != VolumeSource::Type::Csi || is_imagined(volume) || node == nullptr ||
      std::ranges::count(node->drivers, driver) > 0 || comes_with_apply(driver))
    return std::nullopt;
  return StartFailure{
      StartCause::DriverNotOnNode,
      fmt::format("a pod goes to {}, which lacks the CSI driver {} of claim {}, so it never starts",
                  attempt.node.meta.name, driver, claim.meta.name),
      driver};
}

// Nothing if the input does not tell.
std::optional<bool> PodStarter::needs_attaching(const PersistentVolume& volume) const {
  const VolumeSource::Type type = volume.source.type;
  if (type == VolumeSource::Type::Iscsi || type == VolumeSource::Type::Rbd) return true;
  const Symbol name = csi_driver_of(volume.source).name;
  if (name.empty() || (is_imagined(volume) && !is_csi_name(name))) return false;
  if (const auto* driver = cluster_.objects().find<CSIDriver>({{}, name})) {
    if (driver->attach_required || driver->meta.uid.empty()) return driver->attach_required.value_or(true);
  } else if (snapshot_.knows_all(Kind::CSIDriver)) {
    return true;
  }
  for (const auto& [key, attachment] : cluster_.objects().all(Kind::VolumeAttachment)) {
    if (as<VolumeAttachment>(attachment)->attacher == name) return true;
  }
  return std::nullopt;
}

// kNoNode if no pod has had the claim mounted yet.
NodeId PodStarter::holder_of(const ObjectKey& claim, NodeId asking) const {
  const Map<NodeId, int>& users = cluster_.volumes().users().of_claim(claim);
  const NodeId* known = lookup(attached_, claim);
  // The pod that asks is among the users, but does not keep an earlier pod's attachment alive.
  if (const int* count = known != nullptr ? lookup(users, *known) : nullptr;
      count != nullptr && *count > (*known == asking ? 1 : 0))
    return *known;
  std::tuple<int, bool, NodeId> best{0, true, kNoNode};
  for (const auto& [node, count] : users) {
    const int rank = surest_user(cluster_, node, claim).first;
    if (rank > 0) best = std::max(best, std::tuple(rank, node == asking, node));
  }
  return std::get<2>(best);
}

std::optional<StartFailure> PodStarter::attach(Attempt& attempt, const PersistentVolumeClaim& claim,
                                               const PersistentVolume& volume) {
  if (volume.terms.access_modes.empty() || is_shared_by_nodes(volume.terms)) return std::nullopt;
  const ObjectKey key = claim.meta.key();
  const NodeId own = attempt.pod.node;
  const NodeId holder = holder_of(key, own);
  attached_[key] = holder == kNoNode ? own : holder;
  if (holder == kNoNode || (holder == own && attempt.choice <= 1)) return std::nullopt;
  const std::optional<bool> is_attached = needs_attaching(volume);
  if (!is_attached.value_or(true)) return std::nullopt;

  const Symbol& other = cluster_.nodes().name(holder);
  if (holder != own && is_attached) {
    const Pod& user = *surest_user(cluster_, holder, key).second->pod;
    // A Job's pod ends by itself, and so only delays this one.
    if (controller_type(user.meta.controller->kind.view()) == ControllerType::Job &&
        !is_dead(cluster_, other))
      return std::nullopt;
    return StartFailure{
        StartCause::DiskInUse,
        fmt::format("a pod goes to {}, but the ReadWriteOnce disk of claim {} stays attached to {} until the "
                    "pod {} has gone, so it never starts (Multi-Attach error)",
                    attempt.node.meta.name, key.name, other, user.meta.name),
        other};
  }
  attempt.start.by_chance = true;
  attempt.start.not_judged.push_back(
      {admission::subject_of(Kind::PersistentVolumeClaim, key),
       holder == own ? "it is ReadWriteOnce, and several pods use it at once; berth placed them on one node, "
                       "but others fit too, where they would wait for the disk"
                     : "it is ReadWriteOnce, and pods on several nodes use it at once; the input lacks the "
                       "CSIDriver that tells whether they would wait for the disk"});
  return std::nullopt;
}

}  // namespace berth::simulation
