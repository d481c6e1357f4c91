#include "support/random_objects.h"

#include <fmt/core.h>

#include "base/time.h"
#include "support/world.h"

namespace berth {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

void append(std::string& list, std::string_view item) {
  if (!item.empty()) list += fmt::format("{}{}", list.empty() ? "" : ", ", item);
}

}  // namespace

std::string RandomObjects::some(std::initializer_list<std::string_view> choices, double probability) {
  std::string list;
  for (const std::string_view choice : choices) {
    if (chance(probability)) append(list, choice);
  }
  return list;
}

std::string RandomObjects::node_name() { return fmt::format("node-{}", below(nodes_)); }

std::string RandomObjects::node(const std::string& name) {
  NodeYaml parts;
  parts.labels = fmt::format("gen: '{}'", below(5));
  if (chance(0.9))
    append(parts.labels, "topology.kubernetes.io/zone: " + pick({"a", "a", "b", "b", "c", "''"}));
  if (chance(0.8)) append(parts.labels, fmt::format("rack: r{}", below(1 + nodes_ / 3)));
  parts.allocatable = "cpu: " + pick({"0", "1930m", "3910m", "4", "4", "16"});
  append(parts.allocatable, "memory: " + (chance(0.2 / nodes_) ? "3Pi" : pick({"3977908Ki", "8G", "16Gi"})));
  append(parts.allocatable, "pods: " + pick({"2", "6", "110"}));
  append(parts.allocatable, some({"example.com/gpu: 2", "ephemeral-storage: 20Gi"}, 0.5));
  parts.spec = "taints: [" +
               some({"{key: db, effect: NoSchedule}", "{key: spot, effect: PreferNoSchedule}",
                     "{key: old, value: x, effect: PreferNoSchedule}"},
                    0.12) +
               "]";
  append(parts.spec, some({"unschedulable: true"}, 0.05));
  parts.status =
      "images: [" +
      some({"{names: ['app:latest'], sizeBytes: 900000000}", "{names: ['side:1'], sizeBytes: 400000000}"},
           0.4) +
      "]";
  return node_yaml(name, parts);
}

std::string RandomObjects::selector() {
  if (chance(0.6)) return "{matchLabels: {app: " + app() + "}}";
  return pick({"{matchExpressions: [{key: app, operator: In, values: [web, api, web]}]}",
               "{matchExpressions: [{key: app, operator: NotIn, values: [db]}]}",
               "{matchExpressions: [{key: canary, operator: Exists}]}", "{matchLabels: {app: web, rev: a}}",
               "{}", "null"});
}

std::string RandomObjects::requests() {
  std::string list;
  if (chance(0.8)) append(list, "cpu: " + pick({"0", "100m", "100m", "700m", "1500m"}));
  if (chance(0.8)) append(list, "memory: " + (chance(0.01) ? "9Ei" : pick({"64Mi", "64Mi", "3G"})));
  append(list, some({"example.com/gpu: 1", "ephemeral-storage: 15Gi"}, 0.06));
  return list;
}

std::string RandomObjects::node_term() {
  if (chance(0.15)) {
    const std::string op = pick({"In", "NotIn"});
    return fmt::format("{{matchFields: [{{key: metadata.name, operator: {}, values: [{}]}}]}}", op,
                       node_name());
  }
  return "{matchExpressions: [" +
         some({"{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}",
               "{key: rack, operator: NotIn, values: [r0]}", "{key: gen, operator: Gt, values: ['1']}",
               "{key: rack, operator: Exists}"},
              0.45) +
         "]}";
}

std::string RandomObjects::pod_term() {
  std::string term = "labelSelector: " + selector();
  append(term, "topologyKey: " + topology_key());
  append(term, some({"namespaces: [shop, lab]"}, 0.2));
  if (chance(0.3)) append(term, "namespaceSelector: " + pick({"{}", "{matchLabels: {tier: prod}}"}));
  return "{" + term + "}";
}

std::string RandomObjects::affinity(double rate) {
  std::string nodes;
  if (chance(rate)) append(nodes, fmt::format("{}: {{nodeSelectorTerms: [{}]}}", kRequired, node_term()));
  if (chance(rate))
    append(nodes, fmt::format("{}: [{{weight: 30, preference: {}}}, {{weight: 7, preference: "
                              "{{matchExpressions: [{{key: gen, operator: Lt, values: ['3']}}]}}}}]",
                              kPreferred, node_term()));
  std::string all = "nodeAffinity: {" + nodes + "}";
  for (const std::string_view kind : {"podAffinity", "podAntiAffinity"}) {
    std::string terms;
    if (chance(rate * 0.6)) {
      std::string required = pod_term();
      if (chance(0.3)) append(required, pod_term());
      append(terms, fmt::format("{}: [{}]", kRequired, required));
    }
    if (chance(rate)) {
      const size_t weight = 1 + below(100);
      append(terms, fmt::format("{}: [{{weight: {}, podAffinityTerm: {}}}]", kPreferred, weight, pod_term()));
    }
    append(all, fmt::format("{}: {{{}}}", kind, terms));
  }
  return "affinity: {" + all + "}";
}

std::string RandomObjects::spread() {
  std::string rule = "maxSkew: " + pick({"1", "1", "3"});
  append(rule, "topologyKey: " + topology_key());
  append(rule, "labelSelector: " + selector());
  append(rule, "whenUnsatisfiable: " + pick({"DoNotSchedule", "ScheduleAnyway"}));
  append(rule, some({"minDomains: 4", "nodeTaintsPolicy: Honor", "nodeAffinityPolicy: Ignore",
                     "matchLabelKeys: [rev]"},
                    0.2));
  return "{" + rule + "}";
}

std::string RandomObjects::pod(const std::string& name, const std::string& node, double rate) {
  PodYaml parts{.node = node, .labels = "app: " + app(), .requests = requests(), .spec = affinity(rate)};
  append(parts.labels, "rev: " + pick({"a", "b"}));
  append(parts.labels, some({"canary: 'yes'"}, 0.2));
  parts.meta = "namespace: " + namespace_name();
  append(
      parts.meta,
      some({"ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]"}, 0.3));
  if (!node.empty()) append(parts.meta, some({"deletionTimestamp: '2030-01-01T00:00:00Z'"}, 0.08));
  parts.container = some({"ports: [{containerPort: 80, hostPort: 80}]"}, 0.08);
  append(parts.spec, "priority: " + pick({"0", "0", "10", "1000"}));
  append(parts.spec,
         "tolerations: [" + some({"{key: db, operator: Exists}", "{key: old, value: x}"}, 0.25) + "]");
  append(parts.spec, some({"nodeSelector: {topology.kubernetes.io/zone: a}", "overhead: {cpu: 250m}",
                           "initContainers: [{name: side, image: 'side:1', restartPolicy: Always, resources: "
                           "{limits: {cpu: 50m}}}]"},
                          rate / 3));
  if (chance(rate * 1.5)) {
    std::string rules = spread();
    if (chance(0.5)) append(rules, spread());
    append(parts.spec, "topologySpreadConstraints: [" + rules + "]");
  }
  parts.status = fmt::format("startTime: '{}'", format_time(Time(std::chrono::seconds(++pods_made_))));
  if (!node.empty()) {
    append(parts.status,
           some({"phase: Succeeded", "containerStatuses: [{name: main, resources: {requests: {cpu: 900m}}}]"},
                0.07));
  }
  return pod_yaml(name, parts);
}

std::string RandomObjects::group() {
  const std::string ns = namespace_name();
  const std::string name = app();
  const std::string meta = fmt::format("name: {}, namespace: {}", name, ns);
  switch (below(4)) {
    case 0:
      return object_yaml("v1", "Namespace",
                         fmt::format("name: {}, labels: {{tier: {}}}", ns, pick({"prod", "dev"})));
    case 1:
      return object_yaml("v1", "Service", meta, fmt::format("spec: {{selector: {{app: {}}}}}", app()));
    case 2:
      return object_yaml("apps/v1", "ReplicaSet", meta, fmt::format("spec: {{selector: {}}}", selector()));
    default: {
      const size_t allowed = below(2);
      return object_yaml(
          "policy/v1", "PodDisruptionBudget", meta,
          fmt::format("spec: {{selector: {}}}, status: {{disruptionsAllowed: {}}}", selector(), allowed));
    }
  }
}

}  // namespace berth
