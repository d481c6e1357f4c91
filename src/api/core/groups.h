// Objects that group pods: by namespace, or by a selector.
#pragma once

#include "api/int_or_percent.h"
#include "api/object.h"
#include "api/selector.h"

namespace berth::api {

struct Namespace : Object {
  static constexpr Kind kKind = Kind::Namespace;
};

// A Service, or a WorkloadResource.
struct SelectingObject : Object {
  std::optional<Selector> selector;
};

struct Service : SelectingObject {
  static constexpr Kind kKind = Kind::Service;

  bool is_load_balancer = false;
  int32_t node_ports = 0;
};

struct PodDisruptionBudget : SelectingObject {
  static constexpr Kind kKind = Kind::PodDisruptionBudget;

  std::optional<IntOrPercent> min_available;
  std::optional<IntOrPercent> max_unavailable;
  bool always_evicts_unhealthy = false;  // unhealthyPodEvictionPolicy is AlwaysAllow

  bool has_status = false;  // a manifest has none
  int32_t expected_pods = 0;
  int32_t current_healthy = 0;
  int32_t desired_healthy = 0;
  int32_t disruptions_allowed = 0;
  std::vector<Symbol> disrupted_pods;
  std::string sync_failure;  // why its controller cannot work it out, if the status says so
};

// The labels of a namespace that has no others.
Labels implicit_namespace_labels(const Symbol& name);

void describe(Fields& f, Namespace& ns);
void describe(Fields& f, SelectingObject& group);
void describe(Fields& f, Service& service);
void describe(Fields& f, PodDisruptionBudget& budget);

}  // namespace berth::api
