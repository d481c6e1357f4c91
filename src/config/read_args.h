// Reads and checks each plugin's arguments.
#pragma once

#include "config/context.h"

namespace berth {

// f is the plugin's "args". A plugin that takes none reads none, so each field is unknown.
void read_args(Fields& f, std::string_view plugin, PluginArgs& args, const ConfigContext& context);

// The lists under "resources" and "shape", which a Policy and v1beta1 have too. The first is cpu and memory
// if empty.
std::vector<WeightedResource> read_weighted_resources(Fields& f, int64_t largest_weight = 100);
std::vector<NodeResourcesFitArgs::ShapePoint> read_shape(Fields& f);
// A list of label keys or resource names.
std::vector<Symbol> read_names(Fields& f, std::string_view field);

std::span<const std::string_view> spellings(PodDensityArgs::Scope scope);
std::span<const std::string_view> spellings(NodeResourcesFitArgs::Strategy strategy);
std::span<const std::string_view> spellings(PodTopologySpreadArgs::Defaulting defaulting);

}  // namespace berth
