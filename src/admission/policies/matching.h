// Which requests a webhook, a policy or a binding sees.
#pragma once

#include "admission/policies/review.h"

namespace berth::admission {

// Yes, no, or unknown for the lack of something.
struct Match {
  bool is_possible = false;
  std::string_view unknown;  // empty if it is sure
};

// operation is Create or Update.
Match match_of(const Cluster& cluster, const MatchResources& match, const AdmissionRequest& request,
               AdmissionRequest::Operation operation, bool is_binding = false);

// What the request may be.
std::span<const AdmissionRequest::Operation> operations_of(const AdmissionRequest& request);

// One run of a policy: under one binding, with one parameter.
struct Invocation {
  const AdmissionPolicy* policy = nullptr;
  const PolicyBinding* binding = nullptr;
  AdmissionRequest::Operation operation{};
  Value params;
  bool lacks_parameters = false;  // it stands for those that the input may lack
  std::string_view unknown;       // for the lack of which it may not happen
  std::string_view error;         // in the binding, by which the policy cannot run
};

// Of the policies of that kind, by the names of the policy, the binding and the parameter.
std::vector<Invocation> invocations_of(const Review& review, Kind kind);

}  // namespace berth::admission
