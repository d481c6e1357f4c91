// The rules of workloads and autoscalers that look at several fields, of those that berth does not decode.
#include "admission/validation/syntax.h"
#include "admission/validation/type_rules.h"
#include "admission/validation/value_rules.h"
#include "api/names.h"
#include "api/selector.h"
#include "base/format.h"
#include "base/members.h"
#include "base/text.h"

namespace berth::admission {
namespace {

void expect_some_selector(const Place& spec, std::string_view kind) {
  const Place selector = spec["selector"];
  if (selector.is_set() && selector["matchLabels"].empty() && selector["matchExpressions"].empty())
    selector.invalid("{}", fmt::format("empty selector is invalid for {}", kind));
}

void deployment_rules(const Place& spec, Value /*stored*/) {
  expect_some_selector(spec, "deployment");
  if (const Place deadline = spec["progressDeadlineSeconds"];
      deadline.number(600) <= spec["minReadySeconds"].number())
    deadline.invalid(std::to_string(deadline.number(600)), "must be greater than minReadySeconds");
  if (const Place strategy = spec["strategy"];
      strategy["type"].text() == "Recreate" && strategy["rollingUpdate"].is_set())
    strategy["rollingUpdate"].forbidden("may not be specified when strategy `type` is 'Recreate'");
}

void daemon_set_rules(const Place& spec, Value /*stored*/) {
  expect_some_selector(spec, "daemonset");
  const Place strategy = spec["updateStrategy"];
  const Place surge = strategy["rollingUpdate"]["maxSurge"];
  if (strategy["type"].text() != "OnDelete" && percent_in(surge.value())) expect_count_or_percent(surge);
}

void stateful_set_rules(const Place& spec, Value /*stored*/) {
  expect_some_selector(spec, "statefulset");
  if (const Place strategy = spec["updateStrategy"];
      is_listed(strategy["type"].text(), "OnDelete Recreate") && strategy["rollingUpdate"].is_set())
    strategy["rollingUpdate"].invalid("only allowed for updateStrategy 'RollingUpdate'");
  if (const Place most = spec["updateStrategy"]["rollingUpdate"]["maxUnavailable"];
      most.is_set() && most.has(Feature::MaxUnavailableStatefulSet)) {
    expect_count_or_percent(most);
    if (is_listed(most.text(), "0 0%")) most.invalid("cannot be 0");
    if (percent_in(most.value()) > 100) most.invalid("must not be greater than 100%");
  }
  // The claims come first among the pod's volumes.
  const Place volumes = spec["template"]["spec"]["volumes"];
  size_t index = 0;
  for (const Value claim : spec.value()["volumeClaimTemplates"]) {
    const Place name = volumes.item(index++, claim["metadata"])["name"];
    name.empty() ? name.required() : expect_dns_label(name);
  }
}

void check_failure_policy(const Place& spec) {
  const Place rules = spec["podFailurePolicy"]["rules"];
  const Place pod = spec["template"]["spec"];
  if (pod["restartPolicy"].text() == "OnFailure")
    pod["restartPolicy"].invalid(R"(only "Never" is supported when podFailurePolicy is specified)");
  if (spec["podReplacementPolicy"].is_set()) expect_one_of(spec["podReplacementPolicy"], "Failed");
  if (rules.size() > 20) rules.fault(fmt::format("Too many: {}", rules.size()), "must have at most 20 items");
  Set<std::string_view> containers;
  for (const std::string_view list : {"containers", "initContainers"}) {
    for (const Value each : pod.value()[list]) containers.insert(each["name"].text());
  }
  const bool counts_by_index = spec["backoffLimitPerIndex"].is_set();
  for (const Place& rule : rules.items()) {
    const Place codes = rule["onExitCodes"];
    if (rule["action"].text() == "FailIndex" && !counts_by_index)
      rule["action"].invalid("requires the backoffLimitPerIndex to be set");
    if (codes.is_set() != rule["onPodConditions"].empty())
      rule.fault("Invalid value", codes.is_set()
                                      ? "specifying both OnExitCodes and OnPodConditions is not supported"
                                      : "specifying one of OnExitCodes and OnPodConditions is required");
    if (const Place name = codes["containerName"]; name.is_set() && !containers.contains(name.text()))
      name.invalid("must be one of the container or initContainer names in the pod template");
    const std::vector<Place> values = codes["values"].items();
    if (!std::ranges::is_sorted(values, {}, [](const Place& each) { return each.number(); }))
      codes["values"].invalid("must be ordered");
    const bool is_in = codes["operator"].text() == "In";
    for (const Place& value : values) {
      if (is_in && value.number() == 0) value.invalid("must not be 0 for the In operator");
    }
  }
}

// How many indexes "0,2-4" names.
std::optional<int64_t> count_indexes(const Place& indexes, int64_t completions) {
  int64_t count = 0;
  int64_t previous = -1;
  const auto refuse = [&](const std::string& reason) {
    indexes.invalid("error parsing succeededIndexes: " + reason);
    return std::nullopt;
  };
  for (const std::string_view interval : split(indexes.text(), ',')) {
    const std::vector<std::string_view> ends = split(interval, '-');
    if (ends.empty() || ends.size() > 2)
      return refuse(fmt::format("the fragment {} is no index interval", in_quotes(interval)));
    for (size_t i = 0; i < ends.size(); ++i) {
      const std::optional<int64_t> index = parse_integer(ends[i]);
      if (!index)
        return refuse(fmt::format("cannot convert string to integer for index: {}", in_quotes(ends[i])));
      if (*index >= completions) return refuse(fmt::format("too large index: {}", in_quotes(ends[i])));
      if (*index <= previous)
        return refuse(fmt::format("non-increasing order, previous: {}, current: {}", previous, *index));
      count += i == 0 ? 1 : *index - previous;
      previous = *index;
    }
  }
  return count;
}

void check_success_policy(const Place& policy, int64_t completions) {
  for (const Place& rule : policy["rules"].items()) {
    const Place indexes = rule["succeededIndexes"];
    const Place count = rule["succeededCount"];
    if (!indexes.is_set() && !count.is_set())
      rule.required("at least one of succeededCount or succeededIndexes must be specified");
    if (count.number() > completions)
      count.invalid(
          fmt::format("must be less than or equal to {} (the number of specified completions)", completions));
    const std::optional<int64_t> named =
        indexes.is_set() ? count_indexes(indexes, completions) : std::nullopt;
    if (named && count.number() > *named)
      count.invalid(fmt::format(
          "must be less than or equal to {} (the number of indexes in the specified succeededIndexes field)",
          *named));
  }
}

void check_indexed(const Place& spec, bool has_defaults) {
  constexpr int64_t kMany = 100000;
  const Place completions = spec["completions"];
  const Place parallelism = spec["parallelism"];
  const Place most_failed = spec["maxFailedIndexes"];
  if (!completions.is_set() && (parallelism.is_set() || !has_defaults))
    return completions.required("when completion mode is Indexed");
  if (parallelism.number() > kMany)
    parallelism.invalid("must be less than or equal to 100000 when completion mode is Indexed");
  if (most_failed.number() > completions.number(1))
    most_failed.invalid("must be less than or equal to completions");
  if (most_failed.number() > kMany) most_failed.invalid("must be less than or equal to 100000");
  if (completions.number() > kMany && spec["backoffLimitPerIndex"].is_set()) {
    if (!most_failed.is_set()) most_failed.required("must be specified when completions is above 100000");
    for (const Place& each : {parallelism, most_failed}) {
      if (each.number() > kMany / 10)
        each.invalid(
            "must be less than or equal to 10000 when completions are above 100000 and used with backoff "
            "limit per index");
    }
  }
  check_success_policy(spec["successPolicy"], completions.number(1));
}

void job_spec_rules(const Place& spec, Value /*stored*/) {
  const bool is_template = spec.parent().key() == "jobTemplate";
  if (spec["maxFailedIndexes"].is_set() && !spec["backoffLimitPerIndex"].is_set())
    spec["backoffLimitPerIndex"].required("when maxFailedIndexes is specified");
  if (spec["completionMode"].text() == "Indexed") {
    check_indexed(spec, !is_template);
  } else {
    for (const std::string_view field : {"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"}) {
      if (spec[field].is_set()) spec[field].invalid("requires indexed completion mode");
    }
  }
  if (spec["podFailurePolicy"].is_set()) check_failure_policy(spec);
  if (!is_template) return;
  if (spec["selector"].is_set()) spec["selector"].invalid("`selector` will be auto-generated");
  if (spec["manualSelector"].is_true())
    spec["manualSelector"].fault("Unsupported value: true", R"(supported values: "nil", "false")");
}

bool selects(Value selector, FunctionRef<std::optional<std::string_view>(std::string_view)> label) {
  for (const Value each : selector["matchLabels"]) {
    if (label(each.key()) != each.text()) return false;
  }
  for (const Value each : selector["matchExpressions"]) {
    const std::optional<std::string_view> value = label(each["key"].text());
    const std::string_view op = each["operator"].text();
    bool holds = value && !op.ends_with("In");
    for (const Value listed : each["values"]) holds = holds || value == listed.text();
    if (holds != is_listed(op, "In Exists")) return false;
  }
  return true;
}

// The API server labels a new Job's pods with its name and uid, and selects by those.
void check_new_job(const Place& job, const Place& spec, const std::string& name) {
  const Place labels = spec["template"]["metadata"]["labels"];
  const Place selector = spec["selector"];
  if (const int64_t count = spec["completions"].number(1);
      spec["completionMode"].text() == "Indexed" && count > 0) {
    const std::string host = fmt::format("{}-{}", name, count - 1);
    if (host.size() > kLongestLabel || !is_dns_label(host))
      job["metadata"]["name"].invalid(in_quotes(name),
                                      "will not able to create pod with invalid DNS label: " + host);
  }
  if (spec["manualSelector"].is_true()) {
    const Members members(labels.value());
    if (!selector.is_set()) selector.required();
    if (!selects(selector.value(), [&](std::string_view key) {
          const std::optional<Value> label = members.find(key);
          return label ? std::optional(label->text()) : std::nullopt;
        }))
      labels.invalid("`selector` does not match template `labels`");
    return;
  }
  if (name.size() > kLongestLabel) spec["template"]["labels"].check(check_label_value, name);
  const auto generated = [&](std::string_view key) -> std::optional<std::string_view> {
    if (is_listed(key, "job-name batch.kubernetes.io/job-name")) return name;
    if (is_listed(key, "controller-uid batch.kubernetes.io/controller-uid")) return "the new Job's uid";
    return std::nullopt;
  };
  for (const Place& label : labels.entries()) {
    if (const auto wanted = generated(label.key()); wanted && wanted != label.text())
      label.invalid(fmt::format("must be '{}'", *wanted));
  }
  if (!selects(selector.value(), generated)) selector.invalid("`selector` not auto-generated");
}

void job_rules(const Place& job, Value stored) {
  // One with a uid is from a cluster, whose API server gave it its selector.
  if (!stored.is_null() || job["metadata"]["uid"].is_set()) return;
  const Place name = job["metadata"]["name"];
  check_new_job(job, job["spec"],
                name.empty() ? fmt::format("{}xxxxx", job["metadata"]["generateName"].text().substr(0, 58))
                             : std::string(name.text()));
}

void autoscaler_rules(const Place& spec, Value /*stored*/) {
  if (const Place least = spec["minReplicas"]; least.number(1) < 1)
    expect_at_least(least, least.has(Feature::HPAScaleToZero) ? 0 : 1);
  const auto is_from_outside = [](const Place& metric) {
    return is_listed(metric["type"].text(), "Object External");
  };
  if (spec["minReplicas"].number(1) == 0 && spec.has(Feature::HPAScaleToZero) &&
      std::ranges::none_of(spec["metrics"].items(), is_from_outside))
    spec["metrics"].forbidden(
        "must specify at least one Object or External metric to support scaling to zero replicas");
  if (spec["maxReplicas"].is_set() && spec["maxReplicas"].number() < spec["minReplicas"].number(1))
    spec["maxReplicas"].invalid("must be greater than or equal to `minReplicas`");
  const Place target = spec["scaleTargetRef"];
  const Place version = target["apiVersion"];
  if (std::ranges::count(version.text(), '/') > 1) {
    version.invalid(fmt::format("unexpected GroupVersion string: {}", version.text()));
  } else if (target.is_set() && target["kind"].text() != "ReplicationController" &&
             group_of(version.text()).empty()) {
    version.invalid("apiVersion must specify API group");
  }
}

void metric_rules(const Place& metric, Value /*stored*/) {
  for (const std::string_view field : {"containerResource", "external", "object", "pods", "resource"}) {
    const Place source = metric[field];
    const bool is_named = lower_case(field) == lower_case(metric["type"].text());
    if (is_named && !source.is_set())
      source.required("must populate information for the given metric source");
    if (!source.is_set()) continue;
    if (!is_named && count_alternatives(metric, "containerResource external object pods resource", {}) > 1)
      source.forbidden("must populate the given metric source only");
    const Place target = source["target"];
    const Place average = target["averageValue"];
    for (const Place& each : {target["value"], average}) {
      if (each.is_set() && quantity_in(each.value()).value_or(Quantity()) <= Quantity())
        each.invalid("must be positive");
    }
    if (field == "pods") {
      if (!average.is_set()) average.required("must specify a positive target averageValue");
    } else if (field == "object" || field == "external") {
      if (!average.is_set() && !target["value"].is_set())
        average.required("must set either a target value or averageValue");
      if (field == "external" && average.is_set() && target["value"].is_set())
        target["value"].forbidden("may not set both a target value for metric and a per-pod target");
    } else if (average.is_set() == target["averageUtilization"].is_set()) {
      average.is_set() ? average.forbidden("may not set both a target raw value and a target utilization")
                       : target["averageUtilization"].required(
                             "must set either a target raw value or a target utilization");
    }
  }
}

void scaling_rules(const Place& rules, Value /*stored*/) {
  if (rules["policies"].is_set() && rules["policies"].empty())
    rules["policies"].required("must specify at least one Policy");
}

}  // namespace

Kind check_what_is_made(const Place& workload, Kind kind) {
  const Value spec = workload.value()["spec"];
  const auto check_metadata = [&](Value source) {
    const Place metadata = workload.field("metadata", source["metadata"]);
    expect_labels(metadata["labels"]);
    expect_annotations(metadata["annotations"]);
  };
  if (kind == Kind::CronJob && !spec["suspend"].is_true()) {
    const Value job = spec["jobTemplate"];
    check_metadata(job);
    // The suffix is the minute of the run.
    check_new_job(workload, workload.field("spec", job["spec"]),
                  fmt::format("{}-00000000", workload["metadata"]["name"].text()));
  }
  if (kind == Kind::StatefulSet && spec["replicas"].integer() != 0) {
    for (const Value claim : spec["volumeClaimTemplates"]) check_metadata(claim);
  }
  return kind == Kind::CronJob ? Kind::Job : Kind::PersistentVolumeClaim;
}

std::span<const TypeRule> workload_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"apps.v1.DaemonSetSpec", daemon_set_rules},
      {"apps.v1.DeploymentSpec", deployment_rules},
      {"apps.v1.ReplicaSetSpec",
       [](const Place& spec, Value /*stored*/) { expect_some_selector(spec, "deployment"); }},
      {"apps.v1.StatefulSetSpec", stateful_set_rules},
      {"autoscaling.v1.HorizontalPodAutoscalerSpec", autoscaler_rules},
      {"autoscaling.v2.HPAScalingRules", scaling_rules},
      {"autoscaling.v2.HorizontalPodAutoscalerSpec", autoscaler_rules},
      {"autoscaling.v2.MetricSpec", metric_rules},
      {"batch.v1.Job", job_rules},
      {"batch.v1.JobSpec", job_spec_rules},
  });
  return kRules;
}

}  // namespace berth::admission
