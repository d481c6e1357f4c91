#include "admission/policies/review.h"

#include "admission/default_storage_class.h"
#include "admission/policies/matching.h"
#include "admission/policies/redaction.h"
#include "base/editable.h"
#include "base/format.h"
#include "base/members.h"

namespace berth::admission {
namespace {

using Answered = ServerAnswer::Outcome;

std::string doubt_about_policy(std::string_view plural, bool is_mutating, std::string_view unknown) {
  return fmt::format("an admission policy that may {} {}: berth does not know {}",
                     is_mutating ? "change" : "refuse", plural, unknown);
}

// After the name, which the server makes up.
std::string_view reason_in(std::string_view message) {
  const size_t end = message.find("\" is ");
  return end == std::string_view::npos ? message : message.substr(end);
}

// The one built-in step that changes another object than a pod.
void add_default_class(Review& review) {
  AdmissionRequest& request = review.request;
  if (request.kind != info(Kind::PersistentVolumeClaim).name || !request.document ||
      request.operation == AdmissionRequest::Operation::Update)
    return;
  Editable claim(request.document->root());
  if (const Symbol name = default_storage_class(review.cluster); !name.empty())
    claim.at("spec").fill_in("storageClassName", name);
  request.document = claim.document();
}

}  // namespace

void Review::change_document(DocumentPtr document) {
  Labels labels;
  for (const Value label : Members(document->root()["metadata"]["labels"]))
    labels[Symbol(label.key())] = Symbol(label.text());
  request.labels = Interned<Labels>(std::move(labels));
  request.document = std::move(document);
  is_changed = true;
}

bool Review::is_answered(const Object& hook, Phase phase, std::string_view unknown) const {
  if (unknown == kCallersIdentity && !request.made_for.empty()) return false;
  const bool has_passed = answer.outcome == Answered::Admitted ||
                          (answer.outcome == Answered::OverQuota && phase == Phase::Validating);
  return has_passed && settings.external->covers(hook);
}

void Review::doubt(const AdmissionPolicy& policy, std::string_view unknown) {
  const bool is_mutating = policy.kind == Kind::MutatingAdmissionPolicy;
  if (is_answered(policy, is_mutating ? Phase::Mutating : Phase::Validating, unknown)) return;
  add_new(verdict.not_judged,
          {{subject_of(policy.kind, policy.meta.key()),
            doubt_about_policy(request.plural, is_mutating, unknown), is_mutating, policy.meta.name}});
}

void Review::refuse(Refusal::Cause cause, std::string message, std::vector<std::string> explanation) {
  if (!verdict.refusal) verdict.refusal = Refusal{cause, std::move(message), std::move(explanation)};
}

bool has_hooks(const Cluster& cluster, const AdmissionSettings& settings) {
  constexpr std::array kKinds = {Kind::MutatingWebhookConfiguration, Kind::ValidatingWebhookConfiguration,
                                 Kind::MutatingAdmissionPolicy, Kind::ValidatingAdmissionPolicy};
  return settings.external || settings.injections ||
         std::ranges::any_of(kKinds, [&](Kind kind) { return !cluster.objects().all(kind).empty(); });
}

void ask_server(Review& review) {
  if (!review.request.document) return;
  // For the copies of the document that all the steps make.
  constexpr uint64_t kStepsForAValue = 50;
  review.cluster.work().spend_on_policies(kStepsForAValue * review.request.document->root().slot()->extent);
  if (!review.settings.external) return;
  // The server would make the old change, and berth the new one on top of it.
  for (const Invocation& each : invocations_of(review, Kind::MutatingAdmissionPolicy)) {
    if (!review.settings.external->covers(*each.policy)) return;
  }
  review.answer = review.settings.external->answer(review.request);
  if (review.answer.object) review.change_document(review.answer.object);
}

void heed_server_refusal(Review& review) {
  if (review.answer.outcome != Answered::Refused) return;
  const Refusal& real = review.answer.refusal;
  HookVerdict& verdict = review.verdict;
  // A controller is another caller than the user who asked.
  const std::string of_identity = doubt_about_policy(review.request.plural, false, kCallersIdentity);
  const auto is_for_caller = [&](const NotJudged& each) {
    return each.hook == review.answer.policy && each.reason == of_identity;
  };
  if (!review.request.made_for.empty() && std::ranges::any_of(verdict.not_judged, is_for_caller)) return;
  // Of another version, only what berth cannot work out itself is taken to hold still.
  if (!review.answer.is_exact && real.cause != Refusal::Cause::Webhook) return;
  const ObjectKey policy{{}, review.answer.policy};
  const bool knows_policy = review.cluster.objects().find(Kind::ValidatingAdmissionPolicy, policy) ||
                            review.cluster.objects().find(Kind::MutatingAdmissionPolicy, policy);
  if (review.answer.has_stand_ins && knows_policy) return;
  verdict.not_judged.clear();
  const std::string message = without_secrets(real.message, review.request);
  if (verdict.refusal && (real.cause == Refusal::Cause::ServerDryRun ||
                          reason_in(message) == reason_in(verdict.refusal->message)))
    return;
  verdict.refusal = Refusal{real.cause, message, {"the API server said so, in a dry run"}};
  if (review.answer.has_stand_ins)
    verdict.refusal->explanation.emplace_back(
        "it was asked without the account or the class that the apply brings");
  if (real.cause == Refusal::Cause::Policy && !knows_policy) {
    verdict.refusal->explanation.emplace_back(
        "berth cannot read that policy, so not whether it goes by the caller, or by a parameter that the "
        "apply changes");
  }
}

ReviewedObject review_object(const Cluster& cluster, const AdmissionSettings& settings,
                             AdmissionRequest request) {
  Review review{cluster, settings, std::move(request)};
  add_default_class(review);
  ask_server(review);
  run_mutating_policies(review);
  list_webhooks(review, matching_webhooks(review, Review::Phase::Mutating));
  run_validating_policies(review);
  list_webhooks(review, matching_webhooks(review, Review::Phase::Validating));
  heed_server_refusal(review);
  return {std::move(review.verdict), review.is_changed ? review.request.document : nullptr};
}

}  // namespace berth::admission
