#include "cli/settings_flags.h"

#include <filesystem>

#include "base/format.h"
#include "base/text.h"
#include "cli/common_flags.h"
#include "load/admission_config.h"
#include "load/settings_file.h"

namespace berth::cli {
namespace {

constexpr const char* kDefaultSettingsFile = ".berth.yaml";

Result<SettingsFile> chosen_settings(const std::string& named, FunctionRef<void(std::string_view)> tell) {
  if (!named.empty()) return read_settings_file(named);
  // A link that leads nowhere is there too, and gives its error.
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::symlink_status(kDefaultSettingsFile, ignored)))
    return SettingsFile();
  tell(fmt::format("using the settings in {}", kDefaultSettingsFile));
  return read_settings_file(kDefaultSettingsFile);
}

Result<EnabledPlugins> plugins_of_flag(std::span<const std::string> values) {
  EnabledPlugins plugins;
  for (const std::string& value : values) {
    for (const std::string_view name : split(value, ',')) {
      if (const Result<> added = plugins.add(trim(name)); !added)
        return fail("--enable-admission-plugins: " + added.error().cause);
    }
  }
  return plugins;
}

}  // namespace

std::vector<Flag> SettingsFlags::describe() {
  std::vector<Flag> flags = {
      {"--settings", &file, "What the cluster's objects do not show (default .berth.yaml, if there is one)",
       "FILE"},
      {"--enable-admission-plugins", &admission_plugins,
       "As for kube-apiserver, such as ExtendedResourceToleration. It overrules the settings", "A,B"},
  };
  add_flags(
      flags,
      {{"--admission-config", &admission_config, "ClusterResourceOverride settings in OpenShift 3's form",
        "FILE"},
       {"--openshift-version", &openshift_version,
        "The release whose rules to follow (default 3.11 with --admission-config, else the newest)", "X.Y"}},
      "OpenShift");
  return flags;
}

Result<LoadedSettings> load_settings(const SettingsFlags& flags, FunctionRef<void(std::string_view)> tell) {
  Result<SettingsFile> file = chosen_settings(flags.file, tell);
  if (!file) return fail(file.error());
  const Result<EnabledPlugins> plugins =
      flags.admission_plugins.empty() ? file->plugins : plugins_of_flag(flags.admission_plugins);
  if (!plugins) return fail(plugins.error());
  Result<AdmissionSettings> admission =
      load_admission_settings(flags.admission_config, flags.openshift_version);
  if (!admission) return fail(admission.error());

  LoadedSettings settings{.admission = std::move(*admission), .node_pools = std::move(file->node_pools)};
  settings.admission.plugins = *plugins;
  if (file->release) settings.release = {*file->release, ClusterRelease::Source::Settings};
  for (const auto& [subject, source] : file->trusted) settings.admission.trusted.insert(subject);
  settings.trusted = std::move(file->trusted);
  settings.workload_kinds = std::move(file->workload_kinds);
  add_new(settings.not_judged, plugins->not_judged());
  return settings;
}

}  // namespace berth::cli
