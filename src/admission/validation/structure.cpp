#include "admission/validation/structure.h"

#include "admission/validation/value_rules.h"
#include "api/text_rules.h"
#include "base/format.h"
#include "base/text.h"
#include "base/time.h"

namespace berth::admission {
namespace {

// What should stand there, or nothing if the value will do.
std::string_view wanted_instead(Value value, Schema::Type type) {
  using enum Schema::Type;
  const bool is_string = value.kind() == Value::Kind::String;
  const bool is_number = value.kind() == Value::Kind::Number;
  const std::optional<int64_t> whole = whole_number(value);
  const bool is_int32 = whole && std::in_range<int32_t>(*whole);
  switch (type) {
    case Any:
      return {};
    case Object:
    case Map:
      return value.is_map() ? "" : "a map";
    case List:
      return value.is_list() ? "" : "a list";
    case String:
      return is_string ? "" : "a string";
    case Boolean:
      return value.kind() == Value::Kind::Bool ? "" : "true or false";
    case Int32:
      return is_int32 ? "" : "a 32-bit integer";
    case Int64:
      return whole ? "" : "a 64-bit integer";
    case Number:
      return is_number ? "" : "a number";
    case IntOrString:
      return is_string || is_int32 ? "" : "a 32-bit integer or a string";
    case Quantity:
      return quantity_in(value) ? "" : "a quantity such as 250m or 1Gi";
    case Time:
      return is_string && parse_time(value.text()) ? "" : "a time such as 2026-01-02T03:04:05Z";
    case Bytes:
      return value.is_list() || (is_string && from_base64(value.text())) ? "" : "base64";
  }
  return {};
}

bool is_in_release(const Place& place, const Schema& field) {
  return field.releases == ReleaseSpan() || field.releases.includes(place.features().release().followed());
}

void warn_if_dropped(const Place& place, const Schema& field, UnknownFields& unknown) {
  if (!field.gate || place.empty() || place.has(*field.gate)) return;
  unknown.warnings.push_back(
      {"DroppedField",
       fmt::format("Kubernetes {} drops {}, unless it has the feature gate {}",
                   place.features().release().followed().text(), place.path(), gate_of(*field.gate)),
       place.value().line()});
}

}  // namespace

void UnknownFields::add(const Place& place, std::span<const std::string_view> known) {
  paths.push_back(place.path());
  warnings.push_back({"UnknownField",
                      fmt::format("unknown field {}{}", paths.back(), did_you_mean(place.key(), known)),
                      place.value().line()});
}

void check_structure(const Place& place, const Schema& schema, UnknownFields& unknown) {
  const Value value = place.value();
  if (value.is_null() || schema.type == Schema::Type::Any) return;
  if (const std::string_view wanted = wanted_instead(value, schema.type); !wanted.empty())
    return place.fault(fmt::format("cannot read {} as {}", describe(value.kind()), wanted), {});
  size_t index = 0;
  for (const Value member : value) {
    if (schema.type == Schema::Type::List) {
      check_structure(place.item(index++, member), *schema.items, unknown);
    } else if (const Schema* known = schema.member(member.key());
               known != nullptr && is_in_release(place, *known)) {
      const Place field = place.field(member.key(), member);
      warn_if_dropped(field, *known, unknown);
      check_structure(field, *known, unknown);
    } else if (schema.object != nullptr) {
      std::vector<std::string_view> names;
      for (const ObjectType::Field& each : schema.object->fields) {
        if (is_in_release(place, each.schema)) names.push_back(each.name);
      }
      unknown.add(place.field(member.key(), member), names);
    }
  }
}

const Schema& metadata_schema() {
  static const Schema& schema = *find_built_in("v1", "Pod")->schema.member("metadata");
  return schema;
}

}  // namespace berth::admission
