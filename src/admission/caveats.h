// What a verdict of admit_pod() leaves open. It is the same for all replicas, so ask once for each workload.
#pragma once

#include "admission/chain.h"

namespace berth {

struct NotJudged {
  std::string subject;  // such as "MutatingWebhookConfiguration/istio"
  std::string reason;
  // Whether it may change the pod before it is validated, so that even a refusal is unsure.
  bool may_mutate = false;
  Symbol hook;  // the name of the webhook configuration or policy, if it is one

  bool operator==(const NotJudged&) const = default;
};

struct Caveats {
  // Webhooks and policies that match the pod, security context constraints, a namespace that is missing from
  // the input, and objects that the pod names of kinds that were not read.
  std::vector<NotJudged> not_judged;
  // What the namespace's PodSecurity level for warnings would say.
  std::vector<std::string> warnings;
};

Caveats caveats_of(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod);

// An object on its way to the API server, as far as webhooks and policies choose by it.
struct ObjectRequest {
  enum class Operation : uint8_t { Create, Update, Either };

  std::string group;
  std::string kind;
  Symbol ns;  // empty if the kind has none
  Interned<Labels> labels;
  Operation operation = Operation::Either;
  std::optional<Interned<Labels>> stored_labels;  // a selector need match only one of the two
};

ObjectRequest creation_of(const Object& object);

// The webhooks and policies that would see the request, and may refuse it.
std::vector<NotJudged> hooks_that_see(const Cluster& cluster, const ObjectRequest& request);

}  // namespace berth
