#pragma once

#include <string>

#include "admission/request.h"

namespace berth::admission {

// A policy or a webhook may quote what it was sent. This blanks the values of the request's environment
// variables, and its data if it is a Secret.
std::string without_secrets(std::string message, const AdmissionRequest& request);

}  // namespace berth::admission
