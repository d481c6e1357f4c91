// What a verdict of admit_pod() leaves open. It is the same for all replicas, so ask once for each workload.
#pragma once

#include "admission/chain.h"

namespace berth::admission {

struct Caveats {
  // Webhooks and policies that berth cannot answer for, what it inferred of them, security context
  // constraints, a namespace that is missing from the input, and objects that the pod names of kinds that
  // were not read.
  std::vector<NotJudged> not_judged;
  // What the namespace's PodSecurity level for warnings would say.
  std::vector<std::string> warnings;
  std::vector<std::string> policy_warnings;
};

Caveats caveats_of(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod);

// Its one label that the caveats read.
bool is_of_deployment_config(const Pod& pod);

}  // namespace berth::admission
