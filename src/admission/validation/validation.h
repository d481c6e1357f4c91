// The API server's validation, of the fields that berth reads. What cannot even be decoded never gets here.
#pragma once

#include "admission/draft.h"
#include "admission/faults.h"

namespace berth::admission {

// Before the label keys are merged.
std::optional<Refusal> validate_pod(const PodDraft& draft);
void check_pod_name(Faults& faults, const NewPod& pod);
// Of the fields that an update can change. A Pod that exists is not admitted again.
void check_mutable_pod_fields(Faults& faults, const Pod& pod);
// stored is the one that it replaces, or null.
std::optional<Refusal> validate_workload(const WorkloadResource& workload, const WorkloadResource* stored);
// All of that but the rules of an update.
void check_workload(Faults& faults, const WorkloadResource& workload);
// For the two places that can see such a change: the typed objects, and the whole documents.
void refuse_stateful_set_change(Faults& faults);
void refuse_job_template_change(Faults& faults);

// The parts that pods and templates share. path leads to the spec.
// merged holds the labels whose keys the API server merges into selectors: a pod's, and none for a template.
void check_pod_spec(Faults& faults, const FieldPath& path, const PodSpec& spec, const Labels& merged);
void check_resources(Faults& faults, const FieldPath& path, const PodSpec& spec, const Origins& origins);

}  // namespace berth::admission
