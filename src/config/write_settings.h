// Settings as JSON, spelt as a KubeSchedulerConfiguration spells them.
#pragma once

#include "base/json_writer.h"
#include "config/configuration.h"

namespace berth::config {

// The members of an open map. An extender's keyData and password are left out.
void write_extenders(JsonWriter& json, const std::vector<ExtenderSettings>& extenders);
void write_live_settings(JsonWriter& json, const Configuration& config);

}  // namespace berth::config
