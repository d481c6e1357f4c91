#include "workloads/ownership.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::workloads {
namespace {

// For an input that has a Deployment and its pods, but not the ReplicaSet between them.
Owner deployment_by_name(const Cluster& cluster, const Object& pod, const Owner& set) {
  const std::string suffix = "-" + pod.meta.labels->get("pod-template-hash").str();
  const std::string_view name = set.key.name.view();
  if (!name.ends_with(suffix)) return set;
  const ObjectKey key{set.key.ns, Symbol(name.substr(0, name.size() - suffix.size()))};
  return cluster.objects().find(Kind::Deployment, key) ? Owner{Symbol("Deployment"), key} : set;
}

}  // namespace

WorkloadPtr controller_of(const Cluster& cluster, const Object& object) {
  const OwnerReference& owner = *object.meta.controller;
  const std::optional<Kind> kind = find_kind(owner.api_version.view(), owner.kind.view());
  if (!kind || !is_workload(*kind)) return nullptr;
  return as<WorkloadResource>(cluster.objects().find(*kind, {object.meta.ns, owner.name}));
}

WorkloadPtr outer_controller_of(const Cluster& cluster, const Object& object) {
  const WorkloadPtr controller = controller_of(cluster, object);
  const WorkloadPtr outer = controller ? controller_of(cluster, *controller) : nullptr;
  return outer ? outer : controller;
}

bool makes_pods_still(const WorkloadResource& workload) {
  const JobTerms& job = workload.job;
  const bool is_done = job.finished || workload.paused || (!job.completions && job.succeeded > 0);
  return !workload.meta.terminating && (controller_type(workload.kind) != ControllerType::Job || !is_done);
}

std::string Owner::subject() const { return fmt::format("{}/{}", kind, key.text()); }

Owner owner_of(const Cluster& cluster, const Object& object) {
  const OwnerReference& controller = *object.meta.controller;
  if (controller.kind.empty() || controller.kind == "Node" ||
      controller_type(object.kind) == ControllerType::Job)
    return {Symbol(info(object.kind).name), object.meta.key()};
  Owner direct{controller.kind, {object.meta.ns, controller.name}};
  const bool is_set = controller.kind == "ReplicaSet";
  if (!is_set && controller.kind != "ReplicationController") return direct;
  const ObjectPtr set =
      cluster.objects().find(is_set ? Kind::ReplicaSet : Kind::ReplicationController, direct.key);
  if (!set) return is_set ? deployment_by_name(cluster, object, direct) : direct;
  const OwnerReference& above = *set->meta.controller;
  return above.kind.empty() ? direct : Owner{above.kind, {object.meta.ns, above.name}};
}

WorkloadPtr workload_of(const Cluster& cluster, const Owner& owner) {
  for (const KindInfo& each : all_kinds()) {
    if (is_workload(each.kind) && owner.kind == each.name)
      return as<WorkloadResource>(cluster.objects().find(each.kind, owner.key));
  }
  return nullptr;
}

int64_t ordinal_in(const Symbol& pod) {
  return parse_integer(pod.view().substr(pod.view().rfind('-') + 1)).value_or(-1);
}

}  // namespace berth::workloads
