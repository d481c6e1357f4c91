// The Pod Security Standards, as a namespace's labels ask for them.
#pragma once

#include "admission/draft.h"

namespace berth::admission {

struct SecurityStandard {
  enum class Level : uint8_t { Privileged, Baseline, Restricted };
  static constexpr int64_t kLatest = INT64_MAX;

  Level level = Level::Privileged;
  int64_t minor_version = kLatest;
};

// Each reads "reason (detail)", and they are in the API server's order. spec has the API's defaults.
std::vector<std::string> security_violations(const SecurityStandard& standard, const PodSecurity& security,
                                             const PodSpec& spec);

// `"restricted:latest": ...` for the namespace's level for warnings. Nothing if the pod meets it.
std::optional<std::string> pod_security_warning(const PodRequest& sent);

// Whether OpenShift's security context constraints act on the pod.
bool is_under_context_constraints(const PodRequest& sent);

}  // namespace berth::admission
