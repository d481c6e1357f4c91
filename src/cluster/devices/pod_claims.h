// From the entries of a pod's spec.resourceClaims to the claims.
#pragma once

#include "api/core/pod.h"
#include "api/devices/resource_claim.h"
#include "cluster/object_store.h"

namespace berth::cluster {

struct FoundClaim {
  enum class State : uint8_t {
    Found,
    NotNeeded,  // so says the pod's status
    NotCreated,
    Missing,
    NotOwned,
  };

  State state = State::Found;
  Symbol name;             // if the pod gives one
  ResourceClaimPtr claim;  // if it is Found
};

FoundClaim find_claim(const ObjectStore& objects, const Pod& pod, const PodResourceClaim& entry);
// The one that was made for its extended resources, or null.
ResourceClaimPtr find_extended_claim(const ObjectStore& objects, const Pod& pod);
// All that are found, of both sorts.
std::vector<ResourceClaimPtr> resource_claims_of(const ObjectStore& objects, const Pod& pod);

// Offline no controller records a template's claim in the pod's status, so it goes by this name.
Symbol stand_in_claim_name(const Pod& pod, const PodResourceClaim& entry);

}  // namespace berth::cluster
