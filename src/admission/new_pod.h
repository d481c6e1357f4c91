#pragma once

#include "admission/room.h"
#include "api/workloads/workload.h"

namespace berth::admission {

using ClaimPtr = std::shared_ptr<const PersistentVolumeClaim>;

// A pod as it is sent to the API server.
struct NewPod {
  // It has a name and a uid, but neither defaults nor anything else that admission adds.
  PodPtr pod;
  // What it was made from, for the fields that a Pod does not keep.
  std::shared_ptr<const PodTemplate> source;
  // What messages call it: its name, or the prefix from which the API server would make one.
  std::string shown_name;
  // A StatefulSet's claims, which are created before the pod, and those of ephemeral volumes. One that the
  // cluster has already is reused; the others go through admit_object().
  std::vector<ClaimPtr> claims;
  bool is_deployer = false;                    // it carries out a DeploymentConfig's rollout
  const WorkloadResource* workload = nullptr;  // whose template source is
};

// A Pod of -f, from its object and its tree.
NewPod new_pod(const Pod& pod, Value tree);

// The same Pod under another name.
PodPtr with_name(const Pod& pod, const Symbol& name);
NewPod with_name(const NewPod& pod, const Symbol& name);

// The same, with its whole document for policies and webhooks.
NewPod with_whole_document(NewPod pod, DocumentPtr document);
// The same for a workload, or for what may be a policy's parameter. Any other object is returned as it is.
// definition is that of a custom kind, or null.
ObjectPtr with_whole_document(const ObjectPtr& object, const DocumentPtr& document, Value definition = {});

// For a pod that has not been through an API server.
PackedText made_up_uid(const ObjectKey& key);

// Five characters such as the API server adds to a generateName. Numbers that are near give different ones.
std::string name_suffix(uint64_t number);
// The prefix, cut so that the name can be a host name, and such a suffix.
std::string generated_name(std::string_view prefix, uint64_t number);

// A claim for each ephemeral volume, owned by the pod.
std::vector<ClaimPtr> ephemeral_claims(const Pod& pod, const PodTemplate& source);

}  // namespace berth::admission
