#pragma once

#include "admission/settings.h"
#include "load/room.h"

namespace berth::load {

// The values of --admission-config and --openshift-version. Either may be empty.
Result<AdmissionSettings> load_admission_settings(const std::string& path, std::string_view version);

}  // namespace berth::load
