#pragma once

#include <string>
#include <vector>

#include "admission/room.h"
#include "api/object.h"

namespace berth::admission {

// Something that keeps an answer from being the whole truth.
struct NotJudged {
  std::string subject;  // such as "MutatingWebhookConfiguration/istio"
  std::string reason;
  // Whether it may change the pod before it is validated, so that even a refusal is unsure.
  bool may_mutate = false;
  Symbol hook;  // the name of the webhook configuration or policy, if it is one
  // It was judged after all, by what a running pod shows. Reports list it apart, and it fails nothing.
  bool is_inferred = false;

  bool operator==(const NotJudged&) const = default;
};

// "MutatingWebhookConfiguration/istio", or "Deployment/shop/web".
std::string subject_of(Kind kind, const ObjectKey& key);
std::string subject_of(const Object& object);

// Those that are not inferred.
int64_t count_unjudged(const std::vector<NotJudged>& all);

// Adds those that are not there yet.
void add_new(std::vector<NotJudged>& all, const std::vector<NotJudged>& more);

}  // namespace berth::admission
