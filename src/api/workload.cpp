#include "api/workload.h"

#include <array>
#include <utility>

#include "api/fields.h"

namespace berth {

static std::span<const std::string_view> spellings(JobTerms::Concurrency /*unused*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"Allow", "Forbid", "Replace"};
  return kNames;
}

namespace {

constexpr IntOrPercent kQuarter{25, true};

// A kind's two or three names for its strategies. The first is the default, and is a rolling update.
struct StrategyNames {
  std::string_view field;
  std::string_view parameters;
  std::vector<std::string_view> names;
  UpdateStrategy::Type second;
};

void read_strategy(Fields& spec, const StrategyNames& spelling, UpdateStrategy& strategy) {
  spec.in(spelling.field, 0, [&](Fields& f) {
    f.visit("type", 0, Fields::Shape::One, [&](const Field& field) {
      const std::array types = {UpdateStrategy::Type::RollingUpdate, spelling.second,
                                UpdateStrategy::Type::Custom};
      strategy.type = types[field.choice(spelling.names).value_or(0)];
    });
    f.in(spelling.parameters, 0, [&](Fields& rolling) {
      for (const auto& [name, amount] : {std::pair{"maxSurge", &strategy.max_surge},
                                         std::pair{"maxUnavailable", &strategy.max_unavailable}}) {
        rolling.visit(name, 0, Fields::Shape::One, [to = amount](const Field& field) { read(field, *to); });
      }
      rolling("partition", strategy.partition);
    });
  });
}

void read_deployment(Fields& spec, Workload& workload) {
  workload.strategy = {UpdateStrategy::Type::RollingUpdate, kQuarter, kQuarter};
  read_strategy(spec,
                {"strategy", "rollingUpdate", {"RollingUpdate", "Recreate"}, UpdateStrategy::Type::Recreate},
                workload.strategy);
  spec("paused", workload.paused);
}

void read_update_strategy(Fields& spec, Workload& workload) {
  workload.strategy = {UpdateStrategy::Type::RollingUpdate, {0}, {1}};
  read_strategy(
      spec,
      {"updateStrategy", "rollingUpdate", {"RollingUpdate", "OnDelete"}, UpdateStrategy::Type::OnDelete},
      workload.strategy);
}

void read_stateful_set(Fields& spec, Workload& workload) {
  static constexpr std::array<std::string_view, 2> kPolicies = {"OrderedReady", "Parallel"};
  read_update_strategy(spec, workload);
  workload.ordered = true;
  spec.visit("podManagementPolicy", 0, Fields::Shape::One,
             [&](const Field& field) { workload.ordered = field.choice(kPolicies).value_or(0) == 0; });
  spec("serviceName", workload.service_name);
  spec.in("persistentVolumeClaimRetentionPolicy", 0, [&](Fields& retention) {
    std::string when_scaled;
    retention("whenScaled", when_scaled);
    workload.scaling_deletes_claims = when_scaled == "Delete";
  });
  spec("minReadySeconds", workload.min_ready_seconds);
  spec.in("ordinals", 0, [&](Fields& ordinals) { ordinals("start", workload.first_ordinal); });
  spec.each("volumeClaimTemplates", 0,
            [&](Fields& claim) { workload.claim_templates.push_back(read_claim_template(claim)); });
}

// Where one of the two amounts is given and is not zero, the other is zero.
void read_deployment_config(Fields& spec, Workload& workload) {
  const Value given = spec.self().tree["strategy"]["rollingParams"];
  const auto default_beside = [](Value other) {
    return other.is_null() || other.text() == "0" || other.text() == "0%" ? kQuarter : IntOrPercent();
  };
  workload.strategy = {UpdateStrategy::Type::RollingUpdate, default_beside(given["maxUnavailable"]),
                       default_beside(given["maxSurge"])};
  read_strategy(
      spec, {"strategy", "rollingParams", {"Rolling", "Recreate", "Custom"}, UpdateStrategy::Type::Recreate},
      workload.strategy);
  spec.in("strategy", 0, [&](Fields& strategy) { strategy("resources", workload.deployer_resources); });
  spec("paused", workload.paused);
}

// The API asks that a rule with an action of a later release be skipped.
void read_failure_rule(Fields& f, std::vector<PodFailureRule>& rules) {
  static constexpr std::array<std::string_view, 4> kActions = {"Ignore", "Count", "FailIndex", "FailJob"};
  PodFailureRule rule;
  std::string action;
  f("action", action);
  f.each("onPodConditions", 0, [&](Fields& pattern) {
    std::string type;
    std::string holds = "True";
    pattern("type", type);
    pattern("status", holds);
    rule.on_disruption |= type == "DisruptionTarget" && holds == "True";
    rule.on_other_conditions |= type != "DisruptionTarget";
  });
  f.in("onExitCodes", 0, [&](Fields& codes) {
    std::string op;
    codes("operator", op);
    codes("values", rule.exit_codes);
    rule.excludes_exit_codes = op == "NotIn";
  });
  const auto* known = std::ranges::find(kActions, action);
  if (known == kActions.end()) return;
  rule.action = static_cast<PodFailureRule::Action>(known - kActions.begin());
  rules.push_back(std::move(rule));
}

void read_failure_terms(Fields& spec, JobTerms& job) {
  constexpr int32_t kDefaultLimit = 6;
  spec("backoffLimitPerIndex", job.backoff_limit_per_index);
  job.backoff_limit = job.backoff_limit_per_index ? INT32_MAX : kDefaultLimit;
  spec("backoffLimit", job.backoff_limit);
  spec.in("podFailurePolicy", 0, [&](Fields& policy) {
    job.failure_rules.emplace();
    policy.each("rules", 0, [&](Fields& rule) { read_failure_rule(rule, *job.failure_rules); });
  });
}

void read_job(Fields& spec, Workload& workload) {
  std::optional<int64_t> deadline;
  std::string mode;
  bool suspended = false;
  spec("parallelism", workload.replicas);
  spec("completions", workload.job.completions);
  spec("completionMode", mode);
  spec("manualSelector", workload.job.manual_selector);
  spec("activeDeadlineSeconds", deadline);
  spec("suspend", suspended);
  spec("template", workload.pod);
  workload.paused = workload.paused || suspended;
  read_failure_terms(spec, workload.job);
  workload.job.indexed = mode == "Indexed";
  workload.job.has_deadline = deadline.has_value();
}

void read_spec(Fields& spec, Workload& workload) {
  if (workload.kind == Kind::Job) return read_job(spec, workload);
  if (workload.kind == Kind::CronJob) {
    spec("suspend", workload.paused);
    spec("concurrencyPolicy", workload.job.concurrency);
    spec.in("jobTemplate", 0,
            [&](Fields& job) { job.in("spec", 0, [&](Fields& inner) { read_job(inner, workload); }); });
    return;
  }
  spec("template", workload.pod);
  if (workload.kind == Kind::DaemonSet) return read_update_strategy(spec, workload);
  spec("replicas", workload.replicas);
  if (workload.kind == Kind::Deployment) read_deployment(spec, workload);
  if (workload.kind == Kind::StatefulSet) read_stateful_set(spec, workload);
  if (workload.kind == Kind::DeploymentConfig) read_deployment_config(spec, workload);
}

// extensions/v1beta1 and apps/v1beta1 had defaults of their own.
void apply_old_defaults(Value tree, Workload& workload) {
  const bool is_extension = tree["apiVersion"].text() == "extensions/v1beta1";
  if (!is_extension && tree["apiVersion"].text() != "apps/v1beta1") return;
  if (!workload.selector && !workload.pod.labels->empty())
    workload.selector = Selector::of(*workload.pod.labels);
  const Value spec = tree["spec"];
  const bool has_update_strategy = workload.kind == Kind::DaemonSet || workload.kind == Kind::StatefulSet;
  if (has_update_strategy && spec["updateStrategy"]["type"].text().empty())
    workload.strategy.type = UpdateStrategy::Type::OnDelete;
  if (!is_extension || workload.kind != Kind::Deployment) return;
  const Value rolling = spec["strategy"]["rollingUpdate"];
  if (rolling["maxSurge"].is_null()) workload.strategy.max_surge = {1};
  if (rolling["maxUnavailable"].is_null()) workload.strategy.max_unavailable = {1};
}

// Only a condition that tells of a failure has its words read, and so kept in a snapshot.
void read_condition(Fields& f, Workload& workload) {
  constexpr std::array<std::string_view, 4> kJobEnds = {"Complete", "Failed", "SuccessCriteriaMet",
                                                        "FailureTarget"};
  std::string type;
  std::string holds;
  f("type", type);
  f("status", holds);
  const auto read_words = [&f](WorkloadCondition& condition) {
    f("reason", condition.reason);
    f("message", condition.message);
  };
  if (type == "ReplicaFailure" && holds == "True") read_words(workload.status.replica_failure.emplace());
  if (type == "Progressing" && holds == "False") read_words(workload.status.progress_failure.emplace());
  if (workload.kind == Kind::Job && holds == "True" && std::ranges::count(kJobEnds, type) > 0)
    workload.job.finished = true;
}

// A count of 0 is left out of a status, so another field shows that the controller has written one.
void read_status(Fields& f, Workload& workload) {
  if (workload.kind == Kind::CronJob) return;
  WorkloadStatus& status = workload.status;
  f.each("conditions", 0, [&](Fields& condition) { read_condition(condition, workload); });
  if (workload.kind == Kind::Job) {
    f.visit("startTime", 0, Fields::Shape::One, [&](const Field& /*unused*/) { status.pods = 0; });
    f("active", status.pods);
    f("succeeded", workload.job.succeeded);
    return f("failed", workload.job.failed);
  }
  const bool is_daemon_set = workload.kind == Kind::DaemonSet;
  f("observedGeneration", status.observed_generation);
  if (is_daemon_set) f("desiredNumberScheduled", status.desired_pods);
  if (status.observed_generation > 0 || status.desired_pods) status.pods = 0;
  f(is_daemon_set ? "currentNumberScheduled" : "replicas", status.pods);
  f(is_daemon_set ? "updatedNumberScheduled" : "updatedReplicas", status.updated_pods);
  if (workload.kind == Kind::StatefulSet) f("updateRevision", workload.update_revision);
  if (workload.kind == Kind::DeploymentConfig) f("latestVersion", workload.latest_version);
}

}  // namespace

bool is_workload(Kind kind) {
  constexpr std::array kWorkloadKinds = {Kind::ReplicationController,
                                         Kind::ReplicaSet,
                                         Kind::StatefulSet,
                                         Kind::Deployment,
                                         Kind::DaemonSet,
                                         Kind::Job,
                                         Kind::CronJob,
                                         Kind::DeploymentConfig};
  return std::ranges::find(kWorkloadKinds, kind) != kWorkloadKinds.end();
}

std::span<const std::string_view> template_path(Kind kind) {
  static constexpr std::array<std::string_view, 4> kPath = {"spec", "jobTemplate", "spec", "template"};
  return std::span(kPath).last(kind == Kind::CronJob ? 4 : kind == Kind::Pod ? 0 : 2);
}

void describe(Fields& f, Workload& workload) {
  describe(f, static_cast<PodGroup&>(workload));
  f.in("spec", 0, [&](Fields& spec) { read_spec(spec, workload); });
  f.in("status", 0, [&](Fields& status) { read_status(status, workload); });
  apply_old_defaults(f.self().tree, workload);
}

}  // namespace berth
