#include "admission/admitter.h"

#include "admission/policies/review.h"
#include "admission/resized_spec.h"
#include "admission/validation/syntax.h"
#include "admission/validation/validation.h"

namespace berth::admission {
namespace {

constexpr size_t kPairs = 128;

// Each admitted pod may change these, and admit_spec() reads none of them.
constexpr std::array kChargedKinds = {Kind::ResourceQuota, Kind::ClusterResourceQuota,
                                      Kind::PersistentVolumeClaim, Kind::PersistentVolume,
                                      Kind::ResourceClaim};

bool has_valid_metadata(const NewPod& pod, const Interned<Labels>& valid_labels) {
  Faults faults;
  check_pod_name(faults, pod);
  if (pod.pod->meta.labels != valid_labels) check_labels(faults, "metadata.labels", *pod.pod->meta.labels);
  return faults.empty();
}

bool may_have_label_keys(const PodSpec& spec) {
  return !spec.pod_affinity.is_default() || !spec.pod_anti_affinity.is_default() ||
         !spec.topology_spread.is_default();
}

}  // namespace

Admitter::Request Admitter::Request::of(const NewPod& pod, bool is_whole, bool with_labels) {
  return {PodSignature::of(*pod.pod, {.spec = true, .labels = with_labels}),
          with_labels,
          is_of_deployment_config(*pod.pod),
          pod.source->security,
          pod.source->service_account,
          !pod.pod->node_name.empty(),
          is_whole ? pod.source : nullptr,
          is_whole && pod.workload == nullptr ? pod.shown_name : std::string()};
}

bool Admitter::Request::matches(const NewPod& pod, bool with_spec) const {
  return signature.is_of(*pod.pod, {.spec = with_spec, .labels = has_labels}) &&
         security == pod.source->security && service_account == pod.source->service_account &&
         names_node != pod.pod->node_name.empty() && (!source || source == pod.source) &&
         (shown_name.empty() || shown_name == pod.shown_name) &&
         is_deployed == is_of_deployment_config(*pod.pod);
}

// Two places for each hash, since two apps that roll out together would else keep ousting each other.
Admitter::Memory& Admitter::memory_of(const NewPod& pod) {
  uint64_t version = cluster_.objects().version() + 1;
  for (const Kind kind : kChargedKinds) version -= cluster_.objects().version(kind);
  if (last_ != nullptr && last_->version == version && last_->request.matches(pod)) return *last_;
  memories_.resize(2 * kPairs + 2);
  const bool is_whole = has_hooks(cluster_, settings_);
  const bool with_labels = is_whole || may_have_label_keys(*pod.pod->spec);
  const uint64_t place = pod.pod->meta.ns.hash() + (with_labels ? pod.pod->meta.labels.hash() : 0);
  const uint64_t hash = mix(pod.pod->spec.hash(), mix(0, place));
  const bool is_repeat = repeats_.note(hash);
  Memory* pair = &memories_[2 * (is_repeat || is_whole ? hash % kPairs : kPairs)];
  for (Memory& memory : std::span(pair, 2)) {
    if (memory.version == version && memory.request.matches(pod)) return *(last_ = &memory);
  }
  last_ = &pair[pair[0].arrival < pair[1].arrival ? 0 : 1];
  last_->request = Request::of(pod, is_whole, with_labels);
  last_->version = version;
  last_->arrival = ++arrivals_;
  last_->accepted.reset();
  last_->caveats.reset();
  return *last_;
}

// A refusal names its pod, so it is never used again.
Admission Admitter::admit(const NewPod& pod) {
  const Memory* before = last_;
  Memory& memory = memory_of(pod);
  std::optional<SpecAdmission>& accepted = memory.accepted;
  // The pods of a StatefulSet or a DaemonSet all differ, so each is a copy that is checked anew.
  constexpr uint64_t kOrdinarySteps = 20'000;
  const uint64_t steps = (accepted ? 1 : 32) * (pod.pod->spec.weight() + pod.pod->meta.labels.weight());
  cluster_.work().spend(steps);
  cluster_.work().spend_excess(steps, kOrdinarySteps);
  if (!accepted && before != nullptr && before->accepted && before->version == memory.version &&
      before->request.matches(pod, false)) {
    accepted = admit_resized(cluster_, settings_, pod, *before->request.signature.spec, *before->accepted);
    if (accepted) memory.caveats = before->caveats;
  }
  if (!accepted || !has_valid_metadata(pod, memory.valid_labels)) {
    SpecAdmission spec = admit_spec(cluster_, settings_, pod);
    if (spec.refusal) return finish_admission(cluster_, pod, spec);
    accepted = std::move(spec);
  }
  if (memory.valid_labels != pod.pod->meta.labels) memory.valid_labels = pod.pod->meta.labels;
  return finish_admission(cluster_, pod, *accepted);
}

const Caveats& Admitter::caveats(const NewPod& pod) {
  std::optional<Caveats>& caveats = memory_of(pod).caveats;
  if (!caveats) caveats = caveats_of(cluster_, settings_, pod);
  return *caveats;
}

}  // namespace berth::admission
