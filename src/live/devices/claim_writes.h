// The requests with which the scheduler changes ResourceClaims. But for a creation, each names the version
// that it is for, and the server refuses it if the claim has changed since.
#pragma once

#include "client/http.h"
#include "cluster/object_store.h"
#include "cluster/pod_info.h"
#include "live/room.h"

namespace berth::live {

// The server keeps opaque parameters as the bytes that it was sent, and refuses a write that spells them
// otherwise, as one in JSON may. So a claim that has some is read as protobuf, and put back with more fields.
struct ClaimWrite {
  Request request;
  std::string added_fields;  // if not empty, they and the claim make the request's body

  bool needs_claim() const { return !added_fields.empty(); }
};

ClaimWrite finalizer_write(const ResourceClaim& claim);
// Changes an annotation, and so gives the claim a new version.
ClaimWrite fence_write(const ResourceClaim& claim);

// For a claim that has no allocation. Fails if one of its classes has gone.
Result<ClaimWrite> allocation_write(const ObjectStore& objects, const ResourceClaim& claim,
                                    const Allocation& allocation, std::span<const PodPtr> pods);
ClaimWrite reservation_write(const ResourceClaim& claim, std::span<const PodPtr> pods);
ClaimWrite unreservation_write(const ResourceClaim& claim, std::span<const std::string> uids);
ClaimWrite deallocation_write(const ResourceClaim& claim);

// Of the claim for a pod's extended resources.
ClaimWrite creation_write(const ResourceClaim& claim);
// Tells the kubelet of that claim, or with null that there is none. It is for this version of the pod.
Request extended_claim_status_request(const Pod& pod, const ResourceClaim* claim);

}  // namespace berth::live
