// The fields that berth has no use for, but in which YAML easily turns text into a number or a boolean:
// `value: 8080`, `scrape: true`. Kubernetes refuses the whole object for one of them.
#pragma once

#include "input/objects.h"

namespace berth::input {

// For an object that is about to be applied. An error never quotes the value.
Result<> check_text_fields(const InputObject& input);

}  // namespace berth::input
