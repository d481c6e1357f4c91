// The two ways in which a mutating policy changes an object. Errors are worded as the API server's.
#pragma once

#include "admission/room.h"
#include "api/schema/schema.h"
#include "base/editable.h"
#include "base/error.h"

namespace berth::admission {

// RFC 6902. A test that fails leaves the object as it was.
Result<Editable> apply_json_patch(const Editable& object, const Editable& patch);

// Merges as server-side apply does. It may not touch what is atomic.
Result<Editable> apply_configuration(Editable object, const Editable& configuration, const Schema& schema);

}  // namespace berth::admission
