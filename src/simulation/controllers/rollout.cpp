#include "simulation/controllers/rollout.h"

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
         std::ranges::all_of(
             applied.volumes,
             [&](const Volume& each) { return std::ranges::count(stored.volumes, each) > 0; }) &&
         std::ranges::all_of(*applied.tolerations, [&](const Toleration& each) {
           return std::ranges::count(*stored.tolerations, each) > 0;
         });
}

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
    if (stored && asks_the_same(*manifest.new_pod->pod->spec, *stored->pod->spec)) {
      progress_.change = Effect::Unchanged;
      progress_.current = {stored};
      return;
    }
    if (stored) replace(api_server, *stored);
    create(api_server, *manifest.new_pod);
  }

  bool sync() override { return std::exchange(is_new_, false); }

 private:
  void replace(SimulatedApiServer& api_server, Replica& stored) {
    api_server.remove(stored);
    progress_.change = Effect::Updated;
    progress_.warnings.emplace_back(
        "the Pod exists, and apply cannot change its resources or placement; it is judged as if it were "
        "deleted first");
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

std::unique_ptr<Rollout> start_rollout(SimulatedApiServer& api_server, const Manifest& manifest) {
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
