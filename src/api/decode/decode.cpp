#include "api/decode/decode.h"

#include "api/core/classes.h"
#include "api/core/groups.h"
#include "api/core/node.h"
#include "api/core/pod.h"
#include "api/decode/fields.h"
#include "api/devices/resource_claim.h"
#include "api/policy/admission_hooks.h"
#include "api/policy/limit_range.h"
#include "api/policy/openshift.h"
#include "api/policy/quota.h"
#include "api/storage/storage.h"
#include "api/workloads/autoscaler.h"
#include "api/workloads/workload.h"

namespace berth::api {
namespace {

template <class T>
ObjectPtr make(Fields& f, Object&& head) {
  auto object = std::make_shared<T>();
  static_cast<Object&>(*object) = std::move(head);
  describe(f, *object);
  return object;
}

ObjectPtr read_body(Fields& f, Object head) {
  if (is_workload(head.kind)) return make<WorkloadResource>(f, std::move(head));
  if (is_pod_group(head.kind)) return make<PodGroup>(f, std::move(head));
  switch (head.kind) {
    case Kind::Namespace:
      return make<Namespace>(f, std::move(head));
    case Kind::Node:
      return make<Node>(f, std::move(head));
    case Kind::Pod:
      return make<Pod>(f, std::move(head));
    case Kind::Service:
      return make<Service>(f, std::move(head));
    case Kind::PodDisruptionBudget:
      return make<PodDisruptionBudget>(f, std::move(head));
    case Kind::PersistentVolume:
      return make<PersistentVolume>(f, std::move(head));
    case Kind::PersistentVolumeClaim:
      return make<PersistentVolumeClaim>(f, std::move(head));
    case Kind::StorageClass:
      return make<StorageClass>(f, std::move(head));
    case Kind::CSINode:
      return make<CSINode>(f, std::move(head));
    case Kind::CSIDriver:
      return make<CSIDriver>(f, std::move(head));
    case Kind::CSIStorageCapacity:
      return make<CSIStorageCapacity>(f, std::move(head));
    case Kind::VolumeAttachment:
      return make<VolumeAttachment>(f, std::move(head));
    case Kind::ResourceClaim:
      return make<ResourceClaim>(f, std::move(head));
    case Kind::ResourceSlice:
      return make<ResourceSlice>(f, std::move(head));
    case Kind::DeviceClass:
      return make<DeviceClass>(f, std::move(head));
    case Kind::DeviceTaintRule:
      return make<DeviceTaintRule>(f, std::move(head));
    case Kind::ResourceClaimTemplate:
      return make<ResourceClaimTemplate>(f, std::move(head));
    case Kind::PriorityClass:
      return make<PriorityClass>(f, std::move(head));
    case Kind::RuntimeClass:
      return make<RuntimeClass>(f, std::move(head));
    case Kind::HorizontalPodAutoscaler:
      return make<HorizontalPodAutoscaler>(f, std::move(head));
    case Kind::LimitRange:
      return make<LimitRange>(f, std::move(head));
    case Kind::ResourceQuota:
    case Kind::ClusterResourceQuota:
      return make<Quota>(f, std::move(head));
    case Kind::MutatingWebhookConfiguration:
    case Kind::ValidatingWebhookConfiguration:
      return make<WebhookConfiguration>(f, std::move(head));
    case Kind::ValidatingAdmissionPolicy:
    case Kind::MutatingAdmissionPolicy:
      return make<AdmissionPolicy>(f, std::move(head));
    case Kind::ValidatingAdmissionPolicyBinding:
    case Kind::MutatingAdmissionPolicyBinding:
      return make<PolicyBinding>(f, std::move(head));
    case Kind::ServiceAccount:
      return make<ServiceAccount>(f, std::move(head));
    case Kind::ClusterResourceOverride:
      return make<ClusterResourceOverride>(f, std::move(head));
    case Kind::OpenShiftScheduler:
      return make<OpenShiftScheduler>(f, std::move(head));
    default:  // only its metadata matters
      return std::make_shared<Object>(std::move(head));
  }
}

// Validation has gaps, and spares what was stored before a rule came. A node or another object of the whole
// cluster bears on every answer, so it is never used in part. Nor is a pod placed by a part of its spec.
bool could_be_a_tenants(const Object& object, const Problems& problems) {
  if (object.kind == Kind::Pod) {
    const auto& pod = static_cast<const Pod&>(object);
    if (pod.node_name.empty() || pod.spec->containers.empty()) return false;
  }
  return !problems.malformed && !object.meta.uid.empty() && !object.meta.name.empty() &&
         info(object.kind).scope == KindInfo::Scope::Namespace;
}

Decoded decode(Kind kind, const Field& root, std::string_view default_namespace) {
  Fields f(root);
  Object head{kind, {}};
  f("metadata", 1, head.meta);
  f.require(!head.meta.name.empty(), "metadata", "name is required");
  if (info(kind).scope == KindInfo::Scope::Cluster) {
    head.meta.ns = {};
  } else if (head.meta.ns.empty()) {
    head.meta.ns = Symbol(default_namespace);
  }
  Decoded decoded{read_body(f, std::move(head))};
  const Problems& problems = *root.problems;
  if (problems.found.empty()) {
    decoded.unread = problems.of_pod_status;
  } else {
    decoded.problem = problems.found.front();
    if (could_be_a_tenants(*decoded.object, problems)) decoded.unread = decoded.problem;
  }
  return decoded;
}

}  // namespace

Decoded decode_object(Kind kind, Value tree, std::string_view default_namespace) {
  Problems problems;
  return decode(kind, root_field(tree, problems), default_namespace);
}

Decoded decode_object(Kind kind, Value tree, std::vector<Value>& asked) {
  Problems problems{.asked = &asked};
  return decode(kind, root_field(tree, problems), "default");
}

bool reads_protobuf(Kind kind) { return kind == Kind::Pod || kind == Kind::Node; }

Decoded decode_protobuf(Kind kind, std::string_view message) {
  Problems problems;
  return decode(kind, root_field(message, problems), {});
}

}  // namespace berth::api
