#include "cluster/volumes/known_claims.h"

#include "api/storage/volume_match.h"

namespace berth::cluster {
namespace {

std::optional<Kind> only_if(bool is_unknown, Kind kind) {
  return is_unknown ? std::optional(kind) : std::nullopt;
}

std::optional<Kind> unknown_for_unbound(const Cluster& cluster, const PersistentVolumeClaim& claim) {
  const UnknownObjects& unknown = cluster.unknown();
  const bool lacks_volumes = unknown.include_all(Kind::PersistentVolume);
  if (claim.terms.storage_class.empty()) {
    // A default class or a free volume would have been given to a claim that the cluster shows as Pending.
    if (claim.phase == "Pending") return std::nullopt;
    return claim.names_class ? only_if(lacks_volumes, Kind::PersistentVolume)
                             : only_if(unknown.include_all(Kind::StorageClass), Kind::StorageClass);
  }
  const ObjectKey class_key{{}, claim.terms.storage_class};
  const auto* storage = cluster.objects().find<StorageClass>(class_key);
  if (storage == nullptr)
    return only_if(unknown.may_include(Kind::StorageClass, class_key), Kind::StorageClass);
  if (!provisions(*storage)) return only_if(lacks_volumes, Kind::PersistentVolume);
  const auto* driver = cluster.objects().find<CSIDriver>({{}, storage->provisioner});
  return only_if(storage->waits_for_first_consumer && driver != nullptr && driver->storage_capacity &&
                     unknown.include_all(Kind::CSIStorageCapacity),
                 Kind::CSIStorageCapacity);
}

// The kind of the unknown object on which the claim's fate rests, if there is one.
std::optional<Kind> unknown_for(const Cluster& cluster, const Pod& pod, const PodClaim& used) {
  const auto* claim = cluster.objects().find<PersistentVolumeClaim>(used.key);
  if (claim == nullptr) {
    // The ephemeral claim of a pod that was never stored is missing only if it was refused.
    const bool is_refused = used.ephemeral && pod.meta.resource_version.empty();
    return only_if(!is_refused && cluster.unknown().may_include(Kind::PersistentVolumeClaim, used.key),
                   Kind::PersistentVolumeClaim);
  }
  if (claim->meta.terminating || claim->phase == "Lost") return std::nullopt;
  if (claim->volume_name.empty()) return unknown_for_unbound(cluster, *claim);
  const ObjectKey volume{{}, claim->volume_name};
  return only_if(cluster.objects().find<PersistentVolume>(volume) == nullptr &&
                     cluster.unknown().may_include(Kind::PersistentVolume, volume),
                 Kind::PersistentVolume);
}

// What can only make the answer too kind: the claim is judged all the same.
void note_doubts(const UnknownObjects& unknown, const PodClaim& used) {
  if (unknown.is_lacking(Kind::CSINode)) unknown.note_needed(Kind::CSINode);
  // It was made from a template, and the real cluster may have its namesake, bound already.
  if (!used.ephemeral && unknown.is_lacking(Kind::PersistentVolumeClaim) &&
      unknown.may_include(Kind::PersistentVolumeClaim, used.key))
    unknown.note_needed(Kind::PersistentVolumeClaim);
}

}  // namespace

std::vector<PodClaim> known_claims_of(const Cluster& cluster, const Pod& pod) {
  std::vector<PodClaim> claims = claims_of(pod);
  if (cluster.unknown().empty()) return claims;
  std::erase_if(claims, [&](const PodClaim& used) {
    const std::optional<Kind> kind = unknown_for(cluster, pod, used);
    if (kind) {
      cluster.unknown().note_needed(*kind);
    } else {
      note_doubts(cluster.unknown(), used);
    }
    return kind.has_value();
  });
  return claims;
}

}  // namespace berth::cluster
