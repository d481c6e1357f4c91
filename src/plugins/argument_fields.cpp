#include "plugins/argument_fields.h"

#include <array>

#include "api/names.h"
#include "base/format.h"

namespace berth::plugins {

void read_range(Fields& f, std::string_view name, int32_t& out, int32_t largest) {
  f(name, out);
  f.require(out >= 0 && out <= largest, name, fmt::format("must be in the range 0-{}", largest));
}

std::vector<Symbol> read_names(Fields& f, std::string_view field) {
  std::vector<Symbol> names;
  f.visit(field, 0, Fields::Shape::List, [&](const Field& item) {
    const std::optional<std::string_view> name = item.string();
    if (name && !is_qualified_name(*name)) item.refuse(kBadName);
    if (name) names.emplace_back(*name);
  });
  return names;
}

std::vector<WeightedResource> read_weighted_resources(Fields& f, int64_t largest_weight) {
  std::vector<WeightedResource> resources;
  f.each("resources", 0, [&](Fields& item) {
    WeightedResource& resource = resources.emplace_back();
    item("name", resource.name);
    item("weight", resource.weight);
    if (resource.weight == 0) resource.weight = 1;
    item.require(!resource.name.empty(), "name", "required");
    item.require(
        resource.weight >= 1 && resource.weight <= largest_weight, "weight",
        largest_weight == 1 ? "must be 1" : fmt::format("must be in the range 1-{}", largest_weight));
  });
  return resources.empty() ? cpu_and_memory() : resources;
}

std::vector<NodeResourcesFitArgs::ShapePoint> read_shape(Fields& f) {
  std::vector<NodeResourcesFitArgs::ShapePoint> shape;
  f.each("shape", 0, [&](Fields& item) {
    NodeResourcesFitArgs::ShapePoint point;
    read_range(item, "utilization", point.utilization, 100);
    read_range(item, "score", point.score, 10);
    item.require(shape.empty() || point.utilization > shape.back().utilization, "utilization",
                 "must be greater than the one before");
    shape.push_back(point);
  });
  f.require(!shape.empty(), "shape", "needs at least one point");
  return shape;
}

void write_names(JsonWriter& json, std::string_view key, const std::vector<Symbol>& names) {
  json.key(key).open_list();
  for (const Symbol& name : names) json.value(name);
  json.close_list();
}

void write_resources(JsonWriter& json, const std::vector<WeightedResource>& resources) {
  json.key("resources").open_list();
  for (const auto& [name, weight] : resources)
    json.open_map().field("name", name).field("weight", weight).close_map();
  json.close_list();
}

std::span<const std::string_view> spellings(NodeResourcesFitArgs::Strategy /*strategy*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"LeastAllocated", "MostAllocated",
                                                             "RequestedToCapacityRatio"};
  return kNames;
}

std::span<const std::string_view> spellings(PodTopologySpreadArgs::Defaulting /*defaulting*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"System", "List"};
  return kNames;
}

void write_shape(JsonWriter& json, const std::vector<NodeResourcesFitArgs::ShapePoint>& shape) {
  json.key("shape").open_list();
  for (const auto& [utilization, score] : shape)
    json.open_map().field("utilization", utilization).field("score", score).close_map();
  json.close_list();
}

}  // namespace berth::plugins
