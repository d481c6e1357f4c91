#include "cluster/devices/pod_claims.h"

#include "base/format.h"

namespace berth::cluster {
namespace {

ResourceClaimPtr claim_named(const ObjectStore& objects, const Pod& pod, const Symbol& name) {
  return as<ResourceClaim>(objects.find(Kind::ResourceClaim, {pod.meta.ns, name}));
}

}  // namespace

FoundClaim find_claim(const ObjectStore& objects, const Pod& pod, const PodResourceClaim& entry) {
  using State = FoundClaim::State;
  if (!entry.claim_name.empty()) {
    ResourceClaimPtr claim = claim_named(objects, pod, entry.claim_name);
    return {claim ? State::Found : State::Missing, entry.claim_name, std::move(claim)};
  }
  FoundClaim found{State::NotCreated};
  const std::vector<PodResourceClaim>& made = *pod.status.resource_claims;
  if (const auto status = std::ranges::find(made, entry.name, &PodResourceClaim::name);
      status != made.end()) {
    if (status->claim_name.empty()) return {State::NotNeeded};
    ResourceClaimPtr claim = claim_named(objects, pod, status->claim_name);
    if (claim && claim->is_owned_by(pod.meta)) return {State::Found, status->claim_name, std::move(claim)};
    found = {claim ? State::NotOwned : State::Missing, status->claim_name};
  }
  // An API server gives each of its objects a version.
  ResourceClaimPtr stand_in = claim_named(objects, pod, stand_in_claim_name(pod, entry));
  if (stand_in && stand_in->meta.resource_version.empty() && stand_in->is_owned_by(pod.meta))
    found = {State::Found, stand_in->meta.name, stand_in};
  return found;
}

ResourceClaimPtr find_extended_claim(const ObjectStore& objects, const Pod& pod) {
  if (pod.status.extended_claim.empty()) return nullptr;
  ResourceClaimPtr claim = claim_named(objects, pod, pod.status.extended_claim);
  return claim && claim->is_owned_by(pod.meta) ? claim : nullptr;
}

std::vector<ResourceClaimPtr> resource_claims_of(const ObjectStore& objects, const Pod& pod) {
  std::vector<ResourceClaimPtr> claims;
  const auto add = [&claims](ResourceClaimPtr claim) {
    if (claim && std::ranges::count(claims, claim) == 0) claims.push_back(std::move(claim));
  };
  for (const PodResourceClaim& entry : pod.spec->resource_claims) add(find_claim(objects, pod, entry).claim);
  add(find_extended_claim(objects, pod));
  return claims;
}

Symbol stand_in_claim_name(const Pod& pod, const PodResourceClaim& entry) {
  const uint64_t suffix = mix(mix(0, pod.meta.name.hash()), entry.name.hash()) % 0x100000;
  return Symbol(fmt::format("{}-{}-{:05x}", pod.meta.name, entry.name, suffix));
}

}  // namespace berth::cluster
