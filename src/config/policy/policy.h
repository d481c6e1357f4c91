// The legacy Policy as it was written, before its names are looked up.
#pragma once

#include "config/context.h"
#include "config/settings.h"

namespace berth::config {

// A predicate or a priority.
struct PolicyRule {
  std::string name;
  int64_t weight = 0;
  Source source;
  // Set by an argument form, which makes the name the user's own.
  std::string_view plugin;
  PluginArgs args;
};

struct Policy {
  // Nothing if the list is absent. Of rules with one name, the last is kept.
  std::optional<std::vector<PolicyRule>> predicates;
  std::optional<std::vector<PolicyRule>> priorities;
  int32_t hard_pod_affinity_symmetric_weight = 0;
  Source source;
  Source weight_source;
  std::vector<ExtenderSettings> extenders;
};

// Keys match in any case, as they did for kube-scheduler, which ignored unknown ones; here those draw a
// warning.
Policy read_policy(Document document, const ConfigContext& context);

}  // namespace berth::config
