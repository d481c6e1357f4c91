#pragma once

#include "load/applied.h"

namespace berth::load {

// Finds fields that Kubernetes does not have, in the manifest's tree.
std::vector<Warning> unknown_fields(const Manifest& manifest, Value tree);

}  // namespace berth::load
