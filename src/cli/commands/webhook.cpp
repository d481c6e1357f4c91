#include "base/log.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/profiles.h"
#include "cli/settings_flags.h"
#include "client/kubeconfig.h"
#include "client/server_release.h"
#include "server/https_server.h"
#include "webhook/webhook_service.h"

namespace berth::cli {
namespace {

struct WebhookFlags {
  std::string cert_file;
  std::string key_file;
  CallerFiles callers;
  std::string bind_address = "0.0.0.0";
  int64_t secure_port = 8443;
  std::string mode = "enforce";
  std::vector<std::string> ignored_mutators;
  bool no_pod_security_exemptions = false;
  KubeconfigChoice kubeconfig;
  SettingsFlags settings;
  std::string logging_format = "text";
  ProfileFlags profiles;

  std::vector<Flag> describe() {
    std::vector<Flag> flags = {
        {"--tls-cert-file", &cert_file, "The serving certificate, which is read again when it changes",
         "FILE"},
        {"--tls-private-key-file", &key_file, "The key of that certificate", "FILE"},
        {"--token-file", &callers.tokens, "Tokens, one a line; a caller gives one as /validate/TOKEN",
         "FILE"},
        {"--client-ca-file", &callers.client_ca, "The authorities whose client certificates prove a caller",
         "FILE"},
        {"--bind-address", &bind_address, "The address to listen on (default 0.0.0.0)", "IP"},
        {"--secure-port", &secure_port, "The port to listen on (default 8443)", "PORT"},
        {"--mode",
         &mode,
         "Whether to refuse such workloads, or only to warn of them (default enforce)",
         "MODE",
         {"enforce", "warn"}},
        {"--ignore-mutator", &ignored_mutators,
         "A mutating webhook configuration or policy that cannot save a pod from being refused", "NAME"},
        {"--no-pod-security-exemptions", &no_pod_security_exemptions,
         "Refuse what breaks Pod Security: the API server exempts nothing that it sends here"},
        {"--logging-format", &logging_format, "The format of the log", "FORMAT", {"text", "json"}},
    };
    add_kubeconfig_flags(flags, kubeconfig.file, kubeconfig.context);
    add_flags(flags, profiles.describe());
    add_flags(flags, settings.describe());
    return flags;
  }
};

Result<Exit> run_webhook(const WebhookFlags& flags) {
  if (flags.cert_file.empty() || flags.key_file.empty())
    return fail(
        "webhook needs --tls-cert-file and --tls-private-key-file: the API server must be able to trust it");
  if (flags.callers.empty() && !is_loopback(flags.bind_address))
    return fail(
        "webhook needs --token-file or --client-ca-file, unless --bind-address is a loopback address: its "
        "answers tell of any namespace's limits and quotas");
  if (flags.secure_port < 1 || flags.secure_port > UINT16_MAX)
    return fail("--secure-port must be from 1 to 65535");
  configure_logs(flags.logging_format == "json" ? LogFormat::Json : LogFormat::Text, 0);
  Result<LoadedSettings> settings =
      load_settings(flags.settings, [](std::string_view note) { log_info(note); });
  if (!settings) return fail(settings.error());
  for (const NotJudged& each : settings->not_judged) {
    if (!settings->admission.trusts(each))
      log_warning("Not judged", {{"subject", each.subject}, {"reason", each.reason}});
  }
  ProfileFlags profiles = flags.profiles;
  profiles.config.release = settings->release;
  profiles.config.release_may_change = profiles.config.speaks_to_tenants = true;
  // What the API server sends has lost such a field already, unless the server has its gate.
  profiles.config.feature_gates.emplace_back("MatchLabelKeysInPodAffinity=true,PodLevelResources=true");
  Result<Configuration> config = load_config(profiles);
  if (!config) return fail(config.error());
  Result<ClusterAccess> access = load_kubeconfig(flags.kubeconfig);
  if (!access) return fail(access.error());
  const ListenOptions listen{.address = flags.bind_address,
                             .port = static_cast<uint16_t>(flags.secure_port),
                             .tls = {flags.cert_file, flags.key_file}};
  const auto mode = flags.mode == "warn" ? WebhookRules::Mode::Warn : WebhookRules::Mode::Enforce;
  settings->admission.features = config->features;
  WebhookOptions options{std::move(access->endpoint),
                         listen,
                         std::move(settings->admission),
                         {mode, config->profiles, flags.ignored_mutators, flags.no_pod_security_exemptions,
                          std::move(settings->workload_kinds)},
                         flags.callers};
  if (config->features.release().is_assumed()) {
    options.follow = [&config](const ClusterRelease& release) {
      config->follow(release);
      return std::pair(config->features, config->profiles);
    };
  } else {
    log_release(config->features.release());
  }
  return serve_webhook(std::move(options)).map([] { return Exit::AllWell; });
}

}  // namespace

Command webhook_command() {
  const auto flags = std::make_shared<WebhookFlags>();
  return {.name = "webhook",
          .summary = "Serve an admission webhook that refuses workloads whose pods could never be admitted",
          .details =
              "It watches the cluster, and answers AdmissionReviews at /validate. Callers prove themselves "
              "by a token in the path, or by a certificate. /healthz and /readyz are for probes.",
          .examples =
              {{"Refuse such workloads",
                "berth webhook --tls-cert-file tls.crt --tls-private-key-file tls.key --token-file tokens"},
               {"Only warn of them, beside the API server",
                "berth webhook --tls-cert-file tls.crt --tls-private-key-file tls.key --bind-address ::1 "
                "--mode warn"}},
          .flags = flags->describe(),
          .run = [flags] { return run_webhook(*flags); }};
}

}  // namespace berth::cli
