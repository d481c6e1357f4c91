// The flags that kube-scheduler had in the days of the Policy.
#pragma once

#include "cli/run/run_flags.h"
#include "client/kubeconfig.h"

namespace berth::cli {

// Puts --port and the older locks in today's terms, with warnings in the log.
Result<> translate_legacy_flags(RunFlags& flags);

// The Policy in the ConfigMap that --policy-configmap names.
Result<PolicyText> fetch_policy(const RunFlags& flags, const Endpoint& server);

}  // namespace berth::cli
