#include "plugins/resources/node_resources_fit_args.h"

#include "api/names.h"
#include "base/format.h"
#include "base/text.h"
#include "plugins/argument_fields.h"

namespace berth::plugins {
namespace {

void read_strategy(Fields& f, NodeResourcesFitArgs& args) {
  f("type", args.strategy);
  f.require(!f.self().tree["type"].text().empty(), "type", "required");
  args.resources = read_weighted_resources(f);
  f.in("requestedToCapacityRatio", 0, [&](Fields& ratio) { args.shape = read_shape(ratio); });
  f.require(args.strategy != NodeResourcesFitArgs::Strategy::RequestedToCapacityRatio ||
                !f.self().tree["requestedToCapacityRatio"].is_null(),
            "requestedToCapacityRatio", "required for this type");
}

void write_strategy(JsonWriter& json, const NodeResourcesFitArgs& args) {
  json.key("scoringStrategy")
      .open_map()
      .field("type", spellings(args.strategy)[static_cast<size_t>(args.strategy)]);
  write_resources(json, args.resources);
  if (args.strategy == NodeResourcesFitArgs::Strategy::RequestedToCapacityRatio) {
    write_shape(json.key("requestedToCapacityRatio").open_map(), args.shape);
    json.close_map();
  }
  json.close_map();
}

}  // namespace

void read_node_resources_fit_args(Fields& f, PluginArgs& all, ArgumentWarner /*warn*/) {
  auto& args = all.of<NodeResourcesFitArgs>();
  args.ignored_resources = read_names(f, "ignoredResources");
  args.ignored_resource_groups = read_names(f, "ignoredResourceGroups");
  const auto has_slash = [](const Symbol& group) { return group.view().find('/') != std::string_view::npos; };
  f.require(std::ranges::none_of(args.ignored_resource_groups, has_slash), "ignoredResourceGroups",
            "a group is the part of a resource's name before the /");
  f.in("scoringStrategy", 0, [&](Fields& strategy) { read_strategy(strategy, args); });
}

void write_node_resources_fit_args(JsonWriter& json, const PluginArgs& args, Point point) {
  if (point == Point::Score) return write_strategy(json, args.of<NodeResourcesFitArgs>());
  write_names(json, "ignoredResources", args.of<NodeResourcesFitArgs>().ignored_resources);
  write_names(json, "ignoredResourceGroups", args.of<NodeResourcesFitArgs>().ignored_resource_groups);
}

}  // namespace berth::plugins
