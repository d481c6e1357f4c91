#include "cli/profiles.h"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "cli/common_flags.h"
#include "cli/output.h"
#include "client/server_release.h"

namespace berth::cli {

Flag kubernetes_version_flag(std::string& text) {
  return {"--kubernetes-version", &text,
          "The release whose rules to follow (default the cluster's, or else 1.34)", "X.Y"};
}

Result<ClusterRelease> release_of_flag(std::string_view flag, std::string_view text) {
  if (text.empty()) return ClusterRelease();
  const std::optional<KubernetesRelease> release = parse_release(text);
  if (!release) return fail(fmt::format("{}: {}", flag, kReleaseForm));
  return ClusterRelease{*release, ClusterRelease::Source::Flag};
}

void follow_server(Configuration& config, const Endpoint& endpoint) {
  if (const auto told = config.features.release().is_assumed() ? ask_release(endpoint) : std::nullopt)
    config.follow({*told, ClusterRelease::Source::Server});
  warn_of_release(config.features.release());
}

void warn_of_release(const ClusterRelease& release) {
  if (std::string warning = release.warning(); !warning.empty()) print_warning({std::move(warning)});
}

std::vector<Flag> ProfileFlags::describe() {
  std::vector<Flag> flags;
  add_flags(flags,
            {
                {"--config", &config.config_file,
                 "The scheduler's KubeSchedulerConfiguration, or OpenShift's Scheduler object", "FILE"},
                {"--policy-config-file", &config.policy_file,
                 "A legacy Policy, or a ConfigMap that holds one", "FILE"},
                {"--feature-gates", &config.feature_gates, "Feature gates, separated by commas", "NAME=true"},
                kubernetes_version_flag(kubernetes_version),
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
  const Result<ClusterRelease> release = release_of_flag("--kubernetes-version", flags.kubernetes_version);
  if (!release) return fail(release.error());
  if (!release->is_assumed()) wanted.release = *release;
  wanted.release_may_change &= wanted.release.is_assumed();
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
