// Objects that group pods: by namespace, or by a selector.
#pragma once

#include "api/object.h"
#include "api/selector.h"

namespace berth {

struct Namespace : Object {
  static constexpr Kind kKind = Kind::Namespace;
};

// A Service, or a Workload.
struct PodGroup : Object {
  std::optional<Selector> selector;
};

struct PodDisruptionBudget : PodGroup {
  static constexpr Kind kKind = Kind::PodDisruptionBudget;

  int32_t disruptions_allowed = 0;
  std::vector<Symbol> disrupted_pods;
};

// The labels of a namespace that has no others.
Labels implicit_namespace_labels(const Symbol& name);

void describe(Fields& f, Namespace& ns);
void describe(Fields& f, PodGroup& group);
void describe(Fields& f, PodDisruptionBudget& budget);

}  // namespace berth
