// The cluster's custom resources of the kinds that berth knows, whole. For the cluster's thread.
#pragma once

#include <functional>
#include <map>

#include "simulation/room.h"
#include "workloads/operators/operator_kinds.h"
#include "workloads/operators/pod_set_plan.h"

namespace berth::simulation {

// In place of a custom resource, which may hold secrets, a snapshot has an item of this kind with its pod
// sets.
constexpr std::string_view kSavedPodSetsVersion = "berth/v1";
constexpr std::string_view kSavedPodSetsKind = "PodSets";

struct StoredResource : CustomResource {
  bool is_saved = false;  // its document is that item

  ResourcePlan plan() const;
};

class CustomResources {
 public:
  // Any object that berth does not decode. Those of other kinds are passed over.
  void note(std::string_view api_version, std::string_view kind, Value tree);

  // By namespace and kind.
  const std::map<ObjectKey, StoredResource>& all() const { return stored_; }
  // With its related object, if that is a custom resource too. Nothing if the input lacks it.
  std::optional<StoredResource> find(const Object& object) const;
  // Null if the input lacks it, or does not have it whole.
  DocumentPtr whole(const Object& object) const;

  OperatorKinds kinds;
  // For a related object that is built in. It may ask the API server, or give null.
  std::function<DocumentPtr(Kind, const ObjectKey&)> document_of;

 private:
  std::map<ObjectKey, StoredResource> stored_;
};

}  // namespace berth::simulation
