// What an apply sends to the API server, as policies and webhooks see it. New pods are not among it.
#pragma once

#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::simulation {

// For a manifest that has its document. Nothing if nothing is sent, as kubectl and Helm send no empty patch.
std::optional<AdmissionRequest> request_to_apply(const ClusterSnapshot& snapshot, const Manifest& manifest);

struct DependentRequest {
  AdmissionRequest request;
  bool is_needed = false;  // no new pod is made without it
};

// What controllers then create: a ReplicaSet, a Job or a revision, and a pod's claims.
std::vector<DependentRequest> dependent_requests(const ClusterSnapshot& snapshot, const Manifest& manifest);

}  // namespace berth::simulation
