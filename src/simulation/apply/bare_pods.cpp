#include "simulation/apply/bare_pods.h"

#include "admission/policies/review.h"
#include "admission/quota/quota_usage.h"
#include "engine/pod_budget.h"

namespace berth::simulation {

void BarePods::remove_namesake(const Pod& pod) {
  if (const ReplicaPtr namesake = api_server_.find(pod.meta.key())) api_server_.remove(*namesake);
}

const Pod* BarePods::admit(const NewPod& pod) {
  remove_namesake(*pod.pod);
  PodAdmission admission = api_server_.admit(pod);
  if (!admission.refusal) charge(api_server_.cluster(), *admission.pod);
  listener_(pod, admission.refusal ? &*admission.refusal : nullptr);
  return admission.refusal ? nullptr : created_.emplace_back(std::move(admission.pod)).get();
}

void BarePods::create(const NewPod& pod) { admit(pod); }

// Its name is valid. So only policies, quotas, claims of its own and the limit on work can set it apart from
// its model.
void BarePods::create(const FurtherPod& pod) {
  const auto address = reinterpret_cast<uintptr_t>(pod.model.get());
  if (const auto* precedent = lookup(precedents_, address)) {
    remove_namesake(*created_.emplace_back(with_name(*precedent->second, pod.name)));
    return api_server_.cluster().work().spend(1);
  }
  const NewPod named = with_name(*pod.model, pod.name);
  const Pod* admitted = admit(named);
  if (admitted != nullptr && named.claims.empty() && !has_many_rules(*admitted) &&
      !has_hooks(api_server_.cluster(), api_server_.snapshot().settings()) &&
      quotas_over(api_server_.cluster(), admitted->meta.ns).empty())
    precedents_[address] = {pod.model, admitted};
}

void BarePods::hand_over() {
  if (created_.empty()) return;
  precedents_ = decltype(precedents_)();
  for (const PodPtr& pod : std::exchange(created_, {})) api_server_.enqueue(pod);
}

std::vector<PodPtr> BarePods::take_waiting() {
  const std::vector<PodPtr> others = api_server_.waiting();
  created_.insert(created_.begin(), others.begin(), others.end());
  return std::move(created_);
}

}  // namespace berth::simulation
