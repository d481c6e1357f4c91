// What the tools that apply an object leave on it.
#pragma once

#include "admission/request.h"
#include "load/room.h"

namespace berth::load {

constexpr std::string_view kHelmReleaseAnnotation = "meta.helm.sh/release-name";

// The manifest in kubectl's annotation. Null if there is none, or if it is not JSON.
DocumentPtr last_applied(Value stored);

}  // namespace berth::load
