#include "simulation/controllers/rollout.h"

#include "admission/faults.h"
#include "simulation/apply/apply_target.h"
#include "simulation/controllers/controller.h"

namespace berth::simulation {
namespace {

template <class Mapped>
bool is_within(const Dictionary<Mapped>& part, const Dictionary<Mapped>& whole) {
  return std::ranges::all_of(part, [&](const auto& entry) {
    const Mapped* found = whole.find(entry.first);
    return found != nullptr && (*found <=> entry.second) == 0;
  });
}

// Admission adds values and containers, so the stored pod may have more than its manifest.
bool asks_the_same(const PodSpec& applied, const PodSpec& stored) {
  const auto has = [](const std::vector<Container>& containers) {
    return [&containers](const Container& wanted) {
      const auto found = std::ranges::find(containers, wanted.name, &Container::name);
      return found != containers.end() && is_within(wanted.resources.requests, found->resources.requests) &&
             is_within(wanted.resources.limits, found->resources.limits);
    };
  };
  return std::ranges::all_of(applied.containers, has(stored.containers)) &&
         std::ranges::all_of(applied.init_containers, has(stored.init_containers)) &&
         is_within(*applied.node_selector, *stored.node_selector) &&
         applied.node_affinity == stored.node_affinity && applied.scheduler_name == stored.scheduler_name &&
         (applied.priority_class_name.empty() || applied.priority_class_name == stored.priority_class_name) &&
         std::ranges::all_of(applied.volumes, [&](const Volume& each) {
           return std::ranges::count(stored.volumes, each) > 0;
         });
}

// An update may add tolerations.
bool eases_placement(const PodSpec& applied, const PodSpec& stored) {
  return std::ranges::any_of(*applied.tolerations, [&](const Toleration& each) {
    return std::ranges::count(*stored.tolerations, each) == 0;
  });
}

// For where the stored pod's document is not whole, and so validation could not compare the two.
Refusal refused_pod_update(const Object& pod) {
  Faults faults;
  faults.add(
      "spec: Forbidden: pod updates may not change fields other than `spec.containers[*].image`,"
      "`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to "
      "existing "
      "tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously "
      "negative)");
  faults.explain("the Pod exists, and its resources and placement cannot change; delete it first");
  return *faults.as_invalid(Kind::Pod, pod.meta.name.view());
}

// The API server does not take the object, so nothing happens.
class RefusedRollout : public Rollout {
 public:
  RefusedRollout(SimulatedApiServer& api_server, const Manifest& manifest) {
    progress_.refusal = *manifest.refusal;
    progress_.replicas = 1;
    if (manifest.new_pod) {
      progress_.sample = *manifest.new_pod;
    } else {
      const Revision revision(api_server.cluster(), as<WorkloadResource>(manifest.object));
      progress_.sample = revision.pod(0);
      progress_.replicas = revision.replicas();
    }
    progress_.rejected = std::max(progress_.replicas, 1);
    if (manifest.target && manifest.target->stored) progress_.change = Effect::Updated;
  }

  bool sync() override { return false; }
};

// Nothing tries a Pod again: all happens when it is applied.
class PodRollout : public Rollout {
 public:
  PodRollout(SimulatedApiServer& api_server, const Manifest& manifest) {
    progress_.replicas = 1;
    const ReplicaPtr stored = api_server.find(manifest.object->meta.key());
    if (manifest.is_stored_pod()) {
      progress_.change = Effect::Created;
      if (stored)
        progress_.change =
            stored->pod->spec == as<Pod>(manifest.object)->spec ? Effect::Unchanged : Effect::Updated;
      progress_.current = {api_server.store(as<Pod>(manifest.object))};
      progress_.current.front()->waited_before =
          progress_.change == Effect::Unchanged && stored->waited_before;
      return;
    }
    progress_.sample = *manifest.new_pod;
    if (stored && !update(api_server, manifest, stored)) return;
    create(api_server, *manifest.new_pod);
  }

  bool sync() override { return std::exchange(is_new_, false); }

 private:
  // Returns whether the pod is to be judged anew. Without a target, as for a fix, it is deleted first.
  bool update(SimulatedApiServer& api_server, const Manifest& manifest, const ReplicaPtr& stored) {
    const PodSpec& applied = *manifest.new_pod->pod->spec;
    const bool is_same = asks_the_same(applied, *stored->pod->spec);
    progress_.change = Effect::Updated;
    if (!is_same && manifest.target && !manifest.target->stored_is_whole) {
      progress_.refusal = refused_pod_update(*manifest.object);
      progress_.rejected = 1;
      return false;
    }
    const bool may_move =
        stored->state == Replica::State::Waiting && eases_placement(applied, *stored->pod->spec);
    if (may_move || (!is_same && !manifest.target)) {
      api_server.remove(*stored);
      return true;
    }
    progress_.change = Effect::Unchanged;
    progress_.current = {stored};
    return false;
  }

  void create(SimulatedApiServer& api_server, const NewPod& pod) {
    tl::expected<ReplicaPtr, Refusal> created = api_server.create(pod);
    if (created) return progress_.current.push_back(*created);
    progress_.refusal = std::move(created.error());
    progress_.rejected = 1;
  }

  bool is_new_ = true;
};

}  // namespace

std::unique_ptr<Rollout> start_rollout(SimulatedApiServer& api_server, const Manifest& given) {
  const Manifest manifest = api_server.reviewed(given);
  if (manifest.refusal) return std::make_unique<RefusedRollout>(api_server, manifest);
  switch (controller_type(manifest.object->kind)) {
    case ControllerType::None:
      return std::make_unique<PodRollout>(api_server, manifest);
    case ControllerType::StatefulSet:
      return stateful_set_rollout(api_server, as<WorkloadResource>(manifest.object));
    case ControllerType::DaemonSet:
      return daemon_set_rollout(api_server, as<WorkloadResource>(manifest.object));
    default:
      return replica_set_rollout(api_server, as<WorkloadResource>(manifest.object));
  }
}

}  // namespace berth::simulation
