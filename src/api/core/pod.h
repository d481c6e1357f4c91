// A pod, less everything that neither scheduling nor admission reads.
#pragma once

#include "api/core/affinity.h"
#include "api/core/pod_group.h"
#include "api/core/taint.h"
#include "api/core/volume.h"
#include "api/object.h"
#include "api/resources.h"
#include "base/interned_list.h"

namespace berth::api {

constexpr std::string_view kDefaultScheduler = "default-scheduler";

struct ContainerPort {
  enum class Protocol : uint8_t { Tcp, Udp, Sctp };

  int32_t host_port = 0;
  int32_t container_port = 0;
  Protocol protocol = Protocol::Tcp;
  Symbol host_ip;

  std::string_view protocol_name() const;
  // "TCP 80", or "TCP 10.0.0.1:80", of the host's side.
  std::string text() const;
  bool operator==(const ContainerPort&) const = default;
};

struct Container {
  Symbol name;
  Symbol image;
  ResourceRequirements resources;
  std::vector<ContainerPort> ports;
  bool restarts_always = false;  // an init container that does is a sidecar
  bool may_restart_all = false;  // a restart rule has the action RestartAllContainers
  bool has_bind_mount_options = false;

  bool operator==(const Container&) const = default;
};

// In the spec, claim_name is empty if a template makes the claim; the status then gives it.
struct PodResourceClaim {
  Symbol name;
  Symbol claim_name;
  Symbol template_name;

  bool operator==(const PodResourceClaim&) const = default;
};

enum class PreemptionPolicy : uint8_t { PreemptLowerPriority, Never };

// Without nodeName, so that replicas share one. The Interned parts are what caches are keyed on.
struct PodSpec {
  InternedList<Container> containers;
  InternedList<Container> init_containers;
  ResourceRequirements resources;
  ResourceList overhead;
  Interned<Labels> node_selector;
  Interned<NodeAffinityRules> node_affinity;
  Interned<PodAffinity> pod_affinity;
  Interned<PodAffinity> pod_anti_affinity;
  Interned<Tolerations> tolerations;
  Interned<std::vector<TopologySpreadConstraint>> topology_spread;
  std::vector<Volume> volumes;  // none of type Other, EmptyDir, HostPath or Image
  std::vector<PodResourceClaim> resource_claims;
  std::vector<Symbol> scheduling_gates;
  Symbol scheduler_name;
  Symbol priority_class_name;
  Symbol runtime_class_name;
  std::optional<int32_t> priority;
  std::optional<PreemptionPolicy> preemption_policy;
  bool host_network = false;
  bool has_deadline = false;                 // activeDeadlineSeconds is set
  Symbol os;                                 // that its node must run, which only the kubelet checks
  bool host_network_with_own_users = false;  // hostNetwork, and hostUsers is false
  std::vector<Symbol> volume_images;
  GangName gang;  // also if a label or an annotation names it
  // One that berth does not know, and that may bear on the pod's placement. Such a pod is never placed.
  Symbol unknown_field;

  bool operator==(const PodSpec&) const = default;
};

// Visits the containers, then the init containers.
template <class Spec, class Visit>
void for_each_container(const Spec& spec, Visit visit) {
  for (const Container& container : spec.containers) visit(container);
  for (const Container& container : spec.init_containers) visit(container);
}

// In the same order. A list changes only once all of it has been visited.
template <class Change>
void edit_containers(PodSpec& spec, Change change) {
  for (InternedList<Container>* list : {&spec.containers, &spec.init_containers}) {
    if (list->empty()) continue;
    list->edit([&change](std::vector<Container>& containers) {
      for (Container& container : containers) change(container);
    });
  }
}

template <class Test>
bool any_container(const PodSpec& spec, Test test) {
  return std::ranges::any_of(spec.containers, test) || std::ranges::any_of(spec.init_containers, test);
}

// What the kubelet reports of the resources of a container, or with no name, of the whole pod.
struct ContainerStatus {
  Symbol name;
  ResourceList requests;
  ResourceList allocated;
  bool has_resources = true;  // else it has only what was allocated

  bool operator==(const ContainerStatus&) const = default;
};

struct PodCondition {
  Symbol status;
  Symbol reason;
  std::string message;

  bool operator==(const PodCondition&) const = default;
};

struct PodStatus {
  enum class Phase : uint8_t { Pending, Running, Succeeded, Failed, Unknown };

  std::optional<Time> start_time;
  std::optional<Time> scheduled_time;  // since when PodScheduled is true
  Symbol nominated_node;
  Interned<PodCondition> scheduled;  // PodScheduled; the default value if absent
  Interned<std::vector<ContainerStatus>> containers;
  Interned<std::vector<PodResourceClaim>> resource_claims;
  Symbol extended_claim;  // the ResourceClaim that a scheduler made for its extended resources
  Phase phase = Phase::Pending;
  bool has_phase = false;  // a manifest has none
  bool resize_infeasible = false;
  bool unready = false;    // it has a Ready condition, which is not true
  bool preempted = false;  // DisruptionTarget is true, for the reason PreemptionByScheduler
};

struct Pod : Object {
  static constexpr Kind kKind = Kind::Pod;

  Interned<PodSpec> spec;
  Symbol node_name;
  [[no_unique_address]] PodStatus status;  // with the flags in its padding, a shared Pod takes 224 bytes
  // Volumes whose data stays behind on the node.
  bool has_empty_dir = false;
  bool has_host_path = false;
  bool has_grace_period = true;                // without one, its deletion waits for no kubelet
  Interned<std::vector<Symbol>> disk_volumes;  // the names of those, but for emptyDirs in memory

  int32_t priority() const { return spec->priority.value_or(0); }
  // A finished pod holds nothing and needs no node.
  bool is_finished() const {
    return status.phase == PodStatus::Phase::Succeeded || status.phase == PodStatus::Phase::Failed;
  }
};

using PodPtr = std::shared_ptr<const Pod>;

inline Interned<PodSpec> in_gang(const Interned<PodSpec>& spec, const GangName& gang) {
  return spec->gang == gang ? spec : spec.edited([&gang](PodSpec& copy) { copy.gang = gang; });
}

// The ports that the pod holds on its node while it runs.
std::vector<ContainerPort> host_ports(const PodSpec& spec, bool with_sidecars);

std::span<const std::string_view> spellings(PreemptionPolicy policy);
void describe(Fields& f, ResourceRequirements& resources);
void describe(Fields& f, PodSpec& spec);
void describe(Fields& f, PodStatus& status);
// With the defaults that the API server gives a pod.
void describe(Fields& f, Pod& pod);

}  // namespace berth::api
