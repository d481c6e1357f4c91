// The configuration in force, with where each plugin and argument came from.
#pragma once

#include "config/configuration.h"

namespace berth::config {

// {"profiles": [{"schedulerName", "filters", "scores", "others"}], "settings": {...}}. A plugin is
// {"name", "plugin", "weight", "from", "arguments": [{"name", "value", "from"}]}. It holds no secret.
std::string effective_json(const Configuration& config);

}  // namespace berth::config
