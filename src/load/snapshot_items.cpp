#include "load/snapshot_items.h"

#include "admission/namespace_annotations.h"
#include "api/decode/fields.h"
#include "api/policy/injector_keys.h"
#include "api/policy/quota.h"
#include "base/json_writer.h"
#include "base/members.h"
#include "load/last_applied.h"
#include "simulation/apply/apply_target.h"
#include "simulation/apply/list_items.h"
#include "simulation/apply/server_side_merge.h"
#include "simulation/apply/three_way_merge.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::load {
namespace {

// Writes the values of a tree that were asked for, and the template's digest.
class KeptWriter {
 public:
  KeptWriter(JsonWriter& json, Value root, std::span<const Value> asked) : json_(json), root_(root) {
    kept_.resize(root.slot()->extent);
    for (const Value value : asked) {
      if (!value.is_null()) kept_[place_of(value)] = true;
    }
  }

  void write_members(Value map, std::string_view but = {}) {
    for (const Value member : map) {
      if (!kept_[place_of(member)] || (!but.empty() && member.key() == but)) continue;
      json_.key(member.key());
      write(member);
    }
  }

  // An object's own metadata, with what a later apply needs. The annotations are added to those that are
  // kept.
  void write_metadata(const Labels& more) {
    const Value metadata = root_["metadata"];
    json_.key("metadata").open_map();
    write_members(metadata, "annotations");
    json_.key("annotations").open_map();
    for (const auto& [key, text] : more) json_.field(key.view(), text);
    for (const Value each : metadata["annotations"]) {
      if (kept_[place_of(each)] && !more.contains(each.key())) json_.field(each.key(), each);
    }
    json_.close_map();
    if (const Value managers = metadata["managedFields"]; managers.is_list()) {
      json_.key("managedFields").open_list();
      for (const Value entry : managers) {
        if (entry["subresource"].text() != "status") json_.value(entry);
      }
      json_.close_list();
    }
    json_.close_map();
  }

  // What was last applied, as far as the stored object is kept. It so holds no value of a field that is not.
  std::string kept_part(Value applied, const Schema* schema) const {
    JsonWriter json;
    write_kept_part(json, applied, root_, schema);
    return json.take();
  }

  void add_digest(Value pod_template, std::string digest) {
    template_ = pod_template.slot();
    digest_ = std::move(digest);
  }

 private:
  size_t place_of(Value value) const { return static_cast<size_t>(value.slot() - root_.slot()); }

  void write(Value value) {
    if (value.is_map()) {
      json_.open_map();
      if (value.slot() == template_) write_template_metadata(value["metadata"]);
      write_members(value, value.slot() == template_ ? "metadata" : "");
      json_.close_map();
    } else if (value.is_list()) {
      json_.open_list();
      for (const Value item : value) {
        if (item.is_null() || kept_[place_of(item)]) write(item);
      }
      json_.close_list();
    } else {
      json_.value(value);
    }
  }

  void write_kept_part(JsonWriter& json, Value applied, Value stored, const Schema* schema) const {
    if (applied.is_map() && stored.is_map()) {
      const Members members(stored);
      json.open_map();
      for (const Value member : applied) {
        const Value other = members[member.key()];
        if (other.is_null() || !kept_[place_of(other)]) continue;
        write_kept_part(json.key(member.key()), member, other,
                        schema != nullptr ? schema->member(member.key()) : nullptr);
      }
      json.close_map();
    } else if (applied.is_list() && schema != nullptr && !schema->patch_key.empty()) {
      const ListItems items(stored, {&schema->patch_key, 1});
      const ListItems given(applied, {&schema->patch_key, 1});
      json.open_list();
      for (const ListItems::Item& item : given.all()) {
        if (items.contains(item)) write_kept_part(json, item.value, items[item], schema->items);
      }
      json.close_list();
    } else if (applied.is_list() || applied.is_map()) {
      json.raw(applied.is_list() ? "[]" : "{}");
    } else {
      json.value(applied);
    }
  }

  void write_template_metadata(Value metadata) {
    json_.key("metadata").open_map();
    write_members(metadata, "annotations");
    json_.key("annotations").open_map().field(kTemplateDigestAnnotation, digest_);
    write_members(metadata["annotations"], kTemplateDigestAnnotation);
    json_.close_map().close_map();
  }

  JsonWriter& json_;
  Value root_;
  std::vector<bool> kept_;
  const Value::Slot* template_ = nullptr;
  std::string digest_;
};

// Controllers and kubelets make nearly all of a cluster's objects, and nobody applies those.
bool may_be_applied(const Object& object, Value tree) {
  const Value metadata = tree["metadata"];
  if (!metadata["annotations"][kLastAppliedAnnotation].is_null() ||
      !metadata["annotations"][kHelmReleaseAnnotation].is_null())
    return true;
  return metadata["managedFields"].is_list() && object.meta.controller.is_default() &&
         object.kind != Kind::Node && object.kind != Kind::Pod && object.kind != Kind::PersistentVolume;
}

Labels apply_annotations(const Object& object, Value tree, const KeptWriter& writer) {
  Labels annotations;
  for (const std::string_view key : {kHelmReleaseAnnotation, kAppliedDigestAnnotation}) {
    if (const Value each = tree["metadata"]["annotations"][key]; !each.is_null())
      annotations[Symbol(key)] = Symbol(each.text());
  }
  const DocumentPtr applied = last_applied(tree);
  if (!applied) return annotations;
  const BuiltInKind* kind = find_built_in(info(object.kind).api_version, info(object.kind).name);
  const Schema* schema = kind != nullptr ? &kind->schema : nullptr;
  annotations[Symbol(kLastAppliedAnnotation)] = Symbol(writer.kept_part(applied->root(), schema));
  if (!is_workload(object.kind)) return annotations;
  const Document again = three_way_merge(tree, applied->root(), applied->root(), schema);
  if (!annotations.contains(kAppliedDigestAnnotation) &&
      template_digest(template_in(again.root(), object.kind)) ==
          static_cast<const WorkloadResource&>(object).pod.digest)
    annotations[Symbol(kAppliedDigestAnnotation)] =
        Symbol(template_digest(template_in(applied->root(), object.kind)));
  return annotations;
}

}  // namespace

Result<std::string> SnapshotItems::add(Kind kind, Value tree) {
  if (kind != Kind::Namespace) return cut(kind, tree);
  namespaces_.emplace_back().copy(tree, {});
  return cut(kind, tree).map([](const std::string& /*unused*/) { return std::string(); });
}

std::vector<std::string> SnapshotItems::last_items(SnapshotMarker& marker) {
  keeps_namespace_annotations_ = parameters_.reads_namespace_annotations();
  marker.has_namespace_annotations &= keeps_namespace_annotations_;
  if (marker.parameters) marker.parameters->assign(parameters_.known().begin(), parameters_.known().end());
  std::vector<std::string> items;
  items.reserve(namespaces_.size() + parameters_.objects().size());
  for (const Document& ns : namespaces_) items.push_back(*cut(Kind::Namespace, ns.root()));
  for (const auto& [key, object] : parameters_.objects())
    items.push_back(JsonWriter().value(object->document->root()).take());
  return items;
}

void SnapshotItems::forget_unread_annotations(Value ns) {
  const Value annotations = ns["metadata"]["annotations"];
  std::erase_if(asked_, [&](Value value) {
    const bool is_entry =
        value.slot() > annotations.slot() && value.slot() < annotations.slot() + annotations.slot()->extent;
    const std::string_view key = value.key();
    const bool is_read = std::ranges::count(kNamespaceAnnotations, key) > 0 ||
                         quota_annotations_.contains(key) || is_injector_switch(key) ||
                         (keeps_namespace_annotations_ && key != kLastAppliedAnnotation);
    return is_entry && !is_read;
  });
}

Result<std::string> SnapshotItems::cut(Kind kind, Value tree) {
  asked_.clear();
  const Decoded decoded = decode_object(kind, tree, asked_);
  const ObjectPtr& object = decoded.object;
  if (!decoded.is_usable()) return fail(subject_of(*object) + ": " + decoded.problem->cause);
  if (decoded.unread) partly_read_.push_back(decoded);
  parameters_.note(object);
  if (kind == Kind::Namespace) forget_unread_annotations(tree);
  if (kind == Kind::ClusterResourceQuota) {
    for (const auto& entry : as<Quota>(object)->namespace_annotations)
      quota_annotations_.insert(entry.first.str());
  }
  // The search for a fix admits a waiting pod anew, which reads its security context.
  if (kind == Kind::Pod && is_waiting(*as<Pod>(object))) {
    Problems problems{.asked = &asked_};
    PodTemplate source;
    read(root_field(tree, problems), source);
  }

  JsonWriter json;
  KeptWriter writer(json, tree, asked_);
  if (is_workload(kind)) writer.add_digest(template_in(tree, kind), as<WorkloadResource>(object)->pod.digest);
  json.open_map().field("apiVersion", info(kind).api_version).field("kind", info(kind).name);
  const bool is_applied = may_be_applied(*object, tree);
  if (is_applied) writer.write_metadata(apply_annotations(*object, tree, writer));
  writer.write_members(tree, is_applied ? "metadata" : "");
  return json.close_map().take();
}

}  // namespace berth::load
