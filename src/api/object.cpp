#include "api/object.h"

#include <array>

#include "api/decode/fields.h"

namespace berth::api {
namespace {

// Others can be large, and can hold secrets.
bool is_read(std::string_view annotation) {
  constexpr auto kPrefixes = std::to_array<std::string_view>({
      "batch.kubernetes.io/job-index-failure-count",
      "berth/node-pool",
      "berth/topology-key",
      "cluster-autoscaler.kubernetes.io/safe-to-evict",
      "cluster-autoscaler.kubernetes.io/scale-down-disabled",
      "cluster.x-k8s.io/owner-",
      "deployment.kubernetes.io/revision",
      "deprecated.daemonset.template.generation",
      kHelmHookAnnotation,
      "karpenter.sh/do-not-disrupt",
      "kubernetes.io/config.mirror",
      "machine.openshift.io/machine",
      "openshift.io/deployment-config.name",
      "scheduling.k8s.io/group-name",
      "storageclass.kubernetes.io/",
      "storageclass.beta.kubernetes.io/",
      "pv.kubernetes.io/",
      "scheduler.alpha.kubernetes.io/",
      "storage.alpha.kubernetes.io/",
      "volume.beta.kubernetes.io/",
      "volume.kubernetes.io/",
  });
  return std::ranges::any_of(kPrefixes,
                             [&](std::string_view prefix) { return annotation.starts_with(prefix); });
}

Interned<Labels> read_annotations(Fields& f) {
  Labels annotations;
  f.visit("annotations", 12, Fields::Shape::Map, [&](const Field& entry) {
    if (const std::string_view key = entry.key.value_or(""); is_read(key))
      read(entry, annotations[Symbol(key)]);
  });
  return Interned<Labels>(std::move(annotations));
}

Interned<OwnerReference> read_controller(Fields& f) {
  OwnerReference owner;
  f.each("ownerReferences", 13, [&](Fields& item) {
    bool is_controller = false;
    item("controller", 6, is_controller);
    if (!is_controller) return;
    item("apiVersion", 5, owner.api_version);
    item("kind", 1, owner.kind);
    item("name", 3, owner.name);
    item("uid", 4, owner.uid);
  });
  return Interned<OwnerReference>(std::move(owner));
}

}  // namespace

std::string ObjectKey::text() const { return ns.empty() ? name.str() : ns.str() + "/" + name.str(); }

void describe(Fields& f, ObjectMeta& meta) {
  std::optional<Time> deletion;
  f("name", 1, meta.name);
  f("namespace", 3, meta.ns);
  f("uid", 5, meta.uid);
  f("resourceVersion", 6, meta.resource_version);
  f("generation", 7, meta.generation);
  f("creationTimestamp", 8, meta.created);
  f("deletionTimestamp", 9, deletion);
  f("labels", 11, meta.labels);
  meta.terminating = deletion.has_value();
  meta.annotations = read_annotations(f);
  meta.controller = read_controller(f);
  if (meta.name.empty()) f("generateName", 2, meta.name);
}

}  // namespace berth::api
