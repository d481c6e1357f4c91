// The values that the API server gives to fields which an object leaves out.
#pragma once

#include "admission/room.h"
#include "base/editable.h"

namespace berth::admission {

// For the members of one value of a type such as "core.v1.Container". Its empty fields must have been
// dropped.
void fill_in_defaults(Editable& value, std::string_view type);

}  // namespace berth::admission
