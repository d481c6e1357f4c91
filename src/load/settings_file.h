// What a cluster's objects do not show, as the user has written it down. schemas/settings.schema.json has the
// same keys.
#pragma once

#include <set>

#include "admission/enabled_plugins.h"
#include "api/release.h"
#include "load/room.h"

namespace berth::load {

struct SettingsFile {
  std::optional<KubernetesRelease> release;
  EnabledPlugins plugins;
  std::set<std::string> trusted;  // subjects
  // The keys that are well formed, and that berth does not act on.
  std::vector<NotJudged> not_judged;
};

// A file with no document sets nothing. An unknown or repeated key is an error.
Result<SettingsFile> read_settings_file(const std::string& path);

}  // namespace berth::load
