#include "cluster/volumes/volume_index.h"

namespace berth::cluster {
namespace {

// A volume written by hand has no status, and would be Available moments after it was applied.
bool is_available(const PersistentVolume& volume) {
  return !volume.claim && !volume.meta.terminating && (volume.phase.empty() || volume.phase == "Available");
}

}  // namespace

VolumeIndex::VolumeIndex(const NodeTable& nodes, const NodeIndex& index, const ObjectStore& objects)
    : nodes_(nodes),
      objects_(objects),
      attached_(nodes, objects, users_),
      free_(nodes, index),
      capacity_(nodes, index) {}

std::vector<const PersistentVolume*> VolumeIndex::set_aside_for(const PersistentVolumeClaim& claim) const {
  std::vector<const PersistentVolume*> volumes;
  for (const PersistentVolume* volume : by_claim_.at(claim.meta.key())) {
    if (volume->claim_uid.empty() || volume->claim_uid == claim.meta.uid) volumes.push_back(volume);
  }
  std::ranges::sort(volumes, SmallerVolume());
  const VolumeUsers::Choice* choice = users_.choice_for(claim.meta.key());
  const auto* chosen = choice != nullptr ? objects_.find<PersistentVolume>({{}, choice->volume}) : nullptr;
  if (chosen != nullptr && !chosen->claim) volumes.push_back(chosen);
  return volumes;
}

void VolumeIndex::update_free(const PersistentVolume& volume) {
  if (!is_available(volume)) return;
  users_.is_chosen(volume.meta.name) ? free_.erase(volume) : free_.insert(volume);
}

void VolumeIndex::count(const PodInfo& pod, int sign) {
  if (pod.spec().volumes.empty()) return;
  pods_->add(pod.node, sign);
  users_.count(pod, nodes_.name(pod.node), sign);
  attached_.count(pod, sign);
  for (const VolumeChoice& choice : pod.volumes) {
    attached_.claim_changed(choice.claim);
    if (const auto* volume = objects_.find<PersistentVolume>({{}, choice.volume})) update_free(*volume);
  }
}

void VolumeIndex::count(const Object& object, int sign) {
  attached_.count(object, sign);
  if (object.kind == Kind::CSIStorageCapacity)
    capacity_.count(static_cast<const CSIStorageCapacity&>(object), sign);
  if (object.kind == Kind::PersistentVolumeClaim)
    unbound_.count(static_cast<const PersistentVolumeClaim&>(object), sign);
  if (object.kind != Kind::PersistentVolume) return;
  const auto& volume = static_cast<const PersistentVolume&>(object);
  unbound_.count(volume, sign);
  if (volume.claim) by_claim_.count(*volume.claim, &volume, sign);
  if (is_available(volume)) sign > 0 ? update_free(volume) : free_.erase(volume);
}

}  // namespace berth::cluster
