#include "cluster/volumes/volume_users.h"

namespace berth::cluster {
namespace {

bool is_claim(const VolumeSource& source) {
  return source.type == VolumeSource::Type::Claim || source.type == VolumeSource::Type::Ephemeral;
}

}  // namespace

std::vector<PodClaim> claims_of(const Pod& pod) {
  std::vector<PodClaim> claims;
  Map<Symbol, size_t> positions;
  for (const Volume& volume : pod.spec->volumes) {
    if (!is_claim(volume.source)) continue;
    const bool ephemeral = volume.source.type == VolumeSource::Type::Ephemeral;
    ObjectKey key{pod.meta.ns,
                  ephemeral ? Symbol(pod.meta.name.str() + "-" + volume.name.str()) : volume.source.id};
    if (pod.spec->volumes.size() == 1) {
      claims.push_back({std::move(key), ephemeral});
    } else if (const auto [entry, is_new] = positions.try_emplace(key.name, claims.size()); is_new) {
      claims.push_back({std::move(key), ephemeral});
    } else {
      PodClaim& claim = claims[entry->second];
      ++claim.mentions;
      claim.ephemeral = claim.ephemeral || ephemeral;
    }
  }
  return claims;
}

const VolumeUsers::Choice* VolumeUsers::choice_for(const ObjectKey& claim) const {
  const std::span<const Choice> choices = choices_.at(claim);
  return choices.empty() ? nullptr : &*std::ranges::min_element(choices);
}

void VolumeUsers::count(const PodInfo& pod, const Symbol& node, int sign) {
  for (const PodClaim& claim : claims_of(*pod.pod)) claims_.count(claim.key, pod.node, sign);
  for (const Volume& volume : pod.spec().volumes) {
    if (!is_claim(volume.source)) disks_.count(volume.source.id, pod.node, sign);
  }
  for (const VolumeChoice& choice : pod.volumes) {
    choices_.count(choice.claim, {choice.volume, node}, sign);
    if (!choice.volume.empty()) chosen_for_.count(choice.volume, choice.claim, sign);
  }
}

}  // namespace berth::cluster
