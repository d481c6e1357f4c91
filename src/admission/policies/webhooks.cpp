// Which webhooks the API server would call. berth cannot call them itself.
#include "admission/policies/expressions.h"
#include "base/format.h"

namespace berth::admission {
namespace {

// berth has the rules of these two itself.
bool is_played(const AdmissionWebhook& webhook) {
  return webhook.name == "clusterresourceoverrides.admission.autoscaling.openshift.io" ||
         webhook.name == "workloads.berth.invalid";
}

// Nothing if it would not be called, and else what that depends on.
std::optional<std::string> call_of(Review& review, RequestVariables& variables,
                                   const AdmissionWebhook& webhook) {
  const AdmissionRequest& request = review.request;
  for (const AdmissionRequest::Operation operation : operations_of(request)) {
    const Match match = match_of(review.cluster, webhook.match, request, operation);
    if (!match.is_possible) continue;
    const Conditions conditions = Expressions(variables, operation).test(webhook.conditions);
    if (!conditions.hold || (!conditions.error.empty() && webhook.ignores_failure)) continue;
    std::string unknown = conditions.unknown.empty() ? std::string(match.unknown) : conditions.unknown;
    if (conditions.error.empty() || !unknown.empty() || operation != operations_of(request).front() ||
        review.answer.outcome != ServerAnswer::Outcome::Unknown)
      return unknown;
    review.refuse(Refusal::Cause::Webhook, forbidden_message(request, conditions.error),
                  {fmt::format("that is a matchCondition of webhook {}", webhook.name)});
    break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<MatchingWebhook> matching_webhooks(Review& review, Review::Phase phase) {
  const Kind kind = phase == Review::Phase::Mutating ? Kind::MutatingWebhookConfiguration
                                                     : Kind::ValidatingWebhookConfiguration;
  std::vector<MatchingWebhook> matching;
  // No webhook sees the objects that set admission up.
  if (review.verdict.refusal || review.request.group() == info(kind).group()) return matching;
  RequestVariables variables(review, phase);
  for (const ObjectPtr& object : review.cluster.objects().in_namespace(kind, {})) {
    const auto& configuration = static_cast<const WebhookConfiguration&>(*object);
    for (const AdmissionWebhook& webhook : configuration.webhooks) {
      const std::optional<std::string> unknown =
          is_played(webhook) ? std::nullopt : call_of(review, variables, webhook);
      if (unknown && !review.is_answered(configuration, phase, *unknown))
        matching.push_back({&configuration, &webhook});
    }
  }
  return matching;
}

void list_webhooks(Review& review, std::span<const MatchingWebhook> webhooks) {
  for (const auto& [configuration, webhook] : webhooks) {
    const bool is_mutating = configuration->kind == Kind::MutatingWebhookConfiguration;
    review.verdict.not_judged.push_back(
        {subject_of(configuration->kind, configuration->meta.key()),
         fmt::format("webhook {} may {} {}", webhook->name, is_mutating ? "change or refuse" : "refuse",
                     review.request.plural),
         is_mutating, configuration->meta.name});
  }
}

}  // namespace berth::admission
