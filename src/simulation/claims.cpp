#include "simulation/claims.h"

#include "admission/default_storage_class.h"
#include "admission/quota/quota_usage.h"
#include "api/storage/csi_migration.h"
#include "api/storage/volume_match.h"
#include "base/format.h"

namespace berth::simulation {
namespace {

// No real volume can have such a name.
constexpr std::string_view kImagined = "(to be provisioned for ";
constexpr std::string_view kImaginedForPod = "(to be provisioned on first use of ";

std::optional<PersistentVolume> existing_volume(const Cluster& cluster, const PersistentVolumeClaim& claim) {
  for (const PersistentVolume* volume : cluster.volumes().naming(claim.meta.key())) {
    if (can_hold(*volume, claim)) return *volume;
  }
  const PersistentVolume* best = claim.volume_name.empty()
                                     ? cluster.volumes().unbound().smallest_for(claim)
                                     : cluster.objects().find<PersistentVolume>({{}, claim.volume_name});
  if (best != nullptr && (best->claim || !suits(*best, claim))) return std::nullopt;
  return best != nullptr ? std::optional(*best) : std::nullopt;
}

PersistentVolume new_volume(const StorageClass& storage, const PersistentVolumeClaim& claim,
                            std::string_view prefix = kImagined) {
  PersistentVolume volume;
  volume.kind = Kind::PersistentVolume;
  volume.meta.name = Symbol(fmt::format("{}{})", prefix, claim.meta.key().text()));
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

// A volume that suits the claim as it is comes first. Returns whether the claim got the class.
bool give_default_class(Cluster& cluster, const PersistentVolumeClaim& claim, const Symbol& storage_class) {
  if (storage_class.empty() || claim.names_class || !claim.terms.storage_class.empty() ||
      !claim.volume_name.empty() || existing_volume(cluster, claim))
    return false;
  const auto classed = std::make_shared<PersistentVolumeClaim>(claim);
  classed->terms.storage_class = storage_class;
  refund(cluster, claim);
  cluster.put(classed);
  charge(cluster, *classed);
  return true;
}

// Whether the real volume controller has yet to see the claim, its class or its volume.
bool has_news(const Cluster& cluster, const PersistentVolumeClaim& claim) {
  const auto is_new = [](const Object& object) { return object.meta.resource_version.empty(); };
  const auto* storage = cluster.objects().find<StorageClass>({{}, claim.terms.storage_class});
  if (is_new(claim) || (storage != nullptr && is_new(*storage))) return true;
  const std::optional<PersistentVolume> volume = existing_volume(cluster, claim);
  return volume && is_new(*volume);
}

bool waits_for_consumers(const Cluster& cluster, const Symbol& storage_class) {
  const auto* storage = cluster.objects().find<StorageClass>({{}, storage_class});
  return storage != nullptr && storage->waits_for_first_consumer;
}

// The first by name of the waiting claims that the volume could serve, or null.
ObjectPtr first_claim_for(const Cluster& cluster, const PersistentVolume& volume) {
  ObjectPtr first;
  for (const Symbol& name : {volume.terms.storage_class, Symbol()}) {
    const UnboundStorage::Claims* keys = lookup(cluster.volumes().unbound().claims(), name);
    if (keys == nullptr || waits_for_consumers(cluster, name)) continue;
    if (volume.claim && keys->contains(*volume.claim))
      return cluster.objects().find(Kind::PersistentVolumeClaim, *volume.claim);
    if (volume.claim) continue;
    for (const ObjectKey& key : *keys) {
      if (first && first->meta.key() < key) continue;
      const auto& claim = *cluster.objects().find<PersistentVolumeClaim>(key);
      if ((claim.volume_name.empty() || claim.volume_name == volume.meta.name) && suits(volume, claim))
        first = cluster.objects().find(Kind::PersistentVolumeClaim, key);
    }
  }
  return first;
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
  for (const auto& [name, keys] : cluster.volumes().unbound().claims()) {
    if (waits_for_consumers(cluster, name)) continue;
    for (const ObjectKey& key : keys)
      claims.push_back(cluster.objects().find(Kind::PersistentVolumeClaim, key));
  }
  std::ranges::sort(claims, {}, [](const ObjectPtr& claim) { return claim->meta.key(); });
  const Symbol default_class = default_storage_class(cluster);
  for (const ObjectPtr& object : claims) {
    const auto claim = as<PersistentVolumeClaim>(object);
    if (!give_default_class(cluster, *claim, default_class) && !has_news(cluster, *claim)) continue;
    bind_if_immediate(cluster,
                      *as<PersistentVolumeClaim>(cluster.objects().find(claim->kind, claim->meta.key())));
  }
}

void bind_new_volume(Cluster& cluster, const PersistentVolume& volume) {
  const auto claim = as<PersistentVolumeClaim>(first_claim_for(cluster, volume));
  if (!claim) return;
  const std::optional<PersistentVolume> best = existing_volume(cluster, *claim);
  if (!best || best->meta.name != volume.meta.name || !has_news(cluster, *claim))
    return bind_immediate_claims(cluster);
  bind(cluster, *claim, *best);
}

bool provision_if_shared(Cluster& cluster, const VolumeChoice& choice) {
  const auto* claim = cluster.objects().find<PersistentVolumeClaim>(choice.claim);
  if (!choice.volume.empty() || claim == nullptr || claim->is_bound() || !is_shared_by_nodes(claim->terms))
    return false;
  const auto* storage = cluster.objects().find<StorageClass>({{}, claim->terms.storage_class});
  assert(storage != nullptr);
  bind(cluster, *claim, new_volume(*storage, *claim, kImaginedForPod));
  return true;
}

void delete_claim(Cluster& cluster, const ObjectKey& key) {
  const auto claim = as<PersistentVolumeClaim>(cluster.objects().find(Kind::PersistentVolumeClaim, key));
  if (!claim) return;
  refund(cluster, *claim);
  cluster.erase(claim->kind, key);
  if (claim->is_bound()) cluster.erase(Kind::PersistentVolume, {{}, claim->volume_name});
}

void delete_ephemeral_claims(Cluster& cluster, const Pod& pod) {
  for (const PodClaim& used : claims_of(pod)) {
    const auto* claim = cluster.objects().find<PersistentVolumeClaim>(used.key);
    if (used.ephemeral && claim != nullptr && claim->meta.controller->name == pod.meta.name)
      delete_claim(cluster, used.key);
  }
}

bool is_shared_by_nodes(const StorageTerms& terms) {
  return std::ranges::any_of(terms.access_modes, [](const Symbol& mode) {
    return mode == "ReadWriteMany" || mode == "ReadOnlyMany";
  });
}

bool is_imagined(const PersistentVolume& volume) {
  return volume.meta.name.view().starts_with(kImagined) ||
         volume.meta.name.view().starts_with(kImaginedForPod);
}

bool awaits_provisioner(const PersistentVolumeClaim& claim) {
  return claim.volume_name.view().starts_with(kImagined);
}

}  // namespace berth::simulation
