// The PodGroups of Kubernetes, scheduler-plugins and Volcano in one form, and how a pod names one.
#pragma once

#include "api/object.h"
#include "api/resources.h"

namespace berth::api {

constexpr std::string_view kPodGroupLabel = "scheduling.x-k8s.io/pod-group";
constexpr std::string_view kVolcanoGroupAnnotation = "scheduling.k8s.io/group-name";
// On a PodGroup whose API has no field for it.
constexpr std::string_view kTopologyKeyAnnotation = "berth/topology-key";

inline bool is_pod_group(Kind kind) { return info(kind).reader == KindInfo::Reader::Gangs; }

// A PodGroup of the pod's own namespace.
struct GangName {
  Symbol name;
  Kind kind = Kind::PodGroup;
  int32_t copy = 0;  // tells apart the gangs that `capacity` makes of one PodGroup

  bool empty() const { return name.empty(); }
  uint64_t hash() const { return empty() ? 0 : mix(name.hash(), hash_of(std::pair(kind, copy))); }
  size_t weight() const { return name.weight(); }
  auto operator<=>(const GangName&) const = default;
};

struct GangKey {
  Symbol ns;
  GangName gang;

  ObjectKey group() const { return {ns, gang.name}; }
  auto operator<=>(const GangKey&) const = default;
};

// By a pod's label, or else by the value of its annotation.
GangName gang_named_by(const Labels& labels, const Symbol& volcano_group);

struct PodGroup : Object {
  int32_t minimum = 0;  // 0 if its pods are placed one by one
  // What must be free in the cluster as a whole, also for pods that are yet to be made.
  ResourceList min_resources;
  Symbol topology_key;
  bool is_disrupted_whole = false;
  bool may_preempt = true;
  Symbol priority_class_name;
  Symbol phase;                      // Volcano's
  std::vector<std::string> ignored;  // its fields that bear on placement, and that berth does not follow

  GangName name() const { return {meta.name, kind}; }
};

using PodGroupPtr = std::shared_ptr<const PodGroup>;

void describe(Fields& f, PodGroup& group);
// The fields that Kubernetes' PodGroup shares with a Job's spec.scheduling. A gang policy with no minCount
// has the default.
void read_scheduling_policy(Fields& spec, int32_t default_minimum, PodGroup& group);

}  // namespace berth::api
