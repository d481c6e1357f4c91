// Fields that reports, records and requests all write.
#pragma once

#include "api/object.h"
#include "base/json_writer.h"

namespace berth::api {

// The fields "namespace" and "name".
void write_identity(JsonWriter& json, const ObjectKey& key);
void write_identity(JsonWriter& json, const ObjectMeta& meta);
// A field that is null if the text is empty.
void write_optional(JsonWriter& json, std::string_view name, std::string_view text);
void write_list(JsonWriter& json, std::string_view name, const std::vector<std::string>& texts);

}  // namespace berth::api
