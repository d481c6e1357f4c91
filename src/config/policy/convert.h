// Writes a Policy as a KubeSchedulerConfiguration.
#pragma once

#include "config/configuration.h"

namespace berth::config {

struct Conversion {
  std::string yaml;
  // What changes in meaning, as sentences.
  std::vector<std::string> changes;
};

// config must have been loaded with ConfigFlags::stock. It is an error if it did not come from a Policy.
Result<Conversion> convert_policy(const Configuration& config);

}  // namespace berth::config
