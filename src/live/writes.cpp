#include "live/writes.h"

#include "base/json_writer.h"
#include "client/wire.h"

namespace berth::live {
namespace {

// The server echoes the object, and protobuf costs it less.
Request patch(const Object& object, std::string_view subresource, JsonWriter& json) {
  return {.method = Method::Patch,
          .path = object_path(object.kind, object.meta.key()).append(subresource),
          .body = json.close_map().take(),
          .content_type = kStrategicPatchType,
          .accept = kProtobufOrJson};
}

struct Condition {
  std::string_view type;
  std::string_view status;
  std::string_view reason;
  std::string_view message;
  std::optional<Time> flipped;
  std::optional<Time> probed;
};

void write_condition(JsonWriter& json, const Pod& pod, const Condition& condition) {
  json.key("conditions")
      .open_list()
      .open_map()
      .field("type", condition.type)
      .field("status", condition.status);
  json.field("reason", condition.reason).field("message", condition.message);
  json.field("observedGeneration", pod.meta.generation);
  if (condition.flipped) json.field("lastTransitionTime", format_time(*condition.flipped));
  if (condition.probed) json.field("lastProbeTime", format_time(*condition.probed));
  json.close_map().close_list();
}

Request patch_status(const Pod& pod, const StatusChange& change, Time now, std::optional<Time> probed) {
  JsonWriter json = start_patch(pod.meta);
  json.close_map().key("status").open_map();
  if (!change.reason.empty()) {
    const auto flipped = pod.status.scheduled->status == "False" ? std::nullopt : std::optional(now);
    write_condition(json, pod,
                    {"PodScheduled", "False", change.reason.view(), change.message, flipped, probed});
  }
  if (change.nominated_node && *change.nominated_node != pod.status.nominated_node) {
    json.key("nominatedNodeName");
    change.nominated_node->empty() ? json.value(nullptr) : json.value(*change.nominated_node);
  }
  return patch(pod, "/status", json.close_map());
}

}  // namespace

JsonWriter start_patch(const ObjectMeta& meta) {
  JsonWriter json;
  json.open_map()
      .key("metadata")
      .open_map()
      .field("uid", meta.uid)
      .field("resourceVersion", meta.resource_version);
  return json;
}

const Symbol& unschedulable_reason() {
  static const Symbol reason("Unschedulable");
  return reason;
}

const Symbol& scheduler_error_reason() {
  static const Symbol reason("SchedulerError");
  return reason;
}

Request bind_request(const Pod& pod, const Symbol& node) {
  JsonWriter json = start_patch(pod.meta);
  json.field("namespace", pod.meta.ns).field("name", pod.meta.name).close_map();
  json.field("apiVersion", "v1").field("kind", "Binding");
  json.key("target").open_map().field("kind", "Node").field("name", node).close_map();
  return {.method = Method::Post,
          .path = object_path(Kind::Pod, pod.meta.key()) + "/binding",
          .body = json.close_map().take()};
}

bool StatusChange::is_made_in(const Pod& pod) const {
  const PodCondition& has = *pod.status.scheduled;
  const bool same_condition = has.status == "False" && has.reason == reason && has.message == message;
  return (reason.empty() || same_condition) &&
         (!nominated_node || *nominated_node == pod.status.nominated_node);
}

Request status_request(const Pod& pod, const StatusChange& change, Time now) {
  return patch_status(pod, change, now, std::nullopt);
}

Request fence_request(const Pod& pod, std::string_view message, Time now) {
  return patch_status(pod, {scheduler_error_reason(), std::string(message)}, now, now);
}

Request disruption_request(const Pod& victim, const Symbol& scheduler, Time now) {
  const std::string message = scheduler.str() + ": preempting to accommodate a higher priority pod";
  JsonWriter json;
  json.open_map()
      .key("metadata")
      .open_map()
      .field("uid", victim.meta.uid)
      .close_map()
      .key("status")
      .open_map();
  write_condition(json, victim, {"DisruptionTarget", "True", "PreemptionByScheduler", message, now});
  return patch(victim, "/status", json.close_map());
}

Request delete_request(const Pod& victim) {
  JsonWriter json;
  json.open_map().field("apiVersion", "v1").field("kind", "DeleteOptions");
  json.key("preconditions").open_map().field("uid", victim.meta.uid).close_map();
  return {.method = Method::Delete,
          .path = object_path(Kind::Pod, victim.meta.key()),
          .body = json.close_map().take(),
          .accept = kProtobufOrJson};
}

Request reserve_volume_request(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  JsonWriter json = start_patch(volume.meta);
  if (!volume.claim)
    json.key("annotations").open_map().field(kBoundByControllerAnnotation, "yes").close_map();
  json.close_map().key("spec").open_map().key("claimRef").open_map();
  json.field("apiVersion", "v1").field("kind", "PersistentVolumeClaim");
  json.field("namespace", claim.meta.ns).field("name", claim.meta.name).field("uid", claim.meta.uid);
  json.field("resourceVersion", claim.meta.resource_version);
  return patch(volume, {}, json.close_map().close_map());
}

Request select_node_request(const PersistentVolumeClaim& claim, const Symbol& node) {
  JsonWriter json = start_patch(claim.meta);
  json.key("annotations").open_map().field(kSelectedNodeAnnotation, node).close_map();
  return patch(claim, {}, json.close_map());
}

}  // namespace berth::live
