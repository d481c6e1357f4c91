// One request on its way through a cluster's policies and webhooks, and the steps that it passes. For the
// cluster's thread.
#pragma once

#include "admission/settings.h"
#include "api/policy/admission_hooks.h"
#include "cluster/cluster.h"

namespace berth::admission {

struct HookVerdict {
  std::optional<Refusal> refusal;
  std::vector<NotJudged> not_judged;
  std::vector<std::string> warnings;  // of the bindings whose action is Warn
};

// What berth may not know, each as the object of "berth does not know".
constexpr std::string_view kCallersIdentity = "the caller's identity";

struct Review {
  enum class Phase : uint8_t { Mutating, Validating };

  const Cluster& cluster;
  const AdmissionSettings& settings;
  AdmissionRequest request;
  ServerAnswer answer;
  HookVerdict verdict;
  bool is_changed = false;  // the request's document, by mutation
  const AdmissionPolicy* refusing_policy = nullptr;

  void change_document(DocumentPtr document);
  // Whether the server's answer says what the hook does, so that the hook need not be run or listed.
  // `unknown` is what berth lacks to run it: the server was asked by the user, and not by a controller.
  bool is_answered(const Object& hook, Phase phase, std::string_view unknown = {}) const;
  // Lists a policy as not judged, unless it is answered.
  void doubt(const AdmissionPolicy& policy, std::string_view unknown);
  // Unless something has refused the request already.
  void refuse(Refusal::Cause cause, std::string message, std::vector<std::string> explanation = {});
};

// Whether any request can meet one.
bool has_hooks(const Cluster& cluster, const AdmissionSettings& settings);

struct MatchingWebhook {
  const WebhookConfiguration* configuration;
  const AdmissionWebhook* webhook;
};

// The steps, in their order.
void ask_server(Review& review);
void run_mutating_policies(Review& review);
// Those that would be called, and that are not answered. A condition that fails may refuse the request.
std::vector<MatchingWebhook> matching_webhooks(Review& review, Review::Phase phase);
void list_webhooks(Review& review, std::span<const MatchingWebhook> webhooks);
void run_validating_policies(Review& review);
// The server's refusal overrules berth's own verdict, unless that says the same with an explanation.
void heed_server_refusal(Review& review);

struct ReviewedObject : HookVerdict {
  DocumentPtr changed;  // as mutation or the server leaves it; null if neither has touched it
};

// All the steps, for any object but a new pod, which admit_pod() takes.
ReviewedObject review_object(const Cluster& cluster, const AdmissionSettings& settings,
                             AdmissionRequest request);

}  // namespace berth::admission
