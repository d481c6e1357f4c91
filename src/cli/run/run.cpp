#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <random>

#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/run/log_file.h"
#include "cli/run/run_legacy.h"
#include "cli/run/run_reload.h"
#include "cli/run/run_serving.h"
#include "cli/whole_file.h"
#include "client/kubeconfig.h"
#include "client/server_release.h"
#include "config/effective.h"
#include "config/write_settings.h"
#include "config/yaml_writer.h"
#include "input/json/json.h"
#include "live/service.h"

namespace berth::cli {
namespace {

// kube-scheduler's, for a rate that is given without one.
constexpr int kDefaultBurst = 100;

uint64_t entropy() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

std::string hostname() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// HOSTNAME_UUID, which tools split to find the leader's machine.
std::string new_identity() {
  const std::string digits = fmt::format("{:016x}{:016x}", entropy(), entropy());
  return fmt::format("{}_{}-{}-4{}-a{}-{}", hostname(), digits.substr(0, 8), digits.substr(8, 4),
                     digits.substr(13, 3), digits.substr(17, 3), digits.substr(20));
}

Result<LeaderElectionSettings> with_flags(LeaderElectionSettings election, const RunFlags& flags) {
  election.leader_elect = flags.leader_elect.value_or(election.leader_elect);
  election.resource_name = flags.lease_name.value_or(election.resource_name);
  election.resource_namespace = flags.lease_namespace.value_or(election.resource_namespace);
  for (const Result<>& read :
       {read_duration_flag("--leader-elect-lease-duration", flags.lease_duration, election.lease_duration),
        read_duration_flag("--leader-elect-renew-deadline", flags.renew_deadline, election.renew_deadline),
        read_duration_flag("--leader-elect-retry-period", flags.retry_period, election.retry_period)}) {
    if (!read) return fail(read.error());
  }
  if (!election.leader_elect) return election;
  if (election.resource_name.empty() || election.resource_namespace.empty())
    return fail("the Lease needs a name and a namespace");
  if (election.retry_period <= Duration::zero() || election.lease_duration <= election.renew_deadline ||
      election.renew_deadline - election.retry_period <= election.retry_period / 5) {
    return fail(fmt::format(
        "leader election needs lease duration ({}) > renew deadline ({}) > 1.2 times retry period ({}) > 0",
        format_duration(election.lease_duration), format_duration(election.renew_deadline),
        format_duration(election.retry_period)));
  }
  return election;
}

// As for kube-scheduler, --config outranks the connection's flags. But a --kubeconfig is better than none.
Result<ClientConnection> with_flags(ClientConnection connection, const RunFlags& flags) {
  if (flags.burst < 0 || flags.burst > INT32_MAX) return fail("--kube-api-burst must be a count");
  const bool outranked = flags.kubeconfig && !connection.kubeconfig.empty();
  if (connection.kubeconfig.empty()) connection.kubeconfig = flags.kubeconfig.value_or("");
  if (outranked) log_warning("Ignoring a flag in favour of --config", {{"flag", "--kubeconfig"}});
  if (flags.profile.config.config_file.empty()) {
    connection.qps = flags.qps;
    connection.burst = static_cast<int32_t>(flags.burst);
  } else if (flags.qps != 0 || flags.burst != 0) {
    log_warning("Ignoring a flag in favour of --config", {{"flag", "--kube-api-qps, --kube-api-burst"}});
  }
  if (connection.qps > 0 && connection.burst == 0) connection.burst = kDefaultBurst;
  return connection;
}

// Each is "1.33" or "kube=1.33". Other components have names of their own.
Result<ClusterRelease> emulated_release(const RunFlags& flags) {
  constexpr std::string_view kComponent = "kube=";
  std::string_view chosen;
  for (const std::string& list : flags.emulated_versions) {
    for (const std::string_view each : split(list, ',')) {
      if (each.starts_with(kComponent)) chosen = each.substr(kComponent.size());
      if (each.find('=') == std::string_view::npos) chosen = each;
    }
  }
  return release_of_flag("--emulated-version", chosen);
}

Result<Configuration> configuration_for(const RunFlags& flags) {
  Result<Configuration> config = load_config(flags.profile);
  if (!config) return config;
  auto election = with_flags(config->leader_election, flags);
  if (!election) return fail(election.error());
  auto connection = with_flags(config->client_connection, flags);
  if (!connection) return fail(connection.error());
  config->leader_election = std::move(*election);
  config->client_connection = std::move(*connection);
  return config;
}

// Never the user's current context: a scheduler must not start on a cluster by accident.
Result<Endpoint> api_server_for(const RunFlags& flags, const ClientConnection& connection) {
  if (!connection.kubeconfig.empty()) {
    return load_kubeconfig({connection.kubeconfig, flags.context, flags.master})
        .map(&ClusterAccess::endpoint);
  }
  if (!flags.master.empty()) return anonymous_endpoint(flags.master);
  if (is_in_cluster()) return load_in_cluster().map(&ClusterAccess::endpoint);
  return fail("run needs --kubeconfig, a clientConnection.kubeconfig in --config, or in-cluster credentials");
}

std::vector<LiveProfile> live_profiles(const Configuration& config) {
  std::vector<LiveProfile> profiles;
  for (size_t index = 0; index < config.profiles.size(); ++index) {
    profiles.push_back({config.profiles[index], config.plans[index].percentage_of_nodes_to_score});
  }
  return profiles;
}

Result<SchedulerOptions> scheduler_options(const RunFlags& flags, const Configuration& config) {
  auto server = api_server_for(flags, config.client_connection);
  if (!server) return fail(server.error());
  // As kube-scheduler: it runs beside the API server, where gzip only costs time.
  server->compress = false;
  SchedulerOptions options{.api_server = std::move(*server),
                           .rate = {config.client_connection.qps, config.client_connection.burst},
                           .delay_cache_until_active = config.delay_cache_until_active,
                           .cycle = {{config.backoff.initial, config.backoff.max}, hostname(), entropy()},
                           .profiles = live_profiles(config),
                           .features = config.features};
  if (const LeaderElectionSettings& election = config.leader_election; election.leader_elect) {
    options.election = {election.resource_namespace, election.resource_name,  new_identity(),
                        election.lease_duration,     election.renew_deadline, election.retry_period};
  }
  for (const ExtenderSettings& settings : config.extenders) {
    Result<ExtenderAccess> extender = open_extender(settings);
    if (!extender) return fail(extender.error());
    options.extenders.push_back(std::move(*extender));
  }
  Duration& wait = options.cycle.queue.max_unschedulable;
  const auto read =
      read_duration_flag("--pod-max-in-unschedulable-pods-duration", flags.max_in_unschedulable, wait);
  if (!read) return fail(read.error());
  wait = std::max(wait, config.backoff.initial);
  const auto hold =
      read_duration_flag("--gang-hold-time", flags.gang_hold_time, options.cycle.gang_hold_time);
  if (!hold) return fail(hold.error());
  return options;
}

Result<Exit> write_config(const Configuration& config, const std::string& path) {
  JsonWriter json;
  json.open_map()
      .field("apiVersion", "kubescheduler.config.k8s.io/v1")
      .field("kind", "KubeSchedulerConfiguration");
  write_live_settings(json, config);
  json.key("profiles").open_list();
  for (const ProfilePlan& plan : config.plans) {
    if (plan.is_customized || plan.is_policy || !config.extenders.empty()) {
      return fail("--write-config-to cannot write plugins or extenders; berth config show prints them");
    }
    json.open_map().field("schedulerName", plan.scheduler_name).close_map();
  }
  const std::string yaml =
      write_yaml(JsonParser().parse(json.close_list().close_map().take()).value_or(Value()));
  return WholeFile::open(path).and_then([&](WholeFile file) { return file.commit(yaml); }).map([] {
    return Exit::AllWell;
  });
}

Reloaded following(const ClusterRelease& release, Configuration& running) {
  running.follow(release);
  return {live_profiles(running), running.features, effective_json(running)};
}

// Only the profiles are replaced. They may leave resources to the extenders, so those must be the same.
Result<Reloaded> reloaded(const RunFlags& flags, Configuration& running) {
  Result<Configuration> config = load_config(flags.profile);
  if (!config) return fail(config.error());
  if (config->extenders != running.extenders)
    return fail("the extenders have changed, which takes a restart");
  running.whole_plans = std::move(config->whole_plans);
  return following(ClusterRelease(running.features.release()), running);
}

// The rest of the configuration says where the ConfigMap is. If that is at fault, the next reading will tell.
Result<> add_policy_of_config_map(RunFlags& flags) {
  ConfigFlags& wanted = flags.profile.config;
  if (flags.policy_configmap.empty() || !wanted.policy_file.empty()) return {};
  const auto config = load_configuration(wanted);
  if (!config) return {};
  return with_flags(config->client_connection, flags)
      .and_then([&](const ClientConnection& connection) { return api_server_for(flags, connection); })
      .and_then([&](const Endpoint& server) { return fetch_policy(flags, server); })
      .map([&](PolicyText policy) { wanted.policy_text = std::move(policy); });
}

Result<Exit> run(RunFlags& flags) {
  const std::string& version = flags.version.word;
  if (version == "raw") return print(raw_version(), Exit::AllWell);
  if (parse_switch(version).value_or(false)) return version_command().run();
  // With such a value kube-scheduler goes on, and reports that version as its own.
  const bool overrides_version = version.starts_with('v') && std::ranges::count(version, '.') >= 2;
  if (!overrides_version && !parse_switch(version)) return fail("--version takes true, false, raw or vX.Y.Z");
  configure_logs(flags.logging_format == "json" ? LogFormat::Json : LogFormat::Text,
                 static_cast<int>(std::clamp<int64_t>(flags.verbosity, 0, INT_MAX)));
  std::vector<std::string> ignored = flags.ignored();
  if (overrides_version) ignored.push_back("--version=" + version);
  for (const std::string& name : ignored)
    log_warning("Ignoring a flag that means nothing to berth", {{"flag", name}});
  const Result<ClusterRelease> emulated = emulated_release(flags);
  if (!emulated) return fail(emulated.error());
  flags.profile.config.release = *emulated;
  flags.profile.config.release_may_change = flags.profile.config.speaks_to_tenants = true;
  FileChanges files({flags.profile.config.config_file, flags.profile.config.policy_file});
  if (auto translated = translate_legacy_flags(flags); !translated) return fail(translated.error());
  if (auto fetched = add_policy_of_config_map(flags); !fetched) return fail(fetched.error());
  Result<Configuration> config = configuration_for(flags);
  if (!config) return fail(config.error());
  if (!flags.write_config_to.empty()) return write_config(*config, flags.write_config_to);
  auto scheduler = scheduler_options(flags, *config);
  if (!scheduler) return fail(scheduler.error());
  ServiceOptions service{.scheduler = std::move(*scheduler), .config_json = effective_json(*config)};
  service.reload = [&](bool asked) {
    return files.are_due(asked) ? std::optional(reloaded(flags, *config)) : std::nullopt;
  };
  if (config->features.release().is_assumed()) {
    service.follow = [&config](const ClusterRelease& release) { return following(release, *config); };
  } else {
    log_release(config->features.release());
  }
  if (flags.secure_port != 0) {
    auto serving = serving_options(flags);
    if (!serving) return fail(serving.error());
    service.serving = std::move(*serving);
  }
  if (!flags.decision_log.empty()) {
    auto log = open_log_file(flags.decision_log);
    if (!log) return fail(log.error());
    service.decision_log = std::move(*log);
  }
  log_info("Starting the scheduler", {{"server", service.scheduler.api_server.server}});
  return run_service(std::move(service)).map([] { return Exit::AllWell; });
}

}  // namespace

Command run_scheduler_command() {
  const auto flags = std::make_shared<RunFlags>();
  return {
      .name = "run",
      .summary = "Schedule a cluster's pods, in kube-scheduler's place and with its flags",
      .details =
          "It needs --kubeconfig, one in --config, or a pod's own credentials: it never uses your current "
          "context. SIGHUP reloads the profiles, and SIGTERM stops it cleanly.",
      .examples = {{"Take kube-scheduler's place", "berth run --kubeconfig /etc/kubernetes/scheduler.conf"},
                   {"Run the profiles of a configuration, and serve no metrics",
                    "berth run --config scheduler.yaml --secure-port=0"},
                   {"Keep each decision for berth explain",
                    "berth run --config scheduler.yaml --decision-log decisions.jsonl"}},
      .flags = flags->describe(),
      .run = [flags] { return run(*flags); }};
}

}  // namespace berth::cli
