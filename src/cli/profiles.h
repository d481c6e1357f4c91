// The flags that choose how pods are scheduled, for every command.
#pragma once

#include "cli/command.h"
#include "client/endpoint.h"
#include "config/configuration.h"

namespace berth::cli {

// Under which help lists these flags.
constexpr std::string_view kProfileHeading = "Scheduler configuration";

struct ProfileFlags {
  ConfigFlags config;
  std::string kubernetes_version;
  // kube-scheduler 1.9 read --policy-config-file only with this. berth reads it anyway.
  bool use_legacy_policy_config = false;
  std::string failure_domains;  // which never did anything

  std::vector<Flag> describe();
};

// Prints its warnings. Of several errors it prints each, and returns their count.
Result<Configuration> load_config(const ProfileFlags& flags);

Flag kubernetes_version_flag(std::string& text);
// The value of a flag that names a release. If that is empty, the default.
Result<ClusterRelease> release_of_flag(std::string_view flag, std::string_view text);
// Takes the API server's release, unless one was given, and warns of it.
void follow_server(Configuration& config, const Endpoint& endpoint);
// Warns if the release is one whose rules berth does not have.
void warn_of_release(const ClusterRelease& release);

}  // namespace berth::cli
