// An object as the API server would write it, which is how policies and webhooks see it.
#pragma once

#include "admission/room.h"
#include "base/editable.h"

namespace berth::admission {

// With its defaults, with quantities in their canonical spelling, and without unknown or empty fields.
// definition is the CustomResourceDefinition of a custom kind, or null. What only pods get, such as a request
// for each limit, is in api/core/pod_defaults.h.
Editable served_form(Editable object, std::string_view api_version, std::string_view kind,
                     Value definition = {});

}  // namespace berth::admission
