// What a cluster's objects do not show, as the user has written it down. schemas/settings.schema.json has the
// same keys.
#pragma once

#include <map>

#include "admission/enabled_plugins.h"
#include "api/release.h"
#include "load/room.h"
#include "simulation/pools/node_pools.h"
#include "workloads/operators/operator_kinds.h"

namespace berth::load {

struct SettingsFile {
  std::optional<KubernetesRelease> release;
  EnabledPlugins plugins;
  std::map<std::string, Source> trusted;  // by subject
  OperatorKinds workload_kinds;
  std::vector<NodePool> node_pools;
};

// A file with no document sets nothing. An unknown or repeated key is an error.
Result<SettingsFile> read_settings_file(const std::string& path);

}  // namespace berth::load
