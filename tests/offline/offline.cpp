#include "offline/offline.h"

#include "base/format.h"
#include "input/parse_objects.h"
#include "load/policy_parameters.h"

namespace berth {
namespace {

std::string pod_spec_of(const WorkloadYaml& parts) {
  const std::string requests = parts.cpu.empty() ? "" : "cpu: " + parts.cpu;
  return fmt::format("containers: [{{name: app, image: '{}', resources: {{requests: {{{}}}}}, {}}}], {}",
                     parts.image, requests, parts.container, parts.pod_spec);
}

}  // namespace

std::string workload_yaml(std::string_view kind, std::string_view name, const WorkloadYaml& parts) {
  const bool is_config = kind == "DeploymentConfig";
  const std::string labels = fmt::format("{{app: {}}}", name);
  const std::string count =
      kind == "DaemonSet" || parts.replicas < 0 ? "" : fmt::format("replicas: {}, ", parts.replicas);
  return object_yaml(
      is_config ? "apps.openshift.io/v1" : "apps/v1", kind, fmt::format("name: {}", name),
      fmt::format("spec: {{{}selector: {}, template: {{metadata: {{labels: {}}}, spec: {{{}}}}}, {}}}", count,
                  is_config ? labels : "{matchLabels: " + labels + "}", labels, pod_spec_of(parts),
                  parts.spec));
}

std::string running_yaml(std::string_view kind, std::string_view name, const WorkloadYaml& parts,
                         const std::vector<std::string>& nodes) {
  const bool has_set = kind == "Deployment";
  const std::string owner = fmt::format("{}{}", name, has_set ? "-abc" : "");
  std::string yaml = workload_yaml(kind, name, parts);
  for (size_t i = 0; i < nodes.size(); ++i) {
    yaml += object_yaml(
        "v1", "Pod",
        fmt::format("name: {0}-{1}, labels: {{app: {2}, pod-template-hash: abc}}, ownerReferences: "
                    "[{{apiVersion: apps/v1, kind: {3}, name: {0}, controller: true}}]",
                    owner, i, name, has_set ? "ReplicaSet" : kind),
        fmt::format("spec: {{nodeName: '{}', {}}}", nodes[i], pod_spec_of(parts)));
  }
  return yaml;
}

std::string quota_yaml(std::string_view hard) {
  return object_yaml("v1", "ResourceQuota", "name: budget", fmt::format("spec: {{hard: {{{}}}}}", hard));
}

std::string limit_range_yaml(std::string_view container_item) {
  return object_yaml("v1", "LimitRange", "name: limits",
                     fmt::format("spec: {{limits: [{{type: Container, {}}}]}}", container_item));
}

std::string priority_class_yaml(std::string_view name, int value) {
  return object_yaml("scheduling.k8s.io/v1", "PriorityClass", fmt::format("name: {}", name),
                     fmt::format("value: {}", value));
}

std::string required_term(std::string_view app, std::string_view key) {
  return fmt::format(
      "{{requiredDuringSchedulingIgnoredDuringExecution: "
      "[{{labelSelector: {{matchLabels: {{app: {}}}}}, topologyKey: {}}}]}}",
      app, key);
}

Offline::Offline(std::string_view cluster, std::string_view applied_yaml, const ApplyOptions& options,
                 std::string_view previous_yaml, const OperatorKinds& kinds)
    : applied(Documents::Keep, kinds) {
  snapshot.custom_resources().kinds = kinds;
  const auto read = [](std::string_view text, const std::string& name,
                       FunctionRef<void(const InputObject&)> take) {
    const Result<> parsed = parse_objects(text, name, {"default", true}, [&](const InputObject& input) {
      take(input);
      return Result<>();
    });
    if (!parsed) ADD_FAILURE() << parsed.error().text();
  };
  Applied previous;
  StoredDocuments stored;
  read(applied_yaml, "apply.yaml", [&](const InputObject& input) { applied.add(input, "default"); });
  read(previous_yaml, "previous.yaml", [&](const InputObject& input) { previous.add(input, "default"); });
  PolicyParameters parameters;
  for (const Manifest& each : applied.manifests()) parameters.note(each.object);
  applied.want_stored(stored);
  previous.want_stored(stored);
  read(object_yaml("v1", "Namespace", "name: default").append(cluster), "cluster.yaml",
       [&](const InputObject& input) {
         stored.note(input, snapshot);
         parameters.offer(input);
         if (input.object) snapshot.add(input.object);
       });
  parameters.note_all(snapshot.cluster());
  parameters.settle_files(std::nullopt);
  parameters.put_in(snapshot);
  snapshot.finish_loading();
  const Release release{options, previous_yaml.empty() ? nullptr : &previous};
  applied.resolve(stored, snapshot, &release);
}

std::vector<std::string> subjects_in(const std::vector<NotJudged>& list) {
  std::vector<std::string> subjects;
  for (const NotJudged& each : list) subjects.push_back(each.subject);
  return subjects;
}

}  // namespace berth
