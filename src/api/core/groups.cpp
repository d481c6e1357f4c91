#include "api/core/groups.h"

#include "api/decode/fields.h"
#include "api/workloads/workload_kinds.h"

namespace berth::api {

Labels implicit_namespace_labels(const Symbol& name) {
  Labels labels;
  labels[Symbol("kubernetes.io/metadata.name")] = name;
  return labels;
}

// A ClusterResourceQuota can select a namespace by any annotation.
void describe(Fields& f, Namespace& ns) {
  f.in("metadata", 0, [&](Fields& meta) { meta("annotations", ns.meta.annotations); });
  ns.meta.annotations = ns.meta.annotations.edited([](Labels& annotations) {
    annotations.erase(Symbol("kubectl.kubernetes.io/last-applied-configuration"));
  });
  ns.meta.labels = ns.meta.labels.edited([&](Labels& labels) {
    for (const auto& [key, value] : implicit_namespace_labels(ns.meta.name)) labels[key] = value;
  });
}

void describe(Fields& f, SelectingObject& group) {
  f.in("spec", 0, [&](Fields& spec) {
    const bool by_labels = group.kind == Kind::Service ||
                           (is_workload(group.kind) && workload_info(group.kind).selects_by_labels);
    if (!by_labels) return spec("selector", group.selector);
    Labels labels;
    spec("selector", labels);
    if (labels.empty()) {
      spec.in("template", 0,
              [&](Fields& pod) { pod.in("metadata", 0, [&](Fields& meta) { meta("labels", labels); }); });
    }
    if (!labels.empty()) group.selector = Selector::of(labels);
  });
}

void describe(Fields& f, Service& service) {
  describe(f, static_cast<SelectingObject&>(service));
  f.in("spec", 0, [&](Fields& spec) {
    std::string type;
    bool allocates = true;
    std::string address;
    spec("type", type);
    spec("clusterIP", address);  // so that a snapshot keeps it, since it cannot change
    service.is_load_balancer = type == "LoadBalancer";
    if (!service.is_load_balancer && type != "NodePort") return;
    spec("allocateLoadBalancerNodePorts", allocates);
    spec.each("ports", 0, [&](Fields& port) {
      int32_t number = 0;
      int32_t node_port = 0;
      port("port", number);  // by which an apply finds it in a snapshot
      port("nodePort", node_port);
      if (allocates || node_port != 0 || !service.is_load_balancer) ++service.node_ports;
    });
  });
}

void describe(Fields& f, PodDisruptionBudget& budget) {
  // An empty selector takes every pod, but in v1beta1 it took none.
  const Value tree = f.self().tree;
  const auto has = [&](std::string_view part) { return tree["spec"]["selector"][part].slot()->extent > 1; };
  if (tree["apiVersion"].text() != "policy/v1beta1" || has("matchLabels") || has("matchExpressions"))
    describe(f, static_cast<SelectingObject&>(budget));
  f.in("spec", 0, [&](Fields& spec) {
    std::string policy;
    spec("minAvailable", budget.min_available);
    spec("maxUnavailable", budget.max_unavailable);
    spec("unhealthyPodEvictionPolicy", policy);
    budget.always_evicts_unhealthy = policy == "AlwaysAllow";
  });
  f.in("status", 0, [&](Fields& status) {
    std::optional<int32_t> allowed;
    status("disruptionsAllowed", allowed);
    budget.has_status = allowed.has_value();
    budget.disruptions_allowed = allowed.value_or(0);
    status("expectedPods", budget.expected_pods);
    status("currentHealthy", budget.current_healthy);
    status("desiredHealthy", budget.desired_healthy);
    status.each("conditions", 0, [&](Fields& condition) {
      Symbol reason;
      condition("reason", reason);
      if (reason == "SyncFailed") condition("message", budget.sync_failure);
    });
    status.visit("disruptedPods", 0, Fields::Shape::Map,
                 [&](const Field& entry) { budget.disrupted_pods.emplace_back(entry.key.value_or("")); });
  });
}

}  // namespace berth::api
