#include "cli/profiles.h"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "cli/common_flags.h"
#include "cli/output.h"

namespace berth::cli {

std::vector<Flag> ProfileFlags::describe() {
  std::vector<Flag> flags;
  add_flags(flags,
            {
                {"--config", &config.config_file,
                 "The scheduler's KubeSchedulerConfiguration, or OpenShift's Scheduler object", "FILE"},
                {"--policy-config-file", &config.policy_file,
                 "A legacy Policy, or a ConfigMap that holds one", "FILE"},
                {"--feature-gates", &config.feature_gates, "Feature gates, separated by commas", "NAME=true"},
                {"--stock", &config.stock,
                 "Leave out berth's own plugins, and score and preempt exactly as kube-scheduler does"},
                {"--algorithm-provider", &config.algorithm_provider},
                {"--hard-pod-affinity-symmetric-weight", &config.hard_pod_affinity_symmetric_weight},
                {"--use-legacy-policy-config", &use_legacy_policy_config},
                {"--failure-domains", &failure_domains},
            },
            kProfileHeading);
  return flags;
}

Result<Configuration> load_config(const ProfileFlags& flags) {
  if (flags.use_legacy_policy_config && flags.config.policy_file.empty()) {
    return fail("--use-legacy-policy-config needs --policy-config-file");
  }
  ConfigFlags wanted = flags.config;
  if (const char* limit = secure_getenv("KUBE_MAX_PD_VOLS")) wanted.max_pd_volumes = limit;
  tl::expected<Configuration, ConfigErrors> config = load_configuration(wanted);
  if (config) {
    for (const Error& warning : config->warnings) print_warning(warning);
    return std::move(*config);
  }
  if (config.error().size() == 1) return fail(config.error().front());
  for (const Error& error : config.error()) print_error(error);
  return fail("the configuration has " + counted(std::ssize(config.error()), "error"));
}

}  // namespace berth::cli
