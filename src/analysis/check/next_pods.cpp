#include "analysis/check/next_pods.h"

#include "base/format.h"

namespace berth::analysis {
namespace {

// Empty if there is none, so that only the scores keep the pod from such a node.
Symbol node_of_other_os(const Cluster& cluster, const PodSpec& spec) {
  if (spec.os.empty()) return {};
  for (const NodeId id : cluster.nodes().present()) {
    const Node& node = cluster.nodes()[id];
    if (runs_other_os(node, spec) && selects(spec, node) &&
        blocking_taint(*spec.tolerations, node.taints) == nullptr)
      return node.meta.name;
  }
  return {};
}

// Empty if it fits, or if it lacks only its claims, which are made with it.
std::string why_pending(Engine& engine, const PodPtr& pod) {
  const Decision decision = engine.decide(pod);
  const std::optional<Failure>& failure = decision.failure;
  if (!failure || failure->gated || failure->before_filtering ||
      failure->preemption.outcome == Preemption::Outcome::Planned)
    return {};
  return decision.message();
}

}  // namespace

std::string_view why_no_pod(const WorkloadResource& workload, const Progress& progress) {
  const ControllerType type = controller_type(workload.kind);
  if (workload.operated && workload.operated->is_suspended) return "it is suspended";
  if (workload.paused) return type == ControllerType::Job ? "it is suspended" : "it is paused";
  if (progress.replicas == 0)
    return type == ControllerType::DaemonSet ? "no node is eligible" : "it asks for no pods";
  return workload.strategy.type == UpdateStrategy::Type::OnDelete ? "its pods stay until they are deleted"
                                                                  : "its partition leaves every pod as it is";
}

std::vector<Warning> next_pod_warnings(const ClusterSnapshot& snapshot, Schedulers& schedulers,
                                       const Manifest& manifest, const Progress& progress) {
  if (!progress.sample || progress.change == Effect::Unchanged || !snapshot.shows_room() ||
      controller_type(manifest.object->kind) == ControllerType::DaemonSet)
    return {};
  const bool makes_none = progress.current.empty() && progress.old.empty();
  if (!makes_none && progress.sample->pod->spec->os.empty()) return {};
  const Admission admission = admit_pod(snapshot.cluster(), snapshot.settings(), *progress.sample);
  if (admission.refusal || !admission.pod->node_name.empty()) return {};

  std::vector<Warning> warnings;
  const auto warn = [&](std::string code, std::string message) {
    warnings.push_back({std::move(code), subject_of(*manifest.object), std::move(message), manifest.source});
  };
  if (const Symbol node = node_of_other_os(snapshot.cluster(), *admission.pod->spec); !node.empty()) {
    warn("OtherOs",
         fmt::format("the scheduler does not read spec.os, and may send a pod to {}, whose kubelet "
                     "would refuse it; add the nodeSelector {}={}",
                     node, kOsLabel, admission.pod->spec->os));
  }
  if (Engine* engine = makes_none ? schedulers.find(*admission.pod) : nullptr) {
    const OperatedSet* set = operated_set(*manifest.object);
    if (const std::string message = why_pending(*engine, admission.pod); !message.empty()) {
      warn("NextPodPending",
           fmt::format("{} makes no pod now, and its first would stay Pending: {}",
                       set != nullptr && set->is_spare ? "its pod set " + set->name : "it", message));
    }
  }
  return warnings;
}

}  // namespace berth::analysis
