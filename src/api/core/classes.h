// The classes and the account that a pod names, and from which admission fills in its spec.
#pragma once

#include "api/core/pod.h"

namespace berth::api {

struct PriorityClass : Object {
  static constexpr Kind kKind = Kind::PriorityClass;

  int32_t value = 0;
  bool global_default = false;
  PreemptionPolicy preemption_policy = PreemptionPolicy::PreemptLowerPriority;
};

struct RuntimeClass : Object {
  static constexpr Kind kKind = Kind::RuntimeClass;

  ResourceList overhead;
  Labels node_selector;
  Tolerations tolerations;
};

struct ServiceAccount : Object {
  static constexpr Kind kKind = Kind::ServiceAccount;

  bool mounts_token = true;
  std::vector<Symbol> image_pull_secrets;  // their names
};

void describe(Fields& f, ServiceAccount& account);
void describe(Fields& f, PriorityClass& priority);
void describe(Fields& f, RuntimeClass& runtime);

}  // namespace berth::api
