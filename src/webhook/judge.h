// What the webhook answers. It refuses only what it is sure can never run, and warns of the rest.
// For the cluster's thread.
#pragma once

#include "engine/profile.h"
#include "simulation/cluster_snapshot.h"
#include "webhook/review.h"

namespace berth::webhook {

struct WebhookRules {
  enum class Mode : uint8_t { Enforce, Warn };

  Mode mode = Mode::Enforce;
  std::vector<Profile> profiles;
  // The mutating webhook configurations and policies that cannot save a pod from a refusal, by name.
  std::vector<std::string> ignored_mutators;
  // The API server's configuration can exempt namespaces, users and runtime classes from Pod Security, and no
  // object shows that. This is the operator's word that none applies to what is sent here.
  bool no_pod_security_exemptions = false;
  OperatorKinds workload_kinds;
};

// The snapshot ends as it began.
ReviewAnswer judge_review(ClusterSnapshot& snapshot, const WebhookRules& rules, const ReviewRequest& request);

}  // namespace berth::webhook
