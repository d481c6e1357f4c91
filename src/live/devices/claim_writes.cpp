#include "live/devices/claim_writes.h"

#include "base/format.h"
#include "client/wire.h"
#include "live/writes.h"

namespace berth::live {
namespace {

constexpr std::string_view kFenceAnnotation = "berth/fenced-version";

// Field numbers.
constexpr int kClaimMetadata = 1;
constexpr int kClaimStatus = 3;
constexpr int kMetaVersion = 6;
constexpr int kMetaAnnotations = 12;
constexpr int kMetaFinalizers = 14;
constexpr int kStatusReservedFor = 2;
constexpr int kConsumerResource = 3;
constexpr int kConsumerName = 4;
constexpr int kConsumerUid = 5;

std::string claim_path(const ResourceClaim& claim, std::string_view subresource) {
  return object_path(Kind::ResourceClaim, claim.meta.key()).append(subresource);
}

// json has one map open besides the patch's own.
ClaimWrite claim_patch(const ResourceClaim& claim, std::string_view subresource, JsonWriter& json) {
  return {{.method = Method::Patch,
           .path = claim_path(claim, subresource),
           .body = json.close_map().close_map().take(),
           .content_type = kStrategicPatchType}};
}

ClaimWrite claim_merge(const ResourceClaim& claim, std::string_view subresource, const std::string& metadata,
                       const std::string& others = {}) {
  return {{.method = Method::Put, .path = claim_path(claim, subresource), .content_type = kProtobufType},
          protobuf_field(kClaimMetadata,
                         protobuf_field(kMetaVersion, claim.meta.resource_version.str()) + metadata) +
              others};
}

JsonWriter start_status_patch(const ObjectMeta& meta) {
  JsonWriter json = start_patch(meta);
  json.close_map().key("status").open_map();
  return json;
}

template <class Symbols>
void write_symbols(JsonWriter& json, std::string_view name, const Symbols& symbols) {
  if (symbols.empty()) return;
  json.key(name).open_list();
  for (const Symbol& each : symbols) json.value(each);
  json.close_list();
}

void write_node_requirements(JsonWriter& json, std::string_view name, const std::vector<Requirement>& all) {
  if (all.empty()) return;
  json.key(name).open_list();
  for (const Requirement& each : all) {
    json.open_map().field("key", each.key).field("operator", each.operator_name());
    write_symbols(json, "values", each.values);
    json.close_map();
  }
  json.close_list();
}

void write_node_selector(JsonWriter& json, const NodeSelector& selector) {
  json.key("nodeSelector").open_map().key("nodeSelectorTerms").open_list();
  for (const NodeSelectorTerm& term : selector.terms) {
    write_node_requirements(json.open_map(), "matchExpressions", term.expressions);
    write_node_requirements(json, "matchFields", term.fields);
    json.close_map();
  }
  json.close_list().close_map();
}

// The controller that evicts for device taints reads them from the result.
void write_device_tolerations(JsonWriter& json, const ExactDeviceRequest& request) {
  if (request.tolerations.empty()) return;
  json.key("tolerations").open_list();
  for (size_t i = 0; i < request.tolerations.size(); ++i) {
    const Toleration& each = request.tolerations[i];
    json.open_map().field("key", each.key).field("value", each.value);
    json.field("operator", each.op == Toleration::Operator::Exists ? "Exists" : "Equal");
    if (each.effect != TaintEffect::Any)
      json.field("effect", each.effect == TaintEffect::NoExecute ? "NoExecute" : "NoSchedule");
    if (request.toleration_seconds[i]) json.field("tolerationSeconds", *request.toleration_seconds[i]);
    json.close_map();
  }
  json.close_list();
}

// A UUID that no other share has.
std::string share_id(const ResourceClaim& claim, size_t index) {
  const uint64_t high =
      mix(mix(hash_of(claim.meta.uid.str()), hash_of(claim.meta.resource_version.str())), index);
  const uint64_t low = mix(mix(hash_of(claim.meta.uid.str()), high), claim.meta.key().hash());
  return fmt::format("{:08x}-{:04x}-4{:03x}-8{:03x}-{:012x}", high >> 32U, (high >> 16U) & 0xffffU,
                     high & 0xfffU, low >> 52U, low & 0xffffffffffffU);
}

void write_result(JsonWriter& json, const ResourceClaim& claim, const AllocatedDevice& result, size_t index) {
  json.open_map().field("request", result.request).field("driver", result.device.driver);
  json.field("pool", result.device.pool).field("device", result.device.name);
  if (result.admin_access) json.field("adminAccess", true);
  write_device_tolerations(json, *claim.devices->find(result.request));
  write_symbols(json, "bindingConditions", result.binding_conditions->ready);
  write_symbols(json, "bindingFailureConditions", result.binding_conditions->failed);
  if (result.is_share) {
    json.field("shareID", share_id(claim, index)).key("consumedCapacity").open_map();
    for (const auto& [name, amount] : result.consumed) json.field(name.view(), amount.text());
    json.close_map();
  }
  json.close_map();
}

void write_device_config(JsonWriter& json, std::string_view source, const DeviceConfig& config,
                         const std::vector<Symbol>& requests) {
  write_symbols(json.open_map().field("source", source), "requests", requests);
  json.key("opaque").open_map().field("driver", config.driver);
  json.key("parameters").raw(config.parameters.empty() ? "{}" : config.parameters).close_map().close_map();
}

// Each class's entries once, for the requests that used it; then the claim's, but for those of subrequests
// that were not chosen.
Result<> write_configs(JsonWriter& json, const ObjectStore& objects, const DeviceClaim& claim,
                       const Allocation& allocation) {
  std::vector<Symbol> chosen;
  std::vector<std::pair<Symbol, std::vector<Symbol>>> classes;
  for (const AllocatedDevice& result : allocation.results) {
    if (std::ranges::count(chosen, result.request) > 0) continue;
    chosen.push_back(result.request);
    const Symbol& name = claim.find(result.request)->device_class;
    auto known = std::ranges::find_if(classes, [&](const auto& each) { return each.first == name; });
    if (known == classes.end()) known = classes.insert(known, {name, {}});
    known->second.push_back(result.request);
  }
  json.key("config").open_list();
  for (const auto& [name, requests] : classes) {
    const auto* device_class = objects.find<DeviceClass>({{}, name});
    if (device_class == nullptr) return fail(fmt::format("device class {} does not exist", name));
    for (const DeviceConfig& each : device_class->config)
      write_device_config(json, "FromClass", each, requests);
  }
  for (const DeviceConfig& each : claim.config) {
    const auto covers = [&](const Symbol& name) { return covers_request(each.requests, name); };
    if (each.requests.empty() || std::ranges::any_of(chosen, covers))
      write_device_config(json, "FromClaim", each, each.requests);
  }
  json.close_list();
  return {};
}

void write_consumers(JsonWriter& json, std::span<const PodPtr> pods) {
  json.key("reservedFor").open_list();
  for (const PodPtr& pod : pods)
    json.open_map()
        .field("resource", "pods")
        .field("name", pod->meta.name)
        .field("uid", pod->meta.uid)
        .close_map();
  json.close_list();
}

}  // namespace

ClaimWrite finalizer_write(const ResourceClaim& claim) {
  if (claim.has_parameters) return claim_merge(claim, {}, protobuf_field(kMetaFinalizers, kClaimFinalizer));
  JsonWriter json = start_patch(claim.meta);
  return claim_patch(claim, {}, json.key("finalizers").open_list().value(kClaimFinalizer).close_list());
}

ClaimWrite fence_write(const ResourceClaim& claim) {
  const std::string version = claim.meta.resource_version.str();
  if (claim.has_parameters) {
    return claim_merge(
        claim, {},
        protobuf_field(kMetaAnnotations, protobuf_field(1, kFenceAnnotation) + protobuf_field(2, version)));
  }
  JsonWriter json = start_patch(claim.meta);
  return claim_patch(claim, {},
                     json.key("annotations").open_map().field(kFenceAnnotation, version).close_map());
}

Result<ClaimWrite> allocation_write(const ObjectStore& objects, const ResourceClaim& claim,
                                    const Allocation& allocation, std::span<const PodPtr> pods) {
  JsonWriter json = start_status_patch(claim.meta);
  json.key("allocation").open_map().key("devices").open_map().key("results").open_list();
  for (size_t i = 0; i < allocation.results.size(); ++i) write_result(json, claim, allocation.results[i], i);
  if (Result<> written = write_configs(json.close_list(), objects, *claim.devices, allocation); !written)
    return fail(written.error());
  json.close_map();
  if (allocation.node_selector) write_node_selector(json, *allocation.node_selector);
  if (allocation.time) json.field("allocationTimestamp", format_time(*allocation.time));
  write_consumers(json.close_map(), pods);
  return claim_patch(claim, "/status", json);
}

ClaimWrite reservation_write(const ResourceClaim& claim, std::span<const PodPtr> pods) {
  if (claim.has_parameters) {
    std::string status;
    for (const PodPtr& pod : pods) {
      status += protobuf_field(kStatusReservedFor, protobuf_field(kConsumerResource, "pods") +
                                                       protobuf_field(kConsumerName, pod->meta.name.view()) +
                                                       protobuf_field(kConsumerUid, pod->meta.uid.str()));
    }
    return claim_merge(claim, "/status", {}, protobuf_field(kClaimStatus, status));
  }
  JsonWriter json = start_status_patch(claim.meta);
  write_consumers(json, pods);
  return claim_patch(claim, "/status", json);
}

ClaimWrite unreservation_write(const ResourceClaim& claim, std::span<const std::string> uids) {
  JsonWriter json = start_status_patch(claim.meta);
  json.key("reservedFor").open_list();
  for (const std::string& uid : uids) json.open_map().field("$patch", "delete").field("uid", uid).close_map();
  return claim_patch(claim, "/status", json.close_list());
}

ClaimWrite deallocation_write(const ResourceClaim& claim) {
  JsonWriter json = start_status_patch(claim.meta);
  json.field("allocation", nullptr).field("reservedFor", nullptr).field("devices", nullptr);
  return claim_patch(claim, "/status", json);
}

ClaimWrite creation_write(const ResourceClaim& claim) {
  const OwnerReference& pod = *claim.meta.controller;
  const KindInfo& kind = info(Kind::ResourceClaim);
  JsonWriter json;
  json.open_map().field("apiVersion", kind.api_version).field("kind", kind.name);
  json.key("metadata").open_map().field("name", claim.meta.name);
  json.key("finalizers").open_list().value(kClaimFinalizer).close_list();
  json.key("annotations")
      .open_map()
      .field("resource.kubernetes.io/extended-resource-claim", "true")
      .close_map();
  json.key("ownerReferences")
      .open_list()
      .open_map()
      .field("apiVersion", pod.api_version)
      .field("kind", pod.kind);
  json.field("name", pod.name)
      .field("uid", pod.uid)
      .field("controller", true)
      .close_map()
      .close_list()
      .close_map();
  json.key("spec").open_map().key("devices").open_map().key("requests").open_list();
  for (const DeviceRequest& request : claim.devices->requests) {
    const ExactDeviceRequest& exact = request.alternatives.front();
    json.open_map().field("name", request.name).key("exactly").open_map();
    json.field("deviceClassName", exact.device_class).field("count", exact.count).close_map().close_map();
  }
  return {{.method = Method::Post,
           .path = kind.path(claim.meta.ns.view()),
           .body = json.close_list().close_map().close_map().close_map().take()}};
}

Request extended_claim_status_request(const Pod& pod, const ResourceClaim* claim) {
  JsonWriter json = start_status_patch(pod.meta);
  json.key("extendedResourceClaimStatus");
  if (claim == nullptr) {
    json.value(nullptr);
  } else {
    json.open_map().field("resourceClaimName", claim->meta.name).key("requestMappings").open_list();
    for (const DeviceRequest& request : claim->devices->requests) {
      for (const Symbol& container : request.containers) {
        json.open_map().field("containerName", container).field("resourceName", request.extended_resource);
        json.field("requestName", request.name).close_map();
      }
    }
    json.close_list().close_map();
  }
  return {.method = Method::Patch,
          .path = object_path(Kind::Pod, pod.meta.key()) + "/status",
          .body = json.close_map().close_map().take(),
          .content_type = kStrategicPatchType};
}

}  // namespace berth::live
