// The flags and the file that say what a cluster's objects do not show.
#pragma once

#include <map>

#include "admission/settings.h"
#include "base/function_ref.h"
#include "cli/command.h"
#include "simulation/pools/node_pools.h"
#include "workloads/operators/operator_kinds.h"

namespace berth::cli {

struct SettingsFlags {
  std::string file;
  std::vector<std::string> admission_plugins;
  std::string admission_config;
  std::string openshift_version;

  std::vector<Flag> describe();
};

struct LoadedSettings {
  AdmissionSettings admission;
  // What was set, and is not played.
  std::vector<NotJudged> not_judged;
  std::map<std::string, Source> trusted;  // by subject
  OperatorKinds workload_kinds;
  ClusterRelease release;
  std::vector<NodePool> node_pools;
};

// A flag overrules the file. tell is told if that is the working directory's, which nobody named.
Result<LoadedSettings> load_settings(const SettingsFlags& flags, FunctionRef<void(std::string_view)> tell);

}  // namespace berth::cli
