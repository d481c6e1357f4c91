// The values that the API server gives to fields which an object leaves out.
#pragma once

#include "api/room.h"
#include "base/editable.h"

namespace berth::api {

// For the members of one value of a type such as "core.v1.Container". Its empty fields must have been
// dropped.
void fill_in_defaults(Editable& value, std::string_view type);

// For a custom resource and all within it, by the openAPIV3Schema of its definition.
void fill_in_custom_defaults(Editable& value, Value schema);

}  // namespace berth::api
