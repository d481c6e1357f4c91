// Reading and writing the kinds of field that several plugins' arguments, and a Policy, have.
#pragma once

#include "api/decode/fields.h"
#include "base/json_writer.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {

constexpr std::string_view kBadName = "must be a name such as zone or example.com/rack";

// From 0 to largest.
void read_range(Fields& f, std::string_view name, int32_t& out, int32_t largest);
// A list of label keys or resource names.
std::vector<Symbol> read_names(Fields& f, std::string_view field);
// The lists under "resources" and "shape". The first is cpu and memory if empty.
std::vector<WeightedResource> read_weighted_resources(Fields& f, int64_t largest_weight = 100);
std::vector<NodeResourcesFitArgs::ShapePoint> read_shape(Fields& f);

void write_names(JsonWriter& json, std::string_view key, const std::vector<Symbol>& names);
void write_resources(JsonWriter& json, const std::vector<WeightedResource>& resources);
void write_shape(JsonWriter& json, const std::vector<NodeResourcesFitArgs::ShapePoint>& shape);

}  // namespace berth::plugins
