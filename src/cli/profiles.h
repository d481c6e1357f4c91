// The flags that choose how pods are scheduled, for every command.
#pragma once

#include "cli/command.h"
#include "config/configuration.h"

namespace berth::cli {

// Under which help lists these flags.
constexpr std::string_view kProfileHeading = "Scheduler configuration";

struct ProfileFlags {
  ConfigFlags config;
  // kube-scheduler 1.9 read --policy-config-file only with this. berth reads it anyway.
  bool use_legacy_policy_config = false;
  std::string failure_domains;  // which never did anything

  std::vector<Flag> describe();
};

// Prints its warnings. Of several errors it prints each, and returns their count.
Result<Configuration> load_config(const ProfileFlags& flags);

}  // namespace berth::cli
