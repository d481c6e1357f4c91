// The objects that a binding gives its policy as `params`. The cluster holds them as OtherObjects.
#pragma once

#include "admission/policies/review.h"

namespace berth::admission {

// ConfigMaps and custom resources. Secrets are never kept.
bool may_be_parameter(std::string_view api_version, std::string_view kind);

// Stands for the objects of the kind that the reference names; with none, for the kind.
std::string parameters_key(const ParamKind& kind, const ParamRef* ref = nullptr);

struct Parameters {
  std::vector<Value> found;  // one Null for a policy that takes none
  bool is_complete = true;
  std::string_view error;  // in the API server's words
};

Parameters parameters_for(const Review& review, const AdmissionPolicy& policy, const PolicyBinding& binding);

}  // namespace berth::admission
