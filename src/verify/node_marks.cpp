#include "verify/node_marks.h"

#include "base/format.h"
#include "base/json_writer.h"
#include "client/wire.h"
#include "cluster/cluster.h"
#include "input/json/json.h"
#include "verify/names.h"

namespace berth::verify {
namespace {

constexpr std::string_view kAvoidAnnotation = "scheduler.alpha.kubernetes.io/preferAvoidPods";
// Holds that annotation as it was, so that it can be put back to the letter even after a crash.
constexpr std::string_view kPriorAnnotation = "verify.berth/prior-preferAvoidPods";
constexpr int kMostConflicts = 100;

using OptionalText = std::optional<std::string>;

OptionalText text_if_any(Value value) { return value.is_null() ? std::nullopt : OptionalText(value.text()); }

// In a merge patch, null removes.
void write_or_remove(JsonWriter& json, std::string_view key, const OptionalText& text) {
  text ? json.field(key, *text) : json.field(key, nullptr);
}

// The annotation in one spelling, with others' entries, and ours for the side if one is given.
std::string avoid_annotation(const OptionalText& text, std::string_view side = {}) {
  JsonParser parser;
  const Value parsed = parser.parse(text.value_or("")).value_or(Value());
  JsonWriter json;
  json.open_map();
  for (const Value member : parsed.is_map() ? parsed : Value()) {
    if (member.key() != "preferAvoidPods") json.field(member.key(), member);
  }
  json.key("preferAvoidPods").open_list();
  for (const Value entry : parsed["preferAvoidPods"]) {
    if (!entry["podSignature"]["podController"]["uid"].text().starts_with(kVerifyPrefix)) json.value(entry);
  }
  if (!side.empty()) {
    json.open_map().key("podSignature").open_map().key("podController").open_map();
    json.field("kind", "ReplicaSet").field("controller", true);
    json.field("name", avoided_controller(side)).field("uid", avoided_controller(side));
    json.close_map().close_map().close_map();
  }
  return json.close_list().close_map().take();
}

bool names_our_controller(std::string_view annotation) {
  return annotation.find(fmt::format("\"{}-", kVerifyPrefix)) != std::string_view::npos;
}

// What the annotation would be had verify never been here.
OptionalText others_annotation(Value annotations) {
  OptionalText current = text_if_any(annotations[kAvoidAnnotation]);
  if (!current || !names_our_controller(*current)) return current;
  const OptionalText prior = text_if_any(annotations[kPriorAnnotation]);
  const std::string others = avoid_annotation(current);
  return others == avoid_annotation(prior) ? prior : others;
}

void write_annotations(JsonWriter& json, Value annotations, const NodeMarks* marks) {
  const OptionalText others = others_annotation(annotations);
  const bool avoids = marks != nullptr && marks->extra == NodeExtra::AvoidAnnotation;
  json.key("annotations").open_map();
  write_or_remove(json, kAvoidAnnotation, avoids ? avoid_annotation(others, marks->side) : others);
  write_or_remove(json, kPriorAnnotation, avoids ? others : std::nullopt);
  json.close_map();
}

bool has_our_taint(Value node) {
  for (const Value taint : node["spec"]["taints"]) {
    if (taint["key"].text() == kSideLabel) return true;
  }
  return false;
}

bool has_our_annotation(Value node) {
  const Value annotations = node["metadata"]["annotations"];
  return !annotations[kPriorAnnotation].is_null() ||
         names_our_controller(annotations[kAvoidAnnotation].text());
}

// The list can only be replaced whole.
void write_taints(JsonWriter& json, Value node, std::string_view side, std::string_view effect) {
  json.key("spec").open_map().key("taints").open_list();
  for (const Value taint : node["spec"]["taints"]) {
    if (taint["key"].text() != kSideLabel) json.value(taint);
  }
  if (!effect.empty())
    json.open_map().field("key", kSideLabel).field("value", side).field("effect", effect).close_map();
  json.close_list().close_map();
}

// Null marks take all off.
std::string node_patch(Value node, const NodeMarks* marks) {
  const NodeExtra extra = marks != nullptr ? marks->extra : NodeExtra::None;
  JsonWriter json;
  json.open_map().key("metadata").open_map().field("resourceVersion", node["metadata"]["resourceVersion"]);
  json.key("labels").open_map();
  write_or_remove(json, kArenaLabel, marks != nullptr ? OptionalText(marks->arena) : std::nullopt);
  write_or_remove(json, kSideLabel, marks != nullptr ? OptionalText(marks->side) : std::nullopt);
  json.close_map();
  if (extra == NodeExtra::AvoidAnnotation || has_our_annotation(node))
    write_annotations(json, node["metadata"]["annotations"], marks);
  json.close_map();
  if (extra == NodeExtra::NoScheduleTaint) {
    write_taints(json, node, marks->side, "NoSchedule");
  } else if (extra == NodeExtra::PreferNoScheduleTaint) {
    write_taints(json, node, marks->side, "PreferNoSchedule");
  } else if (has_our_taint(node)) {
    write_taints(json, node, {}, {});
  }
  return json.close_map().take();
}

// Returns whether there was anything to write.
Result<bool> edit_node(ApiSession& api, const Symbol& name, FunctionRef<std::string(Value)> patch_for) {
  const std::string path = object_path(Kind::Node, {{}, name});
  for (int conflicts = 0;; ++conflicts) {
    Reply reply = api.call({.path = path});
    if (reply.ok()) {
      std::string patch = patch_for(tree_of(reply));
      if (patch.empty()) return false;
      reply = api.call(merge_patch_request(path, std::move(patch)));
    }
    if (reply.ok() || reply.status == kStatusNotFound) return reply.ok();
    if (reply.status != kStatusConflict || conflicts == kMostConflicts)
      return cannot("edit the node " + name.str(), reply);
  }
}

}  // namespace

std::string avoided_controller(std::string_view side) { return fmt::format("{}-{}", kVerifyPrefix, side); }

std::string marking_patch(Value node, const NodeMarks& marks) { return node_patch(node, &marks); }

// Someone who writes back an old copy of a node's taints can revive ours without the labels.
std::string unmarking_patch(Value node, std::string_view run) {
  const Value labels = node["metadata"]["labels"];
  const bool is_ours = labels[kArenaLabel].is_null()
                           ? !labels[kSideLabel].is_null() || has_our_taint(node) || has_our_annotation(node)
                           : labels[kArenaLabel].text().starts_with(run);
  return is_ours ? node_patch(node, nullptr) : "";
}

Result<> mark_node(ApiSession& api, const Symbol& node, const NodeMarks& marks) {
  return edit_node(api, node, [&](Value tree) { return marking_patch(tree, marks); }).map([](bool) {});
}

Result<bool> unmark_node(ApiSession& api, const Symbol& node, std::string_view run) {
  return edit_node(api, node, [&](Value tree) { return unmarking_patch(tree, run); });
}

std::vector<Symbol> marked_nodes(const Cluster& cluster) {
  std::vector<Symbol> names;
  for (const NodeId id : cluster.nodes().present()) {
    const Node& node = cluster.nodes()[id];
    if (node.meta.labels->contains(kArenaLabel) || node.meta.labels->contains(kSideLabel) ||
        std::ranges::any_of(node.taints, [](const Taint& taint) { return taint.key == kSideLabel; }) ||
        names_our_controller(node.meta.annotations->get(kAvoidAnnotation).view()))
      names.push_back(node.meta.name);
  }
  return names;
}

}  // namespace berth::verify
