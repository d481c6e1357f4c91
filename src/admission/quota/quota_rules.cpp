#include "admission/quota/quota_rules.h"

#include "admission/draft.h"
#include "admission/faults.h"
#include "api/core/pod_requests.h"
#include "api/other_object.h"
#include "base/format.h"

namespace berth::admission {
namespace {

Symbol prefixed(std::string_view prefix, const Symbol& name) {
  return Symbol(std::string(prefix) + name.str());
}

bool is_compute(const Symbol& name) {
  return name == resource::cpu() || name == resource::memory() || name == resource::ephemeral_storage();
}

void add_pod(ResourceList& charge, const Pod& pod) {
  if (pod.is_finished()) return;
  charge[resource::pods()] = Quantity::of_units(1);
  for (const auto& [name, amount] : pod_requests(*pod.spec, {.status = &pod.status})) {
    const bool standard = is_compute(name) || resource::is_hugepages(name);
    if (standard) charge[name] = amount;
    if (standard || resource::is_extended(name)) charge[prefixed("requests.", name)] = amount;
  }
  for (const auto& [name, amount] : pod_limits(*pod.spec)) {
    if (is_compute(name)) charge[prefixed("limits.", name)] = amount;
  }
}

void add_claim(ResourceList& charge, const PersistentVolumeClaim& claim) {
  const Quantity size = Quantity::of_units(claim.terms.size.units(), claim.terms.size.format());
  charge[Symbol("requests.storage")] = size;
  if (claim.terms.storage_class.empty()) return;
  const std::string prefix = claim.terms.storage_class.str() + ".storageclass.storage.k8s.io/";
  charge[Symbol(prefix + "persistentvolumeclaims")] = Quantity::of_units(1);
  charge[Symbol(prefix + "requests.storage")] = size;
}

// Of a request's alternatives, each class counts the largest. One for all counts the most that a claim can
// have.
void add_devices(ResourceList& charge, const DeviceClaim& claim) {
  for (const DeviceRequest& request : claim.requests) {
    ResourceList largest;
    for (const ExactDeviceRequest& each : request.alternatives) {
      Quantity& amount = largest[Symbol(each.device_class.str() + ".deviceclass.resource.k8s.io/devices")];
      amount = std::max(amount, Quantity::of_units(each.wants_all ? kMostDevicesInClaim : each.count));
    }
    add_to(charge, largest);
  }
}

bool reaches_other_namespaces(const PodAffinity& affinity) {
  const auto reaches = [](const PodAffinityTerm& term) {
    return !term.namespaces.empty() || term.namespace_selector;
  };
  return std::ranges::any_of(affinity.required, reaches) ||
         std::ranges::any_of(affinity.preferred, reaches, &WeightedPodAffinityTerm::term);
}

bool accepts_name(const Requirement& scope, const Symbol& name) {
  return scope.accepts(name.empty() ? nullptr : &name);
}

bool pod_in_scope(const Requirement& scope, const PodSpec& spec) {
  if (scope.key == "Terminating") return spec.has_deadline;
  if (scope.key == "NotTerminating") return !spec.has_deadline;
  if (scope.key == "BestEffort") return qos_class(spec) == QosClass::BestEffort;
  if (scope.key == "NotBestEffort") return qos_class(spec) != QosClass::BestEffort;
  if (scope.key == "PriorityClass") return accepts_name(scope, spec.priority_class_name);
  return scope.key == "CrossNamespacePodAffinity" &&
         (reaches_other_namespaces(*spec.pod_affinity) || reaches_other_namespaces(*spec.pod_anti_affinity));
}

}  // namespace

ResourceList quota_charge(const Object& object) {
  ResourceList charge;
  const std::string name = resource_name_of(object);
  charge[Symbol("count/" + name)] = Quantity::of_units(1);
  constexpr auto kCountedByPlural =
      std::to_array<std::string_view>({"configmaps", "persistentvolumeclaims", "replicationcontrollers",
                                       "resourcequotas", "secrets", "services"});
  if (std::ranges::count(kCountedByPlural, name) > 0) charge[Symbol(name)] = Quantity::of_units(1);
  if (object.kind == Kind::Service) {
    const auto& service = static_cast<const Service&>(object);
    charge[Symbol("services.loadbalancers")] = Quantity::of_units(service.is_load_balancer ? 1 : 0);
    charge[Symbol("services.nodeports")] = Quantity::of_units(service.node_ports);
  }
  if (object.kind == Kind::Pod) add_pod(charge, static_cast<const Pod&>(object));
  if (object.kind == Kind::PersistentVolumeClaim)
    add_claim(charge, static_cast<const PersistentVolumeClaim&>(object));
  if (object.kind == Kind::ResourceClaim)
    add_devices(charge, *static_cast<const ResourceClaim&>(object).devices);
  return charge;
}

bool in_scope(const Quota& quota, const Object& object) {
  return std::ranges::all_of(quota.scopes, [&object](const Requirement& scope) {
    if (object.kind == Kind::Pod) return pod_in_scope(scope, *static_cast<const Pod&>(object).spec);
    return object.kind == Kind::PersistentVolumeClaim && scope.key == "VolumeAttributesClass" &&
           accepts_name(scope, static_cast<const PersistentVolumeClaim&>(object).terms.attributes_class);
  });
}

bool covers_namespace(const Cluster& cluster, const Quota& quota, const Symbol& ns) {
  if (quota.kind == Kind::ResourceQuota) return quota.meta.ns == ns;
  const auto* object = cluster.objects().find<Namespace>({{}, ns});
  if (object == nullptr) return std::ranges::find(quota.namespaces, ns) != quota.namespaces.end();
  if (!quota.namespace_labels && quota.namespace_annotations.empty()) return false;
  return (!quota.namespace_labels || quota.namespace_labels->matches(*object->meta.labels)) &&
         Selector::of(quota.namespace_annotations).matches(*object->meta.annotations);
}

}  // namespace berth::admission
