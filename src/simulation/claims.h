// What the volume controller and a provisioner do with a claim that does not wait for its pod.
#pragma once

#include "cluster/cluster.h"
#include "simulation/room.h"

namespace berth::simulation {

// Binds the claim to the smallest volume that suits it, or else to a new one if its class can provision.
// A new volume is taken to be reachable wherever its class allows.
void bind_if_immediate(Cluster& cluster, const PersistentVolumeClaim& claim);
// The same for every claim that has not been through an API server.
void bind_immediate_claims(Cluster& cluster);

// Whether the claim is bound to a volume that bind_if_immediate() made up.
bool awaits_provisioner(const PersistentVolumeClaim& claim);

}  // namespace berth::simulation
