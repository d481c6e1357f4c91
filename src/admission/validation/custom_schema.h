// The schema in a CustomResourceDefinition, and what the API server makes of an object before it validates
// it.
#pragma once

#include <map>

#include "admission/validation/structure.h"
#include "base/members.h"

namespace berth::admission {

// The schema of one value.
struct SchemaNode {
  explicit SchemaNode(Value schema);

  // Null if a member of that name has none.
  Value schema_of(std::string_view key) const {
    return properties.find(key).value_or(words["additionalProperties"]);
  }
  bool is_resource() const { return words["x-kubernetes-embedded-resource"].is_true(); }
  // What tells an item of a set or of a list with keys from the others. Empty in any other list.
  std::string identity_of(Value item) const;

  Members words;
  Members properties;
  std::vector<std::string_view> names;
  std::vector<Value> with_defaults;  // of the properties
  Set<std::string> choices;
  std::string shown_choices;
};

// Indexes each schema once, however many values it meets.
class SchemaIndex {
 public:
  const SchemaNode& operator[](Value schema) {
    return nodes_.try_emplace(schema.slot(), schema).first->second;
  }

 private:
  std::map<const Value::Slot*, SchemaNode> nodes_;
};

// The stored values that a map's members or a list's items replace. Only a list with keys has any.
class StoredChildren {
 public:
  StoredChildren(Value stored, const SchemaNode& node);

  Value of_member(std::string_view key) const { return members_[key]; }
  Value of_item(Value item) const;

 private:
  const SchemaNode& node_;
  Members members_;
  Map<std::string, Value> items_;
};

// apiVersion, kind and metadata, which a resource has whatever its schema says.
bool is_resource_field(std::string_view key);

void find_unknown_fields(const Place& resource, Value schema, UnknownFields& unknown);

// The resource with its defaults, and without unknown fields or nulls that the schema does not allow. If
// status is given, it takes the place of the resource's own. The result borrows from all three. Nothing if
// the defaults add too many values.
std::optional<Document> with_schema_defaults(Value resource, Value schema, std::optional<Value> status,
                                             SchemaIndex& index);

}  // namespace berth::admission
