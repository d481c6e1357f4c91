#include "admission/policies/served_form.h"

#include <algorithm>
#include <functional>

#include "admission/policies/defaults.h"
#include "admission/validation/custom_schema.h"
#include "api/quantity.h"
#include "api/schema/schema.h"

namespace berth::admission {
namespace {

Editable zero_of(const Schema& schema) {
  using enum Schema::Type;
  if (schema.zero == Schema::Zero::Null) return {};
  if (schema.type == Object) return Editable::map();
  if (schema.type == Boolean) return false;
  if (schema.type == String) return "";
  return schema.type == Quantity ? Editable("0") : Editable(0);
}

bool is_left_out(const Editable& value, const Schema* schema) {
  using enum Schema::Type;
  if (schema == nullptr || value.is_null()) return true;
  if (schema->type == List || schema->type == Map) return value.children().empty();
  const bool is_plain = schema->type == String || schema->type == Boolean || schema->type == Int32 ||
                        schema->type == Int64 || schema->type == Number;
  return is_plain && schema->zero == Schema::Zero::Omitted && value == zero_of(*schema);
}

void put_in_served_form(Editable& value, const Schema& schema, bool is_in_map = false) {
  if (schema.type == Schema::Type::Quantity) {
    if (const Result<Quantity> amount = Quantity::parse(value.text()))
      value.replace((is_in_map ? amount->rounded_to_millis() : *amount).text());
    return;
  }
  if (schema.type == Schema::Type::Map) std::erase_if(value.children(), std::mem_fn(&Editable::is_null));
  if (schema.items != nullptr) {
    for (Editable& child : value.children()) put_in_served_form(child, *schema.items, value.is_map());
  }
  if (schema.object == nullptr || !value.is_map()) return;
  const auto is_dropped = [&](const Editable& member) {
    return is_left_out(member, schema.member(member.key()));
  };
  std::erase_if(value.children(), is_dropped);
  fill_in_defaults(value, schema.object->name);
  for (const ObjectType::Field& field : schema.object->fields) {
    if (field.schema.zero >= Schema::Zero::Always) value.fill_in(field.name, zero_of(field.schema));
  }
  for (Editable& member : value.children()) put_in_served_form(member, *schema.member(member.key()));
}

// A snapshot's own marks, which a merge with its objects carries along.
void drop_snapshot_marks(Editable& value) {
  for (Editable& child : value.children()) drop_snapshot_marks(child);
  if (value.key() != "annotations") return;
  std::erase_if(value.children(), [](const Editable& each) { return each.key().starts_with("berth/"); });
}

}  // namespace

Editable served_form(Editable object, std::string_view api_version, std::string_view kind, Value definition) {
  static const Schema& metadata = *find_built_in("v1", "Pod")->schema.member("metadata");
  drop_snapshot_marks(object);
  object.set("apiVersion", api_version);
  object.set("kind", kind);
  if (const BuiltInKind* built_in = find_built_in(api_version, kind)) {
    put_in_served_form(object, built_in->schema);
    return object;
  }
  put_in_served_form(object.at("metadata"), metadata);
  for (const Value version : definition["spec"]["versions"]) {
    if (api_version.substr(api_version.find('/') + 1) != version["name"].text()) continue;
    const DocumentPtr given = object.document();
    SchemaIndex index;
    if (const std::optional<Document> whole =
            with_schema_defaults(given->root(), version["schema"]["openAPIV3Schema"], {}, index))
      return Editable(whole->root());
  }
  return object;
}

}  // namespace berth::admission
