#include "admission/validation/custom_schema.h"

namespace berth::admission {
namespace {

bool keeps_unknown_fields(const SchemaNode& node) {
  return node.words["x-kubernetes-preserve-unknown-fields"].is_true() ||
         node.words["additionalProperties"].is_true();
}

// A list that keeps unknown fields lets its items keep theirs.
struct SchemaContext {
  bool is_resource = false;
  bool keeps_unknown = false;
};

void find_unknown_below(const Place& place, const SchemaNode& node, SchemaContext context, SchemaIndex& index,
                        UnknownFields& unknown) {
  constexpr size_t kMostSuggestions = 200;
  const std::string_view type = node.words["type"].text();
  const bool keeps_unknown = context.keeps_unknown || keeps_unknown_fields(node);
  if (const Value items = node.words["items"]; place.value().is_list() && items.is_map()) {
    for (const Place& item : place.items())
      find_unknown_below(item, index[items], {.keeps_unknown = keeps_unknown}, index, unknown);
  }
  if (!place.value().is_map() || (!type.empty() && type != "object")) return;
  for (const Value member : place.value()) {
    if ((context.is_resource || node.is_resource()) && is_resource_field(member.key())) continue;
    const Place inner = place.field(member.key(), member);
    if (const Value schema = node.schema_of(member.key()); schema.is_map()) {
      find_unknown_below(inner, index[schema], {}, index, unknown);
    } else if (!keeps_unknown) {
      unknown.add(inner, std::span(node.names).first(std::min(node.names.size(), kMostSuggestions)));
    }
  }
}

class SchemaDefaulter {
 public:
  SchemaDefaulter(SchemaIndex& index, Value resource)
      : index_(index), most_(resource.slot()->extent + kMostAdded) {}

  std::optional<Document> run(Value resource, Value schema, std::optional<Value> status) {
    out_.open(Value::Kind::Map, {}, 0);
    add_members(resource, index_[schema], {.is_resource = true},
                status ? "status" : std::optional<std::string_view>());
    if (status && !status->is_null()) add_whole(*status, "status");
    out_.close();
    return is_full() ? std::nullopt : std::optional(std::move(out_));
  }

 private:
  static constexpr size_t kMostAdded = 100'000;

  bool is_full() { return out_.slots().size() > most_; }

  void add_whole(Value value, std::string_view key) {
    std::vector<Value::Slot>& slots = out_.slots();
    slots.insert(slots.end(), value.slot(), value.slot() + value.slot()->extent);
    slots[slots.size() - value.slot()->extent].key = key;
  }

  void add(Value value, std::string_view key, const SchemaNode& node, SchemaContext context) {
    if (is_full()) return;
    if (value.is_null() && !node.words["nullable"].is_true()) value = node.words["default"];
    const Value items = node.words["items"];
    if (!value.is_map() && !(value.is_list() && items.is_map())) return add_whole(value, key);
    context.keeps_unknown = context.keeps_unknown || keeps_unknown_fields(node);
    out_.open(value.kind(), key, value.line());
    if (value.is_map()) {
      add_members(value, node, context, std::nullopt);
    } else {
      for (const Value item : value) add(item, {}, index_[items], {.keeps_unknown = context.keeps_unknown});
    }
    out_.close();
  }

  void add_members(Value map, const SchemaNode& node, SchemaContext context,
                   std::optional<std::string_view> left_out) {
    const Members members(map);
    for (const Value member : map) {
      const std::string_view key = member.key();
      if (key == left_out || members[key].slot() != member.slot()) continue;
      const Value schema = node.schema_of(key);
      if ((context.is_resource || node.is_resource()) && is_resource_field(key)) {
        add_whole(member, key);
      } else if (!schema.is_map()) {
        if (context.keeps_unknown || keeps_unknown_fields(node)) add_whole(member, key);
      } else if (!member.is_null() || schema["nullable"].is_true() || !schema["default"].is_null()) {
        add(member, key, index_[schema], {});
      }
    }
    for (const Value property : node.with_defaults) {
      if (property.key() != left_out && !members.find(property.key()))
        add(property["default"], property.key(), index_[property], {});
    }
  }

  SchemaIndex& index_;
  size_t most_;
  Document out_;
};

}  // namespace

SchemaNode::SchemaNode(Value schema) : words(schema), properties(words["properties"]) {
  for (const Value each : words["enum"]) {
    choices.insert(shown_value(each));
    shown_choices += (shown_choices.empty() ? "" : ", ") + shown_value(each);
  }
  for (const Value each : properties) {
    names.push_back(each.key());
    if (!each["default"].is_null()) with_defaults.push_back(each);
  }
}

std::string SchemaNode::identity_of(Value item) const {
  std::string identity = words["x-kubernetes-list-type"].text() == "set" ? shown_value(item) : "";
  for (const Value key : words["x-kubernetes-list-map-keys"]) identity += shown_value(item[key.text()]) + ",";
  return identity;
}

StoredChildren::StoredChildren(Value stored, const SchemaNode& node) : node_(node), members_(stored) {
  if (!stored.is_list() || node.words["x-kubernetes-list-type"].text() != "map") return;
  for (const Value item : stored) items_.try_emplace(node.identity_of(item), item);
}

Value StoredChildren::of_item(Value item) const {
  const Value* found = items_.empty() ? nullptr : lookup(items_, node_.identity_of(item));
  return found != nullptr ? *found : Value();
}

bool is_resource_field(std::string_view key) { return is_listed(key, "apiVersion kind metadata"); }

void find_unknown_fields(const Place& resource, Value schema, UnknownFields& unknown) {
  SchemaIndex index;
  find_unknown_below(resource, index[schema], {.is_resource = true}, index, unknown);
}

std::optional<Document> with_schema_defaults(Value resource, Value schema, std::optional<Value> status,
                                             SchemaIndex& index) {
  return SchemaDefaulter(index, resource).run(resource, schema, status);
}

}  // namespace berth::admission
