#include "admission/settings.h"

#include <fmt/core.h>

#include "api/decode/fields.h"
#include "base/text.h"

namespace berth::admission {
namespace {

constexpr OpenShiftVersion kLastOfThree{3, 11};

// "3.2", "v4.16.3", "4.x" or "4".
std::optional<OpenShiftVersion> parse_version(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  const std::vector<std::string_view> parts = split(text, '.');
  if (parts.empty() || (parts[0] != "3" && parts[0] != "4")) return std::nullopt;
  const OpenShiftVersion newest = parts[0] == "3" ? kLastOfThree : OpenShiftVersion();
  if (parts.size() == 1 || parts[1] == "x") return newest;
  const std::optional<int64_t> minor = parse_integer(parts[1]);
  if (!minor || *minor < 0) return std::nullopt;
  return OpenShiftVersion{newest.major_number, *minor};
}

// The file is a master-config.yaml, or the plugin's own configuration.
Value find_override(Value config) {
  if (config["kind"].text() == "ClusterResourceOverrideConfig") return config;
  for (const Value parent : {config, config["kubernetesMasterConfig"]}) {
    const Value plugins = parent["admissionConfig"]["pluginConfig"];
    for (const char* name : {"ClusterResourceOverride", "autoscaling.openshift.io/ClusterResourceOverride"}) {
      if (!plugins[name].is_null()) return plugins[name];
    }
  }
  return {};
}

Result<OverridePercents> read_override(Value plugin) {
  const Value tree = plugin["kind"].is_null() ? plugin["configuration"] : plugin;
  if (tree.is_null()) {
    return fail("ClusterResourceOverride has no configuration here; give the file that its location names",
                {{}, plugin.line()});
  }
  Problems problems{.strict = true};
  OverridePercents percents;
  {
    const Field root = root_field(tree, problems);
    Fields f(root);
    std::string ignored;
    f("apiVersion", ignored);
    f("kind", ignored);
    describe(f, percents);
  }
  if (!problems.found.empty()) return fail(problems.found.front());
  if (percents == OverridePercents())
    return fail("ClusterResourceOverride plugin enabled but no percentages were specified",
                {{}, tree.line()});
  return percents;
}

}  // namespace

std::optional<Labels> parse_node_selector(std::string_view text) {
  Labels labels;
  for (const std::string_view pair : split(trim(text), ',')) {
    const std::vector<std::string_view> sides = split(pair, '=');
    if (sides.size() != 2 || trim(sides[0]).empty() || sides[0].ends_with('!')) return std::nullopt;
    labels[Symbol(trim(sides[0]))] = Symbol(trim(sides[1]));
  }
  return labels;
}

Result<AdmissionSettings> read_admission_settings(Value config, std::string_view version) {
  AdmissionSettings settings;
  if (!config.is_null()) settings.openshift = kLastOfThree;
  if (!version.empty()) {
    const std::optional<OpenShiftVersion> parsed = parse_version(version);
    if (!parsed)
      return fail(fmt::format(R"(--openshift-version "{}" is not a release such as 3.11 or 4.16)", version));
    settings.openshift = *parsed;
  }
  if (config.is_null()) return settings;

  const Value plugin = find_override(config);
  const Value selector = config["projectConfig"]["defaultNodeSelector"];
  if (plugin.is_null() && selector.is_null() && config["kind"].text() != "MasterConfig") {
    return fail(
        "found neither admissionConfig.pluginConfig.ClusterResourceOverride nor "
        "projectConfig.defaultNodeSelector",
        {{}, config.line()});
  }
  const std::optional<Labels> labels = parse_node_selector(selector.text());
  if (!labels)
    return fail("defaultNodeSelector is not of the form key=value,key=value", {{}, selector.line()});
  settings.default_node_selector = *labels;
  if (plugin.is_null()) return settings;
  const Result<OverridePercents> percents = read_override(plugin);
  if (!percents) return fail(percents.error());
  settings.override_percents = *percents;
  return settings;
}

}  // namespace berth::admission
