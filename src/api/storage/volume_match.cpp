#include "api/storage/volume_match.h"

namespace berth::api {

bool can_hold(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  const StorageTerms& offered = volume.terms;
  const StorageTerms& wanted = claim.terms;
  return offered.storage_class == wanted.storage_class && offered.size >= wanted.size &&
         offered.volume_mode == wanted.volume_mode && offered.attributes_class == wanted.attributes_class &&
         !volume.meta.terminating;
}

bool suits(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  const auto is_offered = [&](const Symbol& mode) {
    return std::ranges::count(volume.terms.access_modes, mode) != 0;
  };
  return can_hold(volume, claim) && std::ranges::all_of(claim.terms.access_modes, is_offered) &&
         (!claim.selector || claim.selector->matches(*volume.meta.labels));
}

bool provisions(const StorageClass& storage) {
  return !storage.provisioner.empty() && storage.provisioner != "kubernetes.io/no-provisioner";
}

}  // namespace berth::api
