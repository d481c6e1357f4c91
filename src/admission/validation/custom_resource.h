// A custom resource against the schema in its CustomResourceDefinition.
#pragma once

#include "admission/validation/structure.h"

namespace berth::admission {

// schema is a version's openAPIV3Schema. Returns what of it could not be judged, each as "its pattern for
// spec.host" or the like.
std::vector<std::string> check_custom_resource(const Place& resource, Value schema, UnknownFields& unknown);

}  // namespace berth::admission
