#include "config/plugin_sets.h"

#include "base/text.h"
#include "config/old_versions.h"

namespace berth::config {
namespace {

constexpr std::array<std::string_view, kPointCount> kPointNames = {
    "preEnqueue", "queueSort", "preFilter", "filter",  "postFilter", "preScore",
    "score",      "reserve",   "permit",    "preBind", "bind",       "postBind"};

std::vector<PluginSet::Entry> read_entries(Fields& f, std::string_view list, const ConfigContext& context) {
  std::vector<PluginSet::Entry> entries;
  f.each(list, 0, [&](Fields& item) {
    PluginSet::Entry entry{.source = context.source(item, "name")};
    item("name", entry.name);
    item("weight", entry.weight);
    item.require(!entry.name.empty() || !item.self().tree.is_map(), "name", "required");
    item.require(entry.weight >= 0, "weight", "must not be negative");
    if (!entry.name.empty()) entries.push_back(std::move(entry));
  });
  return entries;
}

PluginSet read_set(Fields& f, std::string_view name, const ConfigContext& context) {
  PluginSet set;
  f.in(name, 0, [&](Fields& lists) {
    set = {read_entries(lists, "enabled", context), read_entries(lists, "disabled", context)};
  });
  return set;
}

}  // namespace

std::string_view point_name(Point point) { return kPointNames[static_cast<size_t>(point)]; }

std::string plugin_hint(std::string_view name) {
  if (const std::string_view successor = successor_of(name); !successor.empty()) {
    return "; it is now part of " + std::string(successor);
  }
  std::vector<std::string_view> names;
  for (const PluginInfo& plugin : all_plugins()) names.push_back(plugin.name);
  return did_you_mean(name, names);
}

PluginSets read_plugin_sets(Fields& f, const ConfigContext& context) {
  PluginSets sets;
  sets.multi_point = read_set(f, "multiPoint", context);
  for (size_t i = 0; i < kPointCount; ++i) sets.by_point[i] = read_set(f, kPointNames[i], context);
  // The points for groups of pods, which berth lacks.
  for (const std::string_view name : {"placementGenerate", "placementScore", "podGroupPostFilter"})
    f.require(read_set(f, name, context).enabled.empty(), name, "berth runs no plugin at this point");
  return sets;
}

}  // namespace berth::config
