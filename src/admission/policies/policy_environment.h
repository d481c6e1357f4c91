// The variables that the expressions of policies and webhooks may name.
#pragma once

#include <array>

#include "admission/room.h"
#include "api/policy/admission_hooks.h"
#include "cel/program.h"

namespace berth::admission {

enum class PolicyVariableName : uint8_t {
  Object,
  OldObject,
  Request,
  Params,
  NamespaceObject,
  Variables,
  Authorizer
};
inline constexpr auto kPolicyVariables = std::to_array<std::string_view>(
    {"object", "oldObject", "request", "params", "namespaceObject", "variables", "authorizer"});
inline constexpr Environment kPolicyEnvironment{.variables = kPolicyVariables, .has_mutations = true};

bool reads_namespace_annotations(const Program& program);
// Whether any of its expressions may.
bool reads_namespace_annotations(const AdmissionPolicy& policy);

}  // namespace berth::admission
