// What the volume controllers and a provisioner do with a claim, from its creation to its end.
#pragma once

#include "cluster/cluster.h"
#include "simulation/room.h"

namespace berth::simulation {

// Binds the claim to the smallest volume that suits it, or else to a new one if its class can provision.
// A new volume is taken to be reachable wherever its class allows.
void bind_if_immediate(Cluster& cluster, const PersistentVolumeClaim& claim);
// After a class or a volume has come: waiting claims with no class get the default one, and are bound as
// above. One that has waited in the real cluster is bound only if something new lets it.
void bind_immediate_claims(Cluster& cluster);
// The same with less work, if this volume is all that has come since that was last done.
void bind_new_volume(Cluster& cluster, const PersistentVolume& volume);

// Makes the volume for which a pod's node was chosen, if nodes can share it. The claim then no longer holds
// its other pods to that node. Returns whether it did.
bool provision_if_shared(Cluster& cluster, const VolumeChoice& choice);

// Deletes the claim and its volume, and gives its quota back.
void delete_claim(Cluster& cluster, const ObjectKey& key);
// The garbage collector's work, once the pod is gone.
void delete_ephemeral_claims(Cluster& cluster, const Pod& pod);

// Whether the access modes let several nodes use the volume at once.
bool is_shared_by_nodes(const StorageTerms& terms);
// Whether the volume was made up here, and so stands for what a provisioner is expected to do.
bool is_imagined(const PersistentVolume& volume);

// Whether the claim is bound to a volume that bind_if_immediate() made up.
bool awaits_provisioner(const PersistentVolumeClaim& claim);

}  // namespace berth::simulation
