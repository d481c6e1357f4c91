// The API server's admission of a new object, in its order and with its messages. Nothing here changes the
// cluster: pass what is admitted to charge() in admission/quota/quota_usage.h. For the cluster's thread.
#pragma once

#include "admission/new_pod.h"
#include "admission/origins.h"
#include "admission/refusal.h"
#include "admission/settings.h"
#include "cluster/cluster.h"

namespace berth::admission {

struct Admission {
  // As it would be stored; if it is refused, as far as admission got. Never null.
  PodPtr pod;
  std::optional<Refusal> refusal;
  Origins origins;
};

Admission admit_pod(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod);

// Its two halves: what replicas share, and then the quotas.
struct SpecAdmission {
  Interned<PodSpec> judged;  // as quotas see it
  Interned<PodSpec> stored;
  std::optional<Refusal> refusal;
  Origins origins;
  Origins stored_origins;

  // What policies and webhooks come to.
  std::optional<Interned<Labels>> labels;
  std::vector<NotJudged> not_judged;
  std::vector<std::string> warnings;
  bool has_passed_constraints = false;  // OpenShift's security context constraints, in a dry run
};

SpecAdmission admit_spec(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod);
Admission finish_admission(const Cluster& cluster, const NewPod& pod, const SpecAdmission& admission);

// Refuses what is sent to a namespace that is known not to exist. admit_pod() does this itself.
std::optional<Refusal> check_namespace_exists(const Cluster& cluster, const AdmissionSettings& settings,
                                              const Symbol& ns);

struct ObjectAdmission {
  ObjectPtr object;  // as it would be stored
  std::optional<Refusal> refusal;
};

// Any object but a pod, before it replaces its stored self. A workload is validated, also as an update. A
// claim gets the default StorageClass, and meets LimitRanges and quotas. A new object of any kind meets the
// quotas that count its kind.
ObjectAdmission admit_object(const Cluster& cluster, const ObjectPtr& object);

}  // namespace berth::admission
