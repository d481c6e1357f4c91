// What the configuration flags and files come to, for the offline commands and the live scheduler alike.
// Plain data: any thread may read it.
#pragma once

#include <optional>

#include "config/plan.h"
#include "config/settings.h"

namespace berth::config {

struct Configuration {
  // Sets the features, the plans and the profiles for a release. It reads no file.
  void follow(const ClusterRelease& release);

  Features features;
  std::vector<GateSetting> gates;
  // With the plugins of every release.
  std::vector<ProfilePlan> whole_plans;
  // Never empty. plans[i] says how profiles[i] came about.
  std::vector<Profile> profiles;
  std::vector<ProfilePlan> plans;
  // In the order in which they are called: the ignorable ones last.
  std::vector<ExtenderSettings> extenders;
  ClientConnection client_connection;
  LeaderElectionSettings leader_election;
  BackoffSettings backoff;
  bool delay_cache_until_active = false;
  // The gates that were turned on and change what berth does.
  std::vector<std::string> feature_gates;
  // For standard error or the log.
  std::vector<Error> warnings;
};

// A Policy's text, for one that was fetched from a ConfigMap.
struct PolicyText {
  std::string name;  // stands for the file in messages
  std::string text;
};

struct ConfigFlags {
  // A KubeSchedulerConfiguration or OpenShift's Scheduler, which next to a Policy gives all but the plugins;
  // or itself a Policy.
  std::string config_file;
  // A Policy, or a ConfigMap that holds one.
  std::string policy_file;
  // Used if there is no policy_file.
  std::optional<PolicyText> policy_text;
  // Used if there is neither: DefaultProvider or ClusterAutoscalerProvider.
  std::string algorithm_provider;
  // For a Policy that does not set its own.
  int64_t hard_pod_affinity_symmetric_weight = 1;
  // KUBE_MAX_PD_VOLS, which replaces the limits of a Policy's Max*VolumeCount.
  std::string max_pd_volumes;
  std::vector<std::string> feature_gates;  // each "A=true,B=false"
  bool stock = false;
  ClusterRelease release;
  // Whether follow() may be called with another. What any release accepts is then no error.
  bool release_may_change = false;
  // Whether tenants read the messages, which then name no taint in any release.
  bool speaks_to_tenants = false;
};

// Every error at once, in the order of their files and lines. Never empty.
using ConfigErrors = std::vector<Error>;

// With no flags: one profile, default-scheduler, with the default plugins.
tl::expected<Configuration, ConfigErrors> load_configuration(const ConfigFlags& flags);

}  // namespace berth::config
