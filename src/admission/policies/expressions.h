// The expressions of policies and webhooks, with the variables that the API server gives them.
#pragma once

#include "admission/policies/matching.h"
#include "base/editable.h"
#include "cel/program.h"

namespace berth::admission {

// What all the expressions see of one request in one phase. Each part is made when it is first read.
class RequestVariables {
 public:
  RequestVariables(const Review& review, Review::Phase phase) : review_(review), phase_(phase) {}

  const Review& review() const { return review_; }
  Val object(AdmissionRequest::Operation operation);
  Val old_object(AdmissionRequest::Operation operation);
  Val request(AdmissionRequest::Operation operation);
  Val namespace_object();
  // The request's document, which it must have, as the server would write it.
  Editable served() const;

 private:
  const Review& review_;
  Review::Phase phase_;
  std::array<DocumentPtr, 2> objects_;  // by operation
  std::array<std::optional<Val>, 2> requests_;
  DocumentPtr old_object_;
  DocumentPtr namespace_;
  std::vector<DocumentPtr> parts_;  // of requests_
};

// A list of matchConditions as a whole.
struct Conditions {
  bool hold = false;    // none is false
  std::string error;    // of those that fail
  std::string unknown;  // what one of them needs
};

// Evaluates expressions within one budget, as the server does for one binding and parameter.
class Expressions {
 public:
  static constexpr std::string_view kOutOfBudget =
      "validation failed due to running out of cost budget, no further validation rules will be run";

  // policy is null for a webhook.
  Expressions(RequestVariables& request, AdmissionRequest::Operation operation,
              const AdmissionPolicy* policy = nullptr, Value params = {})
      : request_(request), operation_(operation), policy_(policy), params_(params) {}

  // An error has the server's words. The result is valid as long as this is.
  Val evaluate(const Symbol& expression);
  bool is_out_of_budget() const { return budget_ < 0; }
  // These have a budget of their own, and no namespaceObject.
  Conditions test(std::span<const Symbol> conditions);

 private:
  class Variables;
  static constexpr int64_t kPolicyBudget = 10'000'000;
  static constexpr int64_t kConditionsBudget = 2'500'000;

  Val run(const Symbol& expression);
  std::optional<Val> variable(std::string_view name);

  RequestVariables& request_;
  AdmissionRequest::Operation operation_;
  const AdmissionPolicy* policy_;
  Value params_;
  bool is_testing_ = false;
  int64_t budget_ = kPolicyBudget;
  std::vector<std::optional<Val>> values_;  // of the policy's variables
  size_t visible_ = SIZE_MAX;               // a variable sees only those before it
  int depth_ = 0;
  std::vector<std::shared_ptr<const Result<Program>>> programs_;  // whose literals a result may borrow
};

}  // namespace berth::admission
