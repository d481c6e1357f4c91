// A CustomResourceDefinition's x-kubernetes-validations.
#pragma once

#include "admission/validation/custom_resource.h"

namespace berth::admission {

// The object and the stored one have their defaults, and the types that the schema gives.
struct ValidationRulesInput {
  Place object;
  Value schema;
  Value stored;
  bool is_stored_known;  // it is whole, or there is none
};

void check_validation_rules(const ValidationRulesInput& input, SchemaIndex& index, CustomVerdict& verdict);

}  // namespace berth::admission
