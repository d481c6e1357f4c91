#include "admission/admitter.h"

#include "admission/policies/review.h"
#include "admission/validation/validation.h"

namespace berth::admission {
namespace {

constexpr size_t kPairs = 128;
constexpr PodSignature::Parts kAdmitted{.spec = true, .labels = true};

// Each admitted pod may change these, and admit_spec() reads none of them.
constexpr std::array kChargedKinds = {Kind::ResourceQuota, Kind::ClusterResourceQuota,
                                      Kind::PersistentVolumeClaim, Kind::PersistentVolume,
                                      Kind::ResourceClaim};

bool has_valid_name(const NewPod& pod) {
  Faults faults;
  check_pod_name(faults, pod);
  return faults.empty();
}

}  // namespace

Admitter::Request Admitter::Request::of(const NewPod& pod, bool is_whole) {
  return {PodSignature::of(*pod.pod, kAdmitted), pod.source->security, pod.source->service_account,
          !pod.pod->node_name.empty(), is_whole ? pod.source : nullptr};
}

bool Admitter::Request::matches(const NewPod& pod) const {
  return signature.is_of(*pod.pod, kAdmitted) && security == pod.source->security &&
         service_account == pod.source->service_account && names_node != pod.pod->node_name.empty() &&
         (!source || source == pod.source);
}

// Two places for each hash, since two apps that roll out together would else keep ousting each other.
Admitter::Memory& Admitter::memory_of(const NewPod& pod) {
  uint64_t version = cluster_.objects().version() + 1;
  for (const Kind kind : kChargedKinds) version -= cluster_.objects().version(kind);
  memories_.resize(2 * kPairs);
  Memory* pair = &memories_[2 * (mix(pod.pod->spec.hash(), mix(0, pod.pod->meta.labels.hash())) % kPairs)];
  for (Memory& memory : std::span(pair, 2)) {
    if (memory.version == version && memory.request.matches(pod)) return memory;
  }
  pair[1] = std::exchange(pair[0], {Request::of(pod, has_hooks(cluster_, settings_)), version});
  return pair[0];
}

// A refusal names its pod, so it is never used again.
Admission Admitter::admit(const NewPod& pod) {
  std::optional<SpecAdmission>& accepted = memory_of(pod).accepted;
  // The pods of a StatefulSet or a DaemonSet all differ, so each is a copy that is checked anew.
  constexpr uint64_t kOrdinarySteps = 20'000;
  const uint64_t steps = (accepted ? 1 : 32) * (pod.pod->spec.weight() + pod.pod->meta.labels.weight());
  cluster_.work().spend(steps);
  cluster_.work().spend_excess(steps, kOrdinarySteps);
  if (!accepted || !has_valid_name(pod)) {
    SpecAdmission spec = admit_spec(cluster_, settings_, pod);
    if (spec.refusal) return finish_admission(cluster_, pod, spec);
    accepted = std::move(spec);
  }
  return finish_admission(cluster_, pod, *accepted);
}

const Caveats& Admitter::caveats(const NewPod& pod) {
  std::optional<Caveats>& caveats = memory_of(pod).caveats;
  if (!caveats) caveats = caveats_of(cluster_, settings_, pod);
  return *caveats;
}

}  // namespace berth::admission
