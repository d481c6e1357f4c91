#include "config/merge_plugins.h"

#include <fmt/core.h>

#include "base/text.h"

namespace berth::config {
namespace {

using Uses = std::vector<PluginUse>;
using Entry = PluginSet::Entry;

const Entry* find_entry(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

const Entry* disabling(const PluginSet& set, std::string_view name) {
  const Entry* entry = find_entry(set.disabled, name);
  return entry != nullptr ? entry : find_entry(set.disabled, "*");
}

// It runs only behind a gate that berth lacks.
bool is_lacking_plugin(std::string_view name) { return name == "DeferredPodScheduling"; }

// The engine does their work, in every profile.
bool is_gang_plugin(std::string_view name) {
  return name == "GangScheduling" || name == "TopologyPlacementGenerator" || name == "PodGroupPodsCount";
}

std::string points_of(const PluginInfo& plugin) {
  std::vector<std::string> names;
  for (size_t i = 0; i < kPointCount; ++i) {
    if (plugin.extends(static_cast<Point>(i))) names.emplace_back(point_name(static_cast<Point>(i)));
  }
  return join(names, ", ");
}

class Merger {
 public:
  Merger(const PluginSets& sets, const ConfigContext& context) : sets_(sets), context_(context) {}

  ProfilePlan merge(const Source& profile) {
    const Uses everywhere = multi_point();
    for (size_t i = 0; i < kPointCount; ++i) by_point_[i] = at_point(static_cast<Point>(i), everywhere);
    if (at(Point::QueueSort).empty())
      refuse("the profile has no queueSort plugin; enable PrioritySort", profile);
    if (at(Point::Bind).empty()) refuse("the profile has no bind plugin; enable DefaultBinder", profile);
    for (const Point point : {Point::PreFilter, Point::Reserve, Point::PreBind})
      warn_of_halves(point, Point::Filter);
    warn_of_halves(Point::PreScore, Point::Score);

    ProfilePlan plan{.filters = at(Point::Filter), .scorers = at(Point::Score)};
    for (const PluginInfo& plugin : all_plugins()) {
      const PluginUse* use = plugin.acts_at ? find_use(at(*plugin.acts_at), plugin.name) : nullptr;
      if (use != nullptr) plan.others.push_back(*use);
    }
    return plan;
  }

 private:
  const Uses& at(Point point) const { return by_point_[static_cast<size_t>(point)]; }
  void refuse(std::string cause, const Source& source) const {
    context_.findings.refuse(std::move(cause), source);
  }

  // An entry that names a default which is still there takes its place, weight included.
  Uses multi_point() const {
    Uses uses;
    for (const PluginInfo& plugin : all_plugins()) {
      if (plugin.by_default && context_.offers(plugin) &&
          disabling(sets_.multi_point, plugin.name) == nullptr) {
        uses.push_back({&plugin, std::string(plugin.name), plugin.weight, kDefaultOrigin});
      }
    }
    for (const PluginUse& use : enabled_in(sets_.multi_point, std::nullopt)) {
      const auto same = std::ranges::find(uses, use.plugin, &PluginUse::plugin);
      (same == uses.end() ? uses.emplace_back() : *same) = use;
    }
    return uses;
  }

  // The point's own entries that multiPoint has too, then the rest of multiPoint's, then the rest of its own.
  Uses at_point(Point point, const Uses& everywhere) const {
    const PluginSet& set = sets_.at(point);
    Uses uses = enabled_in(set, point);
    const auto inherited = [&](const PluginUse& use) {
      return find_use(everywhere, use.name) != nullptr && disabling(set, use.name) == nullptr;
    };
    std::ranges::stable_sort(uses, {}, [&](const PluginUse& use) { return !inherited(use); });
    auto position = std::ranges::count_if(uses, inherited);
    for (const PluginUse& use : everywhere) {
      if (use.plugin->extends(point) && inherited(use) && find_use(uses, use.name) == nullptr) {
        uses.insert(uses.begin() + position++, use);
      }
    }
    return uses;
  }

  // Also checks the names of the disabled. A weight that is absent is 1, not the plugin's default.
  Uses enabled_in(const PluginSet& set, std::optional<Point> point) const {
    for (const Entry& entry : set.disabled) {
      if (entry.name == "*" || find_plugin(entry.name) != nullptr || is_lacking_plugin(entry.name) ||
          is_gang_plugin(entry.name))
        continue;
      context_.findings.warn(
          fmt::format("there is no plugin \"{}\" to disable{}", entry.name, plugin_hint(entry.name)),
          entry.source);
    }
    Uses uses;
    for (const Entry& entry : set.enabled) {
      const PluginInfo* plugin = find_plugin(entry.name);
      if (is_gang_plugin(entry.name)) continue;
      if (is_lacking_plugin(entry.name)) {
        refuse(fmt::format("berth lacks kube-scheduler's plugin {}", entry.name), entry.source);
      } else if (plugin == nullptr) {
        refuse(fmt::format("there is no plugin \"{}\"{}", entry.name, plugin_hint(entry.name)), entry.source);
      } else if (point && !plugin->extends(*point)) {
        refuse(
            fmt::format("{} does not extend {}, only {}", entry.name, point_name(*point), points_of(*plugin)),
            entry.source);
      } else if (find_use(uses, entry.name) != nullptr) {
        refuse(fmt::format("{} is enabled twice in this list", entry.name), entry.source);
      } else if (context_.offers(*plugin)) {
        context_.check_gate(*plugin, entry.name, entry.source);
        uses.push_back({plugin, entry.name, std::max(entry.weight, 1), entry.source.text()});
      }
    }
    return uses;
  }

  // A filter or a scorer here is one piece with the stages that prepare and complete it.
  void warn_of_halves(Point stage, Point main) const {
    for (const PluginUse& use : at(main)) {
      const Entry* entry = disabling(sets_.at(stage), use.name);
      if (entry == nullptr || !use.plugin->extends(stage) || find_use(at(stage), use.name) != nullptr)
        continue;
      context_.findings.warn(fmt::format("{} is disabled at {} but not at {}, so all of it runs", use.name,
                                         point_name(stage), point_name(main)),
                             entry->source);
    }
  }

  const PluginSets& sets_;
  const ConfigContext& context_;
  std::array<Uses, kPointCount> by_point_;
};

}  // namespace

ProfilePlan merge_plugins(const PluginSets& sets, const Source& profile, const ConfigContext& context) {
  return Merger(sets, context).merge(profile);
}

}  // namespace berth::config
