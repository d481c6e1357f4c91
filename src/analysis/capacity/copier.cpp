#include "analysis/capacity/copier.h"

#include "admission/quota/quota_check.h"
#include "admission/quota/quota_usage.h"
#include "base/format.h"
#include "simulation/displacement.h"

namespace berth::analysis {

Copier::Copier(SimulatedApiServer& api_server, const Manifest& manifest)
    : api_server_(api_server), manifest_(manifest) {
  if (manifest.object->kind != Kind::Pod) {
    const Manifest reviewed = api_server.reviewed(manifest);
    revision_.emplace(api_server.cluster(), as<WorkloadResource>(reviewed.object));
    refusal_ = reviewed.refusal ? *reviewed.refusal : api_server.put(*revision_);
  }
  claims_per_pod_ = std::ssize(make(0).claims);
}

NewPod Copier::make(int32_t index) const {
  if (revision_) return revision_->pod(index);
  NewPod made = manifest_.new_pod ? *manifest_.new_pod : NewPod{unplaced(*as<Pod>(manifest_.object))};
  const auto pod = std::make_shared<Pod>(*made.pod);
  pod->meta.name = Symbol(fmt::format("{}-{}", pod->meta.name, index));
  pod->meta.uid = made_up_uid(pod->meta.key());
  pod->status.resource_claims = {};
  pod->status.extended_claim = {};
  if (made.source) made.claims = ephemeral_claims(*pod, *made.source);
  made.pod = pod;
  return made;
}

NewPod Copier::next_free() {
  while (true) {
    if (NewPod pod = make(index_++); !api_server_.find(pod.pod->meta.key())) return pod;
  }
}

Admission Copier::next() {
  const NewPod pod = next_free();
  if (refusal_) return {pod.pod, refusal_};
  // A stored pod has been through admission, so its copies meet only the quotas.
  PodAdmission admission = pod.source
                               ? api_server_.admit(pod)
                               : PodAdmission{{pod.pod, check_quotas(api_server_.cluster(), *pod.pod, nullptr,
                                                                     pod.pod->meta.name.view())}};
  // A copy whose claim is refused never runs.
  if (admission.claim_refusal) admission.refusal = std::move(admission.claim_refusal);
  if (!admission.refusal) charge(api_server_.cluster(), *admission.pod);
  return std::move(static_cast<Admission&>(admission));
}

std::vector<NotJudged> Copier::caveats() {
  const NewPod pod = make(0);
  return pod.source ? api_server_.caveats(pod).not_judged : std::vector<NotJudged>();
}

}  // namespace berth::analysis
