#include "admission/validation/syntax.h"
#include "admission/validation/validation.h"
#include "base/format.h"
#include "base/json_writer.h"

namespace berth::admission {
namespace {

constexpr size_t kLongestCronJobName = 52;

bool is_batch(Kind kind) {
  return controller_type(kind) == ControllerType::Job || controller_type(kind) == ControllerType::CronJob;
}

std::string json_of(const Labels& labels) {
  if (labels.empty()) return "null";
  JsonWriter json;
  json.open_map();
  for (const auto& [key, value] : labels) json.field(key.view(), value);
  return json.close_map().take();
}

std::string json_of(const IntOrPercent& amount) {
  return amount.percent ? in_quotes(amount.text()) : amount.text();
}

// Expressions are not told from matchLabels once they are read, so a selector that has any is given as text.
std::string json_of(const Selector& selector) {
  Labels labels;
  for (const Requirement& each : selector.requirements) {
    if (each.op != Requirement::Operator::In || each.values.size() != 1) return in_quotes(selector.text());
    labels[each.key] = each.values.front();
  }
  return fmt::format(R"({{"matchLabels":{}}})", json_of(labels));
}

void check_name(Faults& faults, const WorkloadResource& workload) {
  std::string_view name = workload.meta.name.view();
  if (name.ends_with('-')) name.remove_suffix(1);  // a generateName
  (controller_type(workload.kind) == ControllerType::StatefulSet ? check_dns_label : check_dns_subdomain)(
      faults, "metadata.name", name);
  if (controller_type(workload.kind) == ControllerType::CronJob && name.size() > kLongestCronJobName)
    faults.invalid("metadata.name", in_quotes(name), "must be no more than 52 characters");
  check_labels(faults, "metadata.labels", *workload.meta.labels);
}

void check_selector(Faults& faults, const WorkloadResource& workload) {
  if (is_batch(workload.kind)) return;
  if (!workload.selector) faults.required("spec.selector");
  if (!workload.selector || !workload.selector->matches(*workload.pod.labels))
    faults.invalid("spec.template.metadata.labels", json_of(*workload.pod.labels),
                   "`selector` does not match template `labels`");
}

void check_template(Faults& faults, const WorkloadResource& workload) {
  const std::string path = fmt::format("{}", fmt::join(template_path(workload.kind), "."));
  const PodTemplate& pod = workload.pod;
  check_labels(faults, path + ".labels", *pod.labels);
  check_resources(faults, path + ".spec", *pod.spec, {});
  check_pod_spec(faults, path + ".spec", *pod.spec, {});
  if (is_batch(workload.kind)) {
    if (pod.restart_policy == "Always")
      faults.required(path + ".spec.restartPolicy", R"(valid values: "OnFailure", "Never")");
    return;
  }
  if (pod.restart_policy != "Always") {
    faults.add(fmt::format(R"({}.spec.restartPolicy: Unsupported value: {}: supported values: "Always")",
                           path, in_quotes(pod.restart_policy.view())));
  }
  if (pod.spec->has_deadline) {
    faults.add(
        fmt::format("{}.spec.activeDeadlineSeconds: Forbidden: activeDeadlineSeconds in {} is not Supported",
                    path, info(workload_info(workload.kind).makes.value_or(workload.kind)).name));
  }
}

void check_strategy(Faults& faults, const WorkloadResource& workload) {
  if (workload.strategy.type != UpdateStrategy::Type::RollingUpdate) return;
  const IntOrPercent& surge = workload.strategy.max_surge;
  const IntOrPercent& unavailable = workload.strategy.max_unavailable;
  const bool stuck = surge.value == 0 && unavailable.value == 0;
  const StrategyFields& fields = workload_info(workload.kind).strategy;
  const std::string path = fmt::format("spec.{}.{}", fields.field, fields.parameters);
  if (surge.value < 0)
    faults.invalid(path + ".maxSurge", json_of(surge), "must be greater than or equal to 0");
  if (unavailable.value < 0)
    faults.invalid(path + ".maxUnavailable", json_of(unavailable), "must be greater than or equal to 0");
  if (unavailable.percent && unavailable.value > 100)
    faults.invalid(path + ".maxUnavailable", json_of(unavailable), "must not be greater than 100%");
  if (controller_type(workload.kind) == ControllerType::Deployment && stuck)
    faults.invalid(path + ".maxUnavailable", json_of(unavailable), "may not be 0 when `maxSurge` is 0");
  if (controller_type(workload.kind) != ControllerType::DaemonSet) return;
  if (stuck) faults.required(path + ".maxUnavailable", "cannot be 0 when maxSurge is 0");
  if (surge.value != 0 && unavailable.value != 0)
    faults.invalid(path + ".maxSurge", json_of(surge), "may not be set when maxUnavailable is non-zero");
}

bool same_claim(const PersistentVolumeClaim& a, const PersistentVolumeClaim& b) {
  return a.meta.name == b.meta.name && a.meta.labels == b.meta.labels &&
         a.terms.storage_class == b.terms.storage_class && a.terms.access_modes == b.terms.access_modes &&
         std::is_eq(a.terms.size <=> b.terms.size);
}

// A stored workload that was cut down by hand proves nothing about the fields that it lacks.
void check_update(Faults& faults, const WorkloadResource& workload, const WorkloadResource& stored) {
  if (stored.pod.spec->containers.empty() || workload.meta.annotations->contains(kHelmHookAnnotation)) return;
  const bool reselects = stored.selector && workload.selector && stored.selector != workload.selector;
  if (controller_type(workload.kind) == ControllerType::StatefulSet) {
    if (!reselects && workload.ordered == stored.ordered && workload.service_name == stored.service_name &&
        std::ranges::equal(workload.claim_templates, stored.claim_templates, same_claim))
      return;
    refuse_stateful_set_change(faults);
  } else if (controller_type(workload.kind) == ControllerType::Job) {
    if (stored.paused || same_template(workload.pod, stored.pod)) return;
    refuse_job_template_change(faults);
  } else if (reselects && workload.kind != Kind::ReplicationController &&
             controller_type(workload.kind) != ControllerType::CronJob) {
    faults.invalid("spec.selector", json_of(workload.selector.value_or(Selector())), "field is immutable");
  }
}

}  // namespace

void refuse_stateful_set_change(Faults& faults) {
  faults.add(
      "spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', "
      "'template', "
      "'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and "
      "'minReadySeconds' are forbidden");
  faults.explain(
      "the selector, serviceName, podManagementPolicy and volumeClaimTemplates of a StatefulSet cannot "
      "change");
}

void refuse_job_template_change(Faults& faults) {
  // The API server quotes the whole template, which may hold secrets.
  faults.invalid("spec.template", "{...}", "field is immutable");
  faults.explain("a Job's pod template cannot change; delete the Job first, or give this one a new name");
}

void check_workload(Faults& faults, const WorkloadResource& workload) {
  check_name(faults, workload);
  if (workload.replicas.value_or(0) < 0) {
    faults.invalid(fmt::format("spec.{}", workload_info(workload.kind).pods.count),
                   std::to_string(workload.replicas.value_or(0)), "must be greater than or equal to 0");
  }
  check_selector(faults, workload);
  // A DeploymentConfig's template may wait for a trigger to complete it. Its pods are validated all the same.
  if (controller_type(workload.kind) != ControllerType::DeploymentConfig) {
    check_template(faults, workload);
    check_strategy(faults, workload);
  }
}

std::optional<Refusal> validate_workload(const WorkloadResource& workload, const WorkloadResource* stored) {
  Faults faults;
  check_workload(faults, workload);
  if (stored != nullptr && controller_type(workload.kind) != ControllerType::DeploymentConfig)
    check_update(faults, workload, *stored);
  return faults.as_invalid(workload.kind, workload.meta.name.view());
}

}  // namespace berth::admission
