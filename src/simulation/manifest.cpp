#include "simulation/manifest.h"

#include "api/decode/decode.h"
#include "api/other_object.h"
#include "base/format.h"

namespace berth::simulation {
namespace {

std::shared_ptr<const NewPod> unstored(Pod pod, const DocumentPtr& document) {
  pod.meta.uid = {};
  pod.status = {};
  return std::make_shared<NewPod>(with_whole_document(new_pod(pod, document->root()), document));
}

}  // namespace

bool is_cut(Value tree, Kind kind) {
  return is_workload(kind) &&
         !template_in(tree, kind)["metadata"]["annotations"][kTemplateDigestAnnotation].is_null();
}

Result<Manifest> manifest_of(Kind kind, DocumentPtr document, const Symbol& default_namespace) {
  const Decoded decoded = decode_object(kind, document->root(), default_namespace.view());
  if (decoded.problem) return fail(*decoded.problem);
  Manifest manifest{.object = decoded.object, .document = std::move(document)};
  if (kind == Kind::Pod) manifest.new_pod = unstored(*as<Pod>(decoded.object), manifest.document);
  if (!is_cut(manifest.document->root(), kind))
    manifest.object = with_whole_document(manifest.object, manifest.document);
  return manifest;
}

ObjectPtr renamed(const ObjectPtr& object, const Symbol& name) {
  const auto rename = [&](auto copy) -> ObjectPtr {
    copy.meta.name = name;
    return std::make_shared<decltype(copy)>(std::move(copy));
  };
  return object->kind == Kind::Pod ? rename(*as<Pod>(object)) : rename(*as<WorkloadResource>(object));
}

Manifest with_at_least(Manifest manifest, int32_t replicas) {
  if (replicas == 0) return manifest;
  const auto workload = std::make_shared<WorkloadResource>(*as<WorkloadResource>(manifest.object));
  workload->replicas = std::max(workload->replicas.value_or(0), replicas);
  manifest.object = workload;
  manifest.least_replicas = replicas;
  return manifest;
}

}  // namespace berth::simulation
