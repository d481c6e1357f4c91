#include "simulation/claims.h"

#include "api/storage/csi_migration.h"
#include "api/storage/volume_match.h"
#include "base/format.h"

namespace berth::simulation {
namespace {

// No real volume can have such a name.
constexpr std::string_view kImagined = "(to be provisioned for ";

std::optional<PersistentVolume> existing_volume(const Cluster& cluster, const PersistentVolumeClaim& claim) {
  const PersistentVolume* best = nullptr;
  for (const auto& [key, object] : cluster.objects().all(Kind::PersistentVolume)) {
    const auto& volume = static_cast<const PersistentVolume&>(*object);
    if (volume.claim == claim.meta.key() && can_hold(volume, claim)) return volume;
    const bool allowed = claim.volume_name.empty() || claim.volume_name == key.name;
    if (allowed && !volume.claim && suits(volume, claim) &&
        (best == nullptr || SmallerVolume()(&volume, best)))
      best = &volume;
  }
  return best != nullptr ? std::optional(*best) : std::nullopt;
}

PersistentVolume new_volume(const StorageClass& storage, const PersistentVolumeClaim& claim) {
  PersistentVolume volume;
  volume.kind = Kind::PersistentVolume;
  volume.meta.name = Symbol(fmt::format("{}{})", kImagined, claim.meta.key().text()));
  volume.terms = claim.terms;
  volume.source = {
      .type = VolumeSource::Type::Csi, .id = volume.meta.name, .driver = csi_driver_of(storage).name};
  if (!storage.allowed_topologies.terms.empty()) volume.node_affinity = storage.allowed_topologies;
  return volume;
}

void bind(Cluster& cluster, PersistentVolumeClaim claim, PersistentVolume volume) {
  volume.claim = claim.meta.key();
  volume.claim_uid = claim.meta.uid;
  volume.phase = claim.phase = Symbol("Bound");
  claim.volume_name = volume.meta.name;
  claim.meta.annotations = claim.meta.annotations.edited(
      [](Labels& annotations) { annotations[Symbol(kBindCompletedAnnotation)] = Symbol("yes"); });
  cluster.put(std::make_shared<PersistentVolume>(std::move(volume)));
  cluster.put(std::make_shared<PersistentVolumeClaim>(std::move(claim)));
}

}  // namespace

void bind_if_immediate(Cluster& cluster, const PersistentVolumeClaim& claim) {
  const auto* storage = cluster.objects().find<StorageClass>({{}, claim.terms.storage_class});
  const bool names_volume = !claim.volume_name.empty();
  if (claim.is_bound() || (storage != nullptr && storage->waits_for_first_consumer && !names_volume)) return;
  if (std::optional<PersistentVolume> volume = existing_volume(cluster, claim)) {
    bind(cluster, claim, std::move(*volume));
  } else if (storage != nullptr && provisions(*storage) && !names_volume) {
    bind(cluster, claim, new_volume(*storage, claim));
  }
}

void bind_immediate_claims(Cluster& cluster) {
  std::vector<ObjectPtr> claims;
  for (const auto& [key, claim] : cluster.objects().all(Kind::PersistentVolumeClaim)) {
    if (claim->meta.resource_version.empty()) claims.push_back(claim);
  }
  std::ranges::sort(claims, {}, [](const ObjectPtr& claim) { return claim->meta.key(); });
  for (const ObjectPtr& claim : claims) bind_if_immediate(cluster, *as<PersistentVolumeClaim>(claim));
}

bool awaits_provisioner(const PersistentVolumeClaim& claim) {
  return claim.volume_name.view().starts_with(kImagined);
}

}  // namespace berth::simulation
