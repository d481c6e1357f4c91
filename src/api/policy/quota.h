#pragma once

#include "api/object.h"
#include "api/resources.h"
#include "api/selector.h"

namespace berth::api {

// A ResourceQuota, or OpenShift's ClusterResourceQuota.
struct Quota : Object {
  ResourceList hard;  // the spec's, which the status follows
  ResourceList used;  // lacks what the status has not counted
  // `scopes`, each as Exists, and then `scopeSelector`. The key is the scope's name.
  std::vector<Requirement> scopes;

  // What a ClusterResourceQuota asks of a namespace, and those that its status lists.
  std::optional<Selector> namespace_labels;
  Labels namespace_annotations;
  std::vector<Symbol> namespaces;
};

void describe(Fields& f, Quota& quota);

}  // namespace berth::api
