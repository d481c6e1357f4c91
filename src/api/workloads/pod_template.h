// What a workload's pods are made from.
#pragma once

#include "api/core/pod.h"
#include "api/policy/pod_security.h"
#include "api/storage/storage.h"
#include "base/document.h"

namespace berth::api {

// A snapshot leaves most of a template out, and gives it this annotation with template_digest() instead.
constexpr std::string_view kTemplateDigestAnnotation = "berth/template-digest";

struct PodTemplate {
  Interned<Labels> labels;
  Interned<PodSpec> spec;  // without the defaults that only pods get
  Interned<PodSecurity> security;
  Symbol node_name;
  Symbol service_account;
  Symbol restart_policy;
  // One for each ephemeral volume, under the volume's name.
  std::vector<PersistentVolumeClaim> ephemeral_claims;
  std::string digest;
  Symbol restarted_at;  // by `kubectl rollout restart`
  Interned<Labels> injector_annotations;

  // The whole of it, which policies and webhooks read, and the object in which it stands. Null where that was
  // not kept, as for most of a cluster's own workloads.
  Value tree;
  DocumentPtr document;
  bool is_sketch = false;  // an operator writes it, with more than berth knows
};

// Covers every field of a pod template, also those that berth does not read, but not the API's defaults, the
// order of keys, or the labels that a controller adds to its own copy.
std::string template_digest(Value pod_template);

// Whether applying the first over the second starts no rollout.
bool same_template(const PodTemplate& applied, const PodTemplate& stored);

// f is a pod template, or a pod.
void describe(Fields& f, PodTemplate& pod);
// An item of volumeClaimTemplates, or an ephemeral volume's volumeClaimTemplate.
PersistentVolumeClaim read_claim_template(Fields& f);

}  // namespace berth::api
