#include "config/read_config.h"

#include <fmt/core.h>

#include "config/merge_plugins.h"
#include "config/read_profile.h"
#include "config/read_settings.h"

namespace berth::config {
namespace {

constexpr std::string_view kV1 = "kubescheduler.config.k8s.io/v1";

ConfigVersion read_version(Fields& f, const ConfigContext& context) {
  std::string kind;
  std::string version;
  f("kind", kind);
  f("apiVersion", version);
  const std::string_view suffix =
      version.starts_with(kV1) ? std::string_view(version).substr(kV1.size()) : "";
  if (suffix != "beta1" && suffix != "beta2" && suffix != "beta3") {
    f.require(version == kV1, "apiVersion", fmt::format("must be {}", kV1));
    return ConfigVersion::V1;
  }
  context.warn(
      f, "apiVersion",
      fmt::format(
          "kube-scheduler no longer reads v1{}; berth reads it with the default plugins and weights of v1",
          suffix));
  return ConfigVersion::Beta;
}

void read_election(Fields& f, ConfigVersion version, LeaderElectionSettings& election,
                   const ConfigContext& context) {
  describe(f, election);
  std::string lock;
  f("resourceLock", lock);
  if (lock.empty() || lock == "leases" || !election.leader_elect) return;
  const bool retired = version == ConfigVersion::Beta && is_retired_lock(lock);
  f.require(retired, "resourceLock", "must be leases");
  if (retired) context.warn(f, "resourceLock", fmt::format("the lock \"{}\" is taken to mean a Lease", lock));
}

// Settings for parts that berth does not have.
void read_unused(Fields& f, ConfigVersion version, const ConfigContext& context) {
  int32_t parallelism = 1;
  bool profiling = false;
  f("parallelism", parallelism);
  f.require(parallelism > 0, "parallelism", "must be greater than 0");
  f("enableProfiling", profiling);
  f("enableContentionProfiling", profiling);
  if (version == ConfigVersion::V1) return;
  for (const std::string_view name : {"healthzBindAddress", "metricsBindAddress"}) {
    std::string address;
    f(name, address);
    if (!address.empty()) context.warn(f, name, fmt::format("{} is ignored; use --secure-port", name));
  }
}

std::vector<ProfilePlan> read_profiles(Fields& f, ConfigVersion version, const ConfigContext& context) {
  const int32_t percentage = read_percentage(f, 0, context);
  const Value list = f.self().tree["profiles"];
  const bool several = list.begin() != list.end() && ++list.begin() != list.end();
  std::vector<ProfilePlan> plans;
  f.each("profiles", 0, [&](Fields& item) {
    ProfilePlan plan = read_profile(item, version, percentage, context);
    const bool named = !item.self().tree["schedulerName"].is_null();
    const bool is_new =
        std::ranges::find(plans, plan.scheduler_name, &ProfilePlan::scheduler_name) == plans.end();
    item.require(named || !several, "schedulerName", "required when there are several profiles");
    item.require(!named || is_new, "schedulerName",
                 fmt::format("there is a profile \"{}\" already", plan.scheduler_name));
    plans.push_back(std::move(plan));
  });
  if (plans.empty())
    plans.emplace_back(merge_plugins({}, {}, context)).percentage_of_nodes_to_score = percentage;
  return plans;
}

}  // namespace

Configuration read_scheduler_configuration(Value root, const ConfigContext& context) {
  Configuration config;
  context.read_strictly(root, [&](Fields& f) {
    const ConfigVersion version = read_version(f, context);
    f("clientConnection", config.client_connection);
    f.in("leaderElection", 0,
         [&](Fields& election) { read_election(election, version, config.leader_election, context); });
    f("delayCacheUntilActive", config.delay_cache_until_active);
    config.backoff = read_backoff(f);
    config.plans = read_profiles(f, version, context);
    config.extenders = read_extenders(f, TimeoutUnit::Text);
    read_unused(f, version, context);
  });
  return config;
}

}  // namespace berth::config
