// What the API server refuses of the objects, other than pods and workloads, that bear on pods.
#pragma once

#include "admission/faults.h"
#include "api/object.h"

namespace berth::admission {

// stored is the object of that name that exists already, or null.
std::optional<Refusal> validate_object(const Object& object, const Object* stored);
// All of that but the rules of an update.
void check_new_object(Faults& faults, const Object& object);

}  // namespace berth::admission
