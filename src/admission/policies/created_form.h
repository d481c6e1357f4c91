#pragma once

#include "admission/room.h"
#include "base/editable.h"

namespace berth::admission {

// A new object in its served form, with what the API server adds between mutation and validation. Values that
// it would draw or allocate, such as a uid, a name's suffix or a cluster IP, are made up.
Editable created_form(Editable object);

}  // namespace berth::admission
