#include "api/workloads/workload.h"

#include <array>
#include <utility>

#include "api/decode/fields.h"
#include "base/text.h"

namespace berth::api {

static std::span<const std::string_view> spellings(JobTerms::Concurrency /*unused*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"Allow", "Forbid", "Replace"};
  return kNames;
}

namespace {

void read_strategy(Fields& spec, const StrategyFields& spelling, UpdateStrategy& strategy) {
  if (spelling.field.empty()) return;
  strategy = {UpdateStrategy::Type::RollingUpdate, spelling.max_surge, spelling.max_unavailable};
  spec.in(spelling.field, 0, [&](Fields& f) {
    f.visit("type", 0, Fields::Shape::One, [&](const Field& field) {
      const std::array types = {UpdateStrategy::Type::RollingUpdate, spelling.second_type,
                                spelling.third_type};
      strategy.type = types[field.choice(spelling.type_names).value_or(0)];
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

void read_stateful_set(Fields& spec, WorkloadResource& workload) {
  static constexpr std::array<std::string_view, 2> kPolicies = {"OrderedReady", "Parallel"};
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
void read_deployment_config(Fields& spec, WorkloadResource& workload) {
  const Value given = spec.self().tree["strategy"]["rollingParams"];
  const auto is_set = [](Value amount) {
    return !amount.is_null() && amount.text() != "0" && amount.text() != "0%";
  };
  if (given["maxSurge"].is_null() && is_set(given["maxUnavailable"])) workload.strategy.max_surge = {};
  if (given["maxUnavailable"].is_null() && is_set(given["maxSurge"])) workload.strategy.max_unavailable = {};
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

// The controller gives the PodGroup a name of its own making, for which the Job's stands.
void read_job_gang(Fields& scheduling, WorkloadResource& workload) {
  const auto group = std::make_shared<PodGroup>();
  group->kind = Kind::PodGroup;
  group->meta = {.ns = workload.meta.ns, .name = workload.meta.name};
  read_scheduling_policy(scheduling, workload.replicas.value_or(1), *group);
  if (!group->topology_key.empty()) group->minimum = std::max(group->minimum, 1);
  if (group->minimum > 0 && workload.pod.spec->gang.empty()) workload.implied_group = group;
}

void read_job(Fields& spec, WorkloadResource& workload) {
  std::optional<int64_t> deadline;
  std::string mode;
  bool suspended = false;
  spec("completions", workload.job.completions);
  spec("completionMode", mode);
  spec("manualSelector", workload.job.manual_selector);
  spec("activeDeadlineSeconds", deadline);
  spec("suspend", suspended);
  workload.paused = workload.paused || suspended;
  read_failure_terms(spec, workload.job);
  spec.in("scheduling", 0, [&](Fields& scheduling) { read_job_gang(scheduling, workload); });
  workload.job.indexed = mode == "Indexed";
  workload.job.has_deadline = deadline.has_value();
}

void read_pod_set(Fields& spec, const WorkloadKind& kind, WorkloadResource& workload) {
  using enum ControllerType;
  spec(kind.pods.pod_template, workload.pod);
  if (!kind.pods.count.empty()) spec(kind.pods.count, workload.replicas);
  read_strategy(spec, kind.strategy, workload.strategy);
  if (kind.controller == Deployment) spec("paused", workload.paused);
  if (kind.controller == DeploymentConfig) read_deployment_config(spec, workload);
  if (kind.controller == StatefulSet) read_stateful_set(spec, workload);
  if (kind.controller == Job || kind.controller == CronJob) read_job(spec, workload);
}

void read_under(Fields& f, std::span<const std::string_view> path, FunctionRef<void(Fields&)> read_there) {
  if (path.empty()) return read_there(f);
  f.in(path.front(), 0, [&](Fields& inner) { read_under(inner, path.subspan(1), read_there); });
}

void read_spec(Fields& f, WorkloadResource& workload) {
  const WorkloadKind& kind = workload_info(workload.kind);
  if (kind.controller == ControllerType::CronJob) {
    f.in("spec", 0, [&](Fields& spec) {
      spec("suspend", workload.paused);
      spec("concurrencyPolicy", workload.job.concurrency);
    });
  }
  read_under(f, split(kind.pods.spec, '.'), [&](Fields& spec) { read_pod_set(spec, kind, workload); });
}

// extensions/v1beta1 and apps/v1beta1 had defaults of their own.
void apply_old_defaults(Value tree, WorkloadResource& workload) {
  const bool is_extension = tree["apiVersion"].text() == "extensions/v1beta1";
  if (!is_extension && tree["apiVersion"].text() != "apps/v1beta1") return;
  if (!workload.selector && !workload.pod.labels->empty())
    workload.selector = Selector::of(*workload.pod.labels);
  const Value spec = tree["spec"];
  const bool has_update_strategy = controller_type(workload.kind) == ControllerType::DaemonSet ||
                                   controller_type(workload.kind) == ControllerType::StatefulSet;
  if (has_update_strategy && spec["updateStrategy"]["type"].text().empty())
    workload.strategy.type = UpdateStrategy::Type::OnDelete;
  if (!is_extension || controller_type(workload.kind) != ControllerType::Deployment) return;
  const Value rolling = spec["strategy"]["rollingUpdate"];
  if (rolling["maxSurge"].is_null()) workload.strategy.max_surge = {1};
  if (rolling["maxUnavailable"].is_null()) workload.strategy.max_unavailable = {1};
}

// Only a condition that tells of a failure has its words read, and so kept in a snapshot.
void read_condition(Fields& f, WorkloadResource& workload) {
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
  if (controller_type(workload.kind) == ControllerType::Job && holds == "True" &&
      std::ranges::count(kJobEnds, type) > 0)
    workload.job.finished = true;
}

// A count of 0 is left out of a status, so another field shows that the controller has written one.
void read_status(Fields& f, WorkloadResource& workload) {
  if (controller_type(workload.kind) == ControllerType::CronJob) return;
  WorkloadStatus& status = workload.status;
  f.each("conditions", 0, [&](Fields& condition) { read_condition(condition, workload); });
  if (controller_type(workload.kind) == ControllerType::Job) {
    f.visit("startTime", 0, Fields::Shape::One, [&](const Field& /*unused*/) { status.pods = 0; });
    f("active", status.pods);
    f("succeeded", workload.job.succeeded);
    return f("failed", workload.job.failed);
  }
  const bool is_daemon_set = controller_type(workload.kind) == ControllerType::DaemonSet;
  f("observedGeneration", status.observed_generation);
  if (is_daemon_set) f("desiredNumberScheduled", status.desired_pods);
  if (status.observed_generation > 0 || status.desired_pods) status.pods = 0;
  f(is_daemon_set ? "currentNumberScheduled" : "replicas", status.pods);
  f(is_daemon_set ? "updatedNumberScheduled" : "updatedReplicas", status.updated_pods);
  if (controller_type(workload.kind) == ControllerType::StatefulSet)
    f("updateRevision", workload.update_revision);
  if (controller_type(workload.kind) == ControllerType::DeploymentConfig)
    f("latestVersion", workload.latest_version);
}

}  // namespace

void describe(Fields& f, WorkloadResource& workload) {
  describe(f, static_cast<SelectingObject&>(workload));
  read_spec(f, workload);
  f.in("status", 0, [&](Fields& status) { read_status(status, workload); });
  apply_old_defaults(f.self().tree, workload);
}

}  // namespace berth::api
