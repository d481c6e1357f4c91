// A pod on its way through admission, and the steps that it passes. chain.cpp has their order.
#pragma once

#include "admission/chain.h"
#include "api/core/classes.h"

namespace berth::admission {

// A pod as it was sent, and where.
struct PodRequest {
  PodRequest(const Cluster& in, const AdmissionSettings& with, const NewPod& pod);

  const ObjectMeta& meta() const { return request.pod->meta; }
  // Whether a class of this name may exist, if the input does not have it.
  bool may_lack(Kind kind, const Symbol& name) const {
    return settings.is_unread(kind) || (!name.empty() && cluster.unknown().may_include(kind, {{}, name}));
  }
  Refusal forbid(Refusal::Cause cause, std::string_view reason) const;

  const Cluster& cluster;
  const AdmissionSettings& settings;
  const NewPod& request;
  const Namespace* ns;  // null if the input lacks it
};

struct PodDraft : PodRequest {
  explicit PodDraft(const PodRequest& sent) : PodRequest(sent), spec(*request.pod->spec) {}

  PodSpec spec;
  Origins origins;
  bool has_passed_pod_security = false;  // on the API server, which knows its exemptions
};

// The built-in steps of each phase. mutate() may run again on what it has made. One that reads how much a
// container asks for must be known to resized_spec.cpp.
std::optional<Refusal> mutate(PodDraft& draft);
std::optional<Refusal> validate(const PodDraft& draft);
SpecAdmission conclude(PodDraft& draft, std::optional<Refusal> refusal);
// All that follows mutate(), in a cluster that has policies or webhooks.
SpecAdmission review_pod(PodDraft draft);

// What the API server does not store, for want of a gate.
void drop_disabled_fields(PodSpec& spec, const Features& features);
// The API's defaults, with the origin of each request that is a copy of its limit.
void apply_defaults(PodDraft& draft);
void apply_limit_range_defaults(PodDraft& draft);
std::optional<Refusal> check_service_account(const PodDraft& draft);
std::optional<Refusal> merge_namespace_node_selector(PodDraft& draft);
std::optional<Refusal> resolve_priority(PodDraft& draft);
void tolerate_extended_resources(PodDraft& draft);
std::optional<Refusal> apply_runtime_class(PodDraft& draft);
void apply_resource_override(PodDraft& draft);
std::optional<Refusal> check_limit_ranges(const PodDraft& draft);
std::optional<Refusal> check_pod_security(const PodDraft& draft);
std::optional<Refusal> check_overhead(const PodDraft& draft);

// The class that the pod names, also if it is built in. Null if there is none.
const PriorityClass* find_priority_class(const Cluster& cluster, const Symbol& name);
// Whether the input can tell that the pod's ServiceAccount exists. Nothing if it cannot.
std::optional<bool> has_service_account(const PodRequest& sent);
// Whether a namespace asks for the ClusterResourceOverride of OpenShift 4.
bool opts_into_override(const ObjectMeta& ns);

}  // namespace berth::admission
