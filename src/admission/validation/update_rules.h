// What an update may not change, of the fields that berth does not decode.
#pragma once

#include "admission/faults.h"
#include "admission/validation/document_validation.h"
#include "api/schema/schema.h"

namespace berth::admission {

// Returns false if there is a change that the stored object is too incomplete to judge.
bool check_changes(Faults& faults, const DocumentRequest& request, const BuiltInKind& kind);

}  // namespace berth::admission
