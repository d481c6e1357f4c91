#include "load/snapshot_marker.h"

#include "admission/faults.h"
#include "api/decode/fields.h"
#include "api/json_fields.h"
#include "base/format.h"

namespace berth::load {
namespace {

constexpr std::string_view kMarkerVersion = "berth/v1";
constexpr std::string_view kMarkerKind = "Snapshot";

std::vector<Kind> read_marker_kinds(Fields& f, std::string_view field) {
  std::vector<std::string> names;
  f(field, names);
  std::vector<Kind> kinds;
  for (const KindInfo& each : all_kinds()) {
    if (std::ranges::count(names, resource_name(each.kind)) > 0) kinds.push_back(each.kind);
  }
  return kinds;
}

void write_marker_kinds(JsonWriter& json, std::string_view field, const std::vector<Kind>& kinds) {
  std::vector<std::string> names;
  std::ranges::transform(kinds, std::back_inserter(names), resource_name);
  write_list(json, field, names);
}

}  // namespace

bool is_snapshot_marker(const InputObject& input) {
  return input.kind == kMarkerKind && input.api_version.starts_with("berth/");
}

Result<SnapshotMarker> read_snapshot_marker(Value tree) {
  const int64_t format = tree["formatVersion"].integer().value_or(0);
  if (format < 1) return fail("the snapshot's marker needs a whole number as formatVersion");
  if (format > kSnapshotFormat) {
    return fail(
        fmt::format("the snapshot has format version {}, and this berth reads up to {}; use a newer berth",
                    format, kSnapshotFormat));
  }
  Problems problems;
  const Field root = root_field(tree, problems);
  Fields f(root);
  SnapshotMarker marker;
  f("time", marker.time);
  f("serverVersion", marker.server_version);
  f("kubernetesVersion", marker.kubernetes_version);
  marker.has_apply_fields = tree["applyFields"].is_true();
  f("namespaceAnnotations", marker.has_namespace_annotations);
  if (tree["parameters"].is_list()) f("parameters", marker.parameters.emplace());
  f("unreadPoolKinds", *marker.unread_pool_kinds);
  if (!tree["unreadPoolKinds"].is_list()) marker.unread_pool_kinds.reset();
  marker.read = read_marker_kinds(f, "read");
  marker.forbidden = read_marker_kinds(f, "forbidden");
  f("namespace", marker.ns);
  marker.read_in_namespace = read_marker_kinds(f, "readInNamespace");
  marker.whole = read_marker_kinds(f, "whole");
  f.each("dumps", 0, [&](Fields& item) {
    std::string form;
    Dump& dump = marker.dumps.emplace_back();
    item("form", form);
    item("namespaces", dump.namespaces);
    item("allPods", dump.has_all_pods);
    const auto* known = std::ranges::find(Dump::kNames, form);
    if (known != Dump::kNames.end()) dump.form = static_cast<Dump::Form>(known - Dump::kNames.begin());
  });
  if (problems.found.empty()) return marker;
  return fail("the snapshot's marker: " + problems.found.front().cause, problems.found.front().source);
}

std::string snapshot_marker_json(const SnapshotMarker& marker) {
  JsonWriter json;
  json.open_map().field("apiVersion", kMarkerVersion).field("kind", kMarkerKind);
  json.key("metadata")
      .open_map()
      .field("name", "snapshot")
      .close_map()
      .field("formatVersion", kSnapshotFormat);
  write_optional(json, "time", marker.time ? format_time(*marker.time) : "");
  write_optional(json, "serverVersion", marker.server_version);
  write_optional(json, "kubernetesVersion", marker.kubernetes_version);
  json.field("applyFields", marker.has_apply_fields);
  if (marker.has_namespace_annotations) json.field("namespaceAnnotations", true);
  if (marker.parameters) write_list(json, "parameters", *marker.parameters);
  if (marker.unread_pool_kinds) write_list(json, "unreadPoolKinds", *marker.unread_pool_kinds);
  write_marker_kinds(json, "read", marker.read);
  write_marker_kinds(json, "forbidden", marker.forbidden);
  if (!marker.read_in_namespace.empty())
    write_marker_kinds(json.field("namespace", marker.ns), "readInNamespace", marker.read_in_namespace);
  if (!marker.dumps.empty()) {
    json.key("dumps").open_list();
    for (const Dump& dump : marker.dumps) {
      json.open_map().field("form", dump.name()).field("namespaces", dump.namespaces);
      json.field("allPods", dump.has_all_pods).close_map();
    }
    write_marker_kinds(json.close_list(), "whole", marker.whole);
  }
  return json.close_map().take();
}

}  // namespace berth::load
