// From a custom resource to a manifest for each of its pod sets. These follow the resource's own in an apply.
// For the cluster's thread.
#pragma once

#include "admission/validation/document_validation.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"
#include "workloads/operators/operated_workload.h"

namespace berth::simulation {

// What the manifests of one resource's sets share: enough to make them again from a patched resource.
struct Expansion {
  Manifest given;  // the resource's own
  CustomResource resource;
  ResourcePlan plan;
  // Each of these has one for each of the plan's sets. These manifests do not point back here.
  std::vector<PresentSet> present;
  std::vector<Manifest> sets;
};

struct ExpandedResource {
  std::vector<Manifest> sets;
  std::vector<NotJudged> not_judged;
  std::vector<FieldWarning> warnings;
};

class Expander {
 public:
  explicit Expander(const ClusterSnapshot& snapshot, int64_t most_steps = kMostRowSteps);

  // related is the document of its related_object(), or null. stored is the plan of its stored self, if the
  // input has that. Sets that share their pods' numbers take them in the order of these calls.
  ExpandedResource expand(const Manifest& given, Value row, DocumentPtr related, const ResourcePlan& stored);
  // One of the cluster's, as if it were applied again.
  ExpandedResource expand(const StoredResource& stored);

 private:
  ExpandedResource finish(Expansion expansion, const ResourcePlan& stored);

  const Cluster& cluster_;
  int64_t most_steps_;
  std::vector<PodPtr> off_node_;
  Map<std::string, std::set<int32_t>> taken_ordinals_;  // by namespace and selector
};

// The set as it would be if its resource had been given as that document.
Result<Manifest> with_resource_document(const Manifest& set, DocumentPtr document);
// All the sets of its resource. Any other manifest stands alone.
std::vector<Manifest> with_other_sets(const Manifest& manifest);
// Whether both are sets of one resource.
bool are_of_one_resource(const Object& a, const Object& b);
// Whether the manifest at that index is a set, and not the first of its resource.
bool is_later_set(std::span<const Manifest> manifests, size_t index);

}  // namespace berth::simulation
