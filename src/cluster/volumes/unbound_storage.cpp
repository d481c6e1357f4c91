#include "cluster/volumes/unbound_storage.h"

#include "api/storage/volume_match.h"

namespace berth::cluster {
namespace {

template <class Members, class Member>
void count_member(Map<Symbol, Members>& groups, const Symbol& group, const Member& member, int sign) {
  Members& members = groups[group];
  if (sign > 0) {
    members.insert(member);
  } else if (members.erase(member); members.empty()) {
    groups.erase(group);
  }
}

}  // namespace

const PersistentVolume* UnboundStorage::smallest_for(const PersistentVolumeClaim& claim) const {
  const VolumePool* pool = lookup(volumes_, claim.terms.storage_class);
  if (pool == nullptr) return nullptr;
  const auto found = std::find_if(pool->lower_bound(claim.terms.size), pool->end(),
                                  [&](const PersistentVolume* volume) { return suits(*volume, claim); });
  return found != pool->end() ? *found : nullptr;
}

void UnboundStorage::count(const PersistentVolumeClaim& claim, int sign) {
  if (claim.is_bound() || claim.meta.terminating) return;
  count_member(claims_, claim.volume_name.empty() ? claim.terms.storage_class : Symbol(), claim.meta.key(),
               sign);
}

void UnboundStorage::count(const PersistentVolume& volume, int sign) {
  if (!volume.claim) count_member(volumes_, volume.terms.storage_class, &volume, sign);
}

}  // namespace berth::cluster
