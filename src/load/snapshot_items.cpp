#include "load/snapshot_items.h"

#include "admission/namespace_annotations.h"
#include "api/decode/fields.h"
#include "api/policy/quota.h"
#include "base/json_writer.h"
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

}  // namespace

Result<std::string> SnapshotItems::add(Kind kind, Value tree) {
  if (kind != Kind::Namespace) return cut(kind, tree);
  namespaces_.emplace_back().copy(tree, {});
  return cut(kind, tree).map([](const std::string& /*unused*/) { return std::string(); });
}

std::vector<std::string> SnapshotItems::namespaces() {
  std::vector<std::string> items;
  items.reserve(namespaces_.size());
  for (const Document& ns : namespaces_) items.push_back(*cut(Kind::Namespace, ns.root()));
  return items;
}

void SnapshotItems::forget_unread_annotations(Value ns) {
  const Value annotations = ns["metadata"]["annotations"];
  std::erase_if(asked_, [&](Value value) {
    const bool is_entry =
        value.slot() > annotations.slot() && value.slot() < annotations.slot() + annotations.slot()->extent;
    return is_entry && std::ranges::count(kNamespaceAnnotations, value.key()) == 0 &&
           !quota_annotations_.contains(value.key());
  });
}

Result<std::string> SnapshotItems::cut(Kind kind, Value tree) {
  asked_.clear();
  const Decoded decoded = decode_object(kind, tree, asked_);
  const ObjectPtr& object = decoded.object;
  if (!decoded.is_usable()) return fail(subject_of(*object) + ": " + decoded.problem->cause);
  if (decoded.unread) partly_read_.push_back(decoded);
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
  if (is_workload(kind)) {
    Value pod_template = tree;
    for (const std::string_view key : template_path(kind)) pod_template = pod_template[key];
    writer.add_digest(pod_template, as<WorkloadResource>(object)->pod.digest);
  }
  json.open_map().field("apiVersion", info(kind).api_version).field("kind", info(kind).name);
  writer.write_members(tree);
  return json.close_map().take();
}

}  // namespace berth::load
