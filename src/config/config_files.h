// Opens the configuration's files, and tells from its kind how each is to be read.
#pragma once

#include "config/configuration.h"
#include "config/policy/policy.h"

namespace berth::config {

struct ConfigFile {
  Configuration config;  // without plans if the file is of no use at all
  std::optional<Policy> policy;
};

// The defaults if path is empty.
ConfigFile read_config_file(const std::string& path, const ConfigContext& context);

// Whichever Policy the flags ask for. Nothing if they ask for none, or if it is of no use at all.
std::optional<Policy> read_flagged_policy(const ConfigFlags& flags, const ConfigContext& context);

}  // namespace berth::config
