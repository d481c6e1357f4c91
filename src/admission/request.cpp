#include "admission/request.h"

#include <array>

namespace berth::admission {
namespace {

// Without the server's discovery, this goes by the names of Kubernetes' own kinds, which others follow.
bool is_cluster_scoped(std::string_view kind) {
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"APIService", "CertificateSigningRequest", "CustomResourceDefinition", "FlowSchema", "IPAddress",
       "PodSecurityPolicy", "PriorityLevelConfiguration", "ResourceSlice", "ServiceCIDR",
       "VolumeSnapshotContent"});
  return kind.starts_with("Cluster") || kind.ends_with("Class") || std::ranges::count(kOthers, kind) > 0;
}

}  // namespace

DocumentPtr copy_document(Value tree) {
  auto document = std::make_shared<Document>();
  document->copy(tree, {});
  return document;
}

AdmissionRequest creation_of(const Object& object) {
  const KindInfo& kind = info(object.kind);
  return {std::string(kind.group()), std::string(kind.name), object.meta.ns, object.meta.labels,
          AdmissionRequest::Operation::Create};
}

AdmissionRequest request_for(Value object, std::string_view api_version, std::string_view kind,
                             std::string_view default_namespace) {
  const size_t slash = api_version.find('/');
  AdmissionRequest request{std::string(api_version.substr(0, slash == std::string_view::npos ? 0 : slash)),
                           std::string(kind)};
  const std::string_view ns = object["metadata"]["namespace"].text();
  if (!is_cluster_scoped(kind)) request.ns = Symbol(ns.empty() ? default_namespace : ns);
  Labels labels;
  for (const Value label : object["metadata"]["labels"]) labels[Symbol(label.key())] = Symbol(label.text());
  request.labels = Interned<Labels>(std::move(labels));
  return request;
}

}  // namespace berth::admission
