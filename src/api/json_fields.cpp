#include "api/json_fields.h"

namespace berth::api {

void write_identity(JsonWriter& json, const ObjectKey& key) {
  json.field("namespace", key.ns).field("name", key.name);
}

void write_identity(JsonWriter& json, const ObjectMeta& meta) { write_identity(json, meta.key()); }

void write_optional(JsonWriter& json, std::string_view name, std::string_view text) {
  if (text.empty()) {
    json.field(name, nullptr);
  } else {
    json.field(name, text);
  }
}

void write_list(JsonWriter& json, std::string_view name, const std::vector<std::string>& texts) {
  json.key(name).open_list();
  for (const std::string& text : texts) json.value(text);
  json.close_list();
}

}  // namespace berth::api
