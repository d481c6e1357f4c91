// The simulated API server's handling of the objects of -f that make no pods, and of deletions.
#include "admission/faults.h"
#include "admission/quota/quota_usage.h"
#include "api/other_object.h"
#include "base/format.h"
#include "simulation/apply/apply_target.h"
#include "simulation/simulated_api_server.h"

namespace berth::simulation {
namespace {

// Whether the quota counts more of the object's kind than berth has seen, so that it may be one of them.
bool may_be_counted(const Cluster& cluster, const Object& object, const QuotaShortfall& shortfall) {
  const auto seen =
      std::ranges::count_if(cluster.objects().in_namespace(Kind::Other, object.meta.ns),
                            [&](const ObjectPtr& each) { return kind_name(*each) == kind_name(object); });
  return shortfall.used > Quantity::of_units(seen);
}

// The PersistentVolumeClaimResize admission plugin. It says nothing where the claim's class is unknown.
std::optional<bool> may_take_size(const ClusterSnapshot& snapshot, const PersistentVolumeClaim& claim) {
  const ObjectStore& objects = snapshot.cluster().objects();
  const auto* stored = objects.find<PersistentVolumeClaim>(claim.meta.key());
  if (stored == nullptr || claim.terms.size <= stored->terms.size) return true;
  if (stored->terms.storage_class.empty()) return false;
  const auto* storage = objects.find<StorageClass>({{}, stored->terms.storage_class});
  if (storage != nullptr && storage->allows_expansion) return true;
  const bool is_known =
      storage != nullptr ? snapshot.settings().has_apply_fields : snapshot.knows_all(Kind::StorageClass);
  return is_known ? std::optional(false) : std::nullopt;
}

}  // namespace

std::optional<Refusal> SimulatedApiServer::apply(const Manifest& given) {
  const Manifest manifest = reviewed(given);
  if (manifest.refusal) return *manifest.refusal;
  const Object& object = *manifest.object;
  if (object.kind == Kind::PersistentVolumeClaim) {
    const std::optional<bool> allowed = may_take_size(snapshot_, *as<PersistentVolumeClaim>(manifest.object));
    if (!allowed)
      add_new(not_judged_,
              {{subject_of(object), "it grows, and the input does not tell whether its class allows that"}});
    if (!allowed.value_or(true)) {
      return forbidden(Refusal::Cause::Invalid, object, object.meta.name.view(),
                       "only dynamically provisioned pvc can be resized and the storageclass that provisions "
                       "the pvc must support resize");
    }
  }
  if (object.kind == Kind::Service && !snapshot_.settings().has_apply_fields &&
      cluster().objects().find(object.kind, object.meta.key()))
    cluster().put(manifest.object);  // its stored type is unknown, and is taken to be the same

  std::optional<Refusal> refusal = put(manifest.object);
  if (!refusal || object.kind != Kind::Other || refusal->shortfalls.empty() ||
      (manifest.target && manifest.target->is_absent) ||
      !may_be_counted(cluster(), object, refusal->shortfalls.front()))
    return refusal;
  add_new(not_judged_,
          {{subject_of(object),
            fmt::format("quota {} has no room for it if it is new, and the input does not tell whether it is",
                        refusal->shortfalls.front().quota.name)}});
  return std::nullopt;
}

void SimulatedApiServer::erase(const Object& object) {
  if (object.kind == Kind::Pod) {
    if (const ReplicaPtr replica = find(object.meta.key())) remove_gracefully(*replica);
    return;
  }
  if (operated_set(object) != nullptr) {
    for (const ReplicaPtr& replica : pods_of(static_cast<const WorkloadResource&>(object)))
      remove_gracefully(*replica);
    return;
  }
  const ObjectPtr stored = cluster().objects().find(object.kind, object.meta.key());
  if (!stored) return;
  std::vector<ObjectPtr> doomed = {stored};
  if (is_workload(stored->kind)) {
    for (const ReplicaPtr& replica : pods_of(*as<WorkloadResource>(stored))) remove_gracefully(*replica);
    if (const std::optional<Kind> owned = workload_info(stored->kind).makes) {
      for (const auto& [key, each] : cluster().objects().all(*owned)) {
        const OwnerReference& owner = *each->meta.controller;
        if (key.ns == stored->meta.ns && owner.name == stored->meta.name &&
            owner.kind == info(stored->kind).name)
          doomed.push_back(each);
      }
    }
  }
  for (const ObjectPtr& each : doomed) {
    refund(cluster(), *each);
    cluster().erase(each->kind, each->meta.key());
  }
}

}  // namespace berth::simulation
