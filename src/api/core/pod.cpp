#include "api/core/pod.h"

#include <array>

#include "api/core/pod_defaults.h"
#include "api/decode/fields.h"
#include "base/format.h"

namespace berth::api {

static std::span<const std::string_view> spellings(ContainerPort::Protocol /*unused*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"TCP", "UDP", "SCTP"};
  return kNames;
}

std::span<const std::string_view> spellings(PreemptionPolicy /*policy*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"PreemptLowerPriority", "Never"};
  return kNames;
}

std::string_view ContainerPort::protocol_name() const {
  return spellings(protocol)[static_cast<size_t>(protocol)];
}

std::string ContainerPort::text() const {
  return fmt::format("{} {}{}{}", protocol_name(), host_ip, host_ip.empty() ? "" : ":", host_port);
}

std::vector<ContainerPort> host_ports(const PodSpec& spec, bool with_sidecars) {
  std::vector<ContainerPort> ports;
  const auto collect = [&ports](const Container& container) {
    for (const ContainerPort& port : container.ports) {
      if (port.host_port > 0) ports.push_back(port);
    }
  };
  for (const Container& container : spec.init_containers) {
    if (container.restarts_always && with_sidecars) collect(container);
  }
  for (const Container& container : spec.containers) collect(container);
  return ports;
}

void describe(Fields& f, ResourceRequirements& resources) {
  f("limits", 1, resources.limits);
  f("requests", 2, resources.requests);
}

static void describe(Fields& f, ContainerPort& port) {
  f("hostPort", 2, port.host_port);
  f("containerPort", 3, port.container_port);
  f("protocol", 4, port.protocol);
  f("hostIP", 5, port.host_ip);
}

// Nearly every container has mounts and nearly none has these, so a tree's are described only if one does.
static void read_bind_mount_options(Fields& f, Container& container) {
  bool may_have = f.self().wire != Field::Wire::None;
  for (const Value mount : f.self().tree["volumeMounts"]) may_have |= !mount["bindMountOptions"].is_null();
  if (!may_have) return;
  f.each("volumeMounts", 9, [&](Fields& mount) {
    mount.visit("bindMountOptions", 8, Fields::Shape::List,
                [&](const Field& /*option*/) { container.has_bind_mount_options = true; });
  });
}

static void describe(Fields& f, Container& container) {
  std::string restart_policy;
  f("name", 1, container.name);
  f("image", 2, container.image);
  f("ports", 6, container.ports);
  f("resources", 8, container.resources);
  f("restartPolicy", 24, restart_policy);
  container.restarts_always = restart_policy == "Always";
  f.each("restartPolicyRules", 25, [&](Fields& rule) {
    Symbol action;
    rule("action", 1, action);
    container.may_restart_all |= action == "RestartAllContainers";
  });
  read_bind_mount_options(f, container);
}

static Interned<std::vector<Symbol>> disk_volumes_of(const PodSpec& spec) {
  std::vector<Symbol> names;
  for (const auto& [name, source] : spec.volumes) {
    if (source.type == VolumeSource::Type::HostPath ||
        (source.type == VolumeSource::Type::EmptyDir && source.id != "Memory"))
      names.push_back(name);
  }
  return Interned<std::vector<Symbol>>(std::move(names));
}

// Returns whether there were any.
static bool drop_volumes(PodSpec& spec, VolumeSource::Type type) {
  return std::erase_if(spec.volumes, [type](const Volume& each) { return each.source.type == type; }) > 0;
}

// All of the newest release's, the commonest first.
constexpr auto kPodSpecFields = std::to_array<std::string_view>({"containers",
                                                                 "nodeName",
                                                                 "volumes",
                                                                 "tolerations",
                                                                 "priority",
                                                                 "dnsPolicy",
                                                                 "restartPolicy",
                                                                 "schedulerName",
                                                                 "securityContext",
                                                                 "serviceAccount",
                                                                 "serviceAccountName",
                                                                 "enableServiceLinks",
                                                                 "preemptionPolicy",
                                                                 "terminationGracePeriodSeconds",
                                                                 "affinity",
                                                                 "nodeSelector",
                                                                 "initContainers",
                                                                 "priorityClassName",
                                                                 "topologySpreadConstraints",
                                                                 "activeDeadlineSeconds",
                                                                 "automountServiceAccountToken",
                                                                 "dnsConfig",
                                                                 "ephemeralContainers",
                                                                 "evictionResponders",
                                                                 "hostAliases",
                                                                 "hostIPC",
                                                                 "hostNetwork",
                                                                 "hostPID",
                                                                 "hostUsers",
                                                                 "hostname",
                                                                 "hostnameOverride",
                                                                 "imagePullSecrets",
                                                                 "os",
                                                                 "overhead",
                                                                 "readinessGates",
                                                                 "resourceClaims",
                                                                 "resources",
                                                                 "runtimeClassName",
                                                                 "schedulingGates",
                                                                 "schedulingGroup",
                                                                 "setHostnameAsFQDN",
                                                                 "shareProcessNamespace",
                                                                 "subdomain",
                                                                 "workloadRef"});
static_assert(kPodSpecFields.size() == 44, "the highest number of a field");

static void read_unfollowed_fields(Fields& f, PodSpec& spec) {
  f.note_any_but(kPodSpecFields);
  spec.unknown_field = std::exchange(f.self().problems->unknown_field, {});
  // The gangs of Kubernetes 1.35, whose API no other release has.
  f.in("workloadRef", 42, [&](Fields& /*unused*/) { spec.unknown_field = Symbol("spec.workloadRef"); });
}

static void read_pod_spec(Fields& f, PodSpec& spec) {
  f.self().problems->unknown_field = {};
  f("volumes", 1, spec.volumes);
  for (const Volume& volume : spec.volumes) {
    if (volume.source.type == VolumeSource::Type::Image) spec.volume_images.push_back(volume.source.id);
  }
  if (!spec.volume_images.empty()) drop_volumes(spec, VolumeSource::Type::Image);
  drop_volumes(spec, VolumeSource::Type::Other);
  f("containers", 2, spec.containers);
  std::optional<int64_t> deadline;
  f("activeDeadlineSeconds", 5, deadline);
  spec.has_deadline = deadline.has_value();
  f("nodeSelector", 7, spec.node_selector);
  f("hostNetwork", 11, spec.host_network);
  if (spec.host_network) {
    bool host_users = true;
    f("hostUsers", 37, host_users);
    spec.host_network_with_own_users = !host_users;
  }
  f.in("affinity", 18, [&](Fields& affinity) {
    affinity("nodeAffinity", 1, spec.node_affinity);
    affinity("podAffinity", 2, spec.pod_affinity);
    affinity("podAntiAffinity", 3, spec.pod_anti_affinity);
    affinity.note_any_but({"nodeAffinity", "podAffinity", "podAntiAffinity"});
  });
  f("schedulerName", 19, spec.scheduler_name);
  f("initContainers", 20, spec.init_containers);
  f("tolerations", 22, spec.tolerations);
  f("priorityClassName", 24, spec.priority_class_name);
  f("priority", 25, spec.priority);
  f("runtimeClassName", 29, spec.runtime_class_name);
  f("preemptionPolicy", 31, spec.preemption_policy);
  f("overhead", 32, spec.overhead);
  f("topologySpreadConstraints", 33, spec.topology_spread);
  f.in("os", 36, [&](Fields& os) { os("name", 1, spec.os); });
  f.each("schedulingGates", 38, [&](Fields& gate) { gate("name", 1, spec.scheduling_gates.emplace_back()); });
  f.each("resourceClaims", 39, [&](Fields& item) {
    PodResourceClaim& claim = spec.resource_claims.emplace_back();
    item("name", 1, claim.name);
    item("resourceClaimName", 3, claim.claim_name);
    item("resourceClaimTemplateName", 4, claim.template_name);
  });
  f("resources", 40, spec.resources);
  f.in("schedulingGroup", 43, [&](Fields& group) {
    group("podGroupName", 1, spec.gang.name);
    group.note_any_but({"podGroupName"});
  });
  read_unfollowed_fields(f, spec);
  static const Symbol default_scheduler(kDefaultScheduler);
  if (spec.scheduler_name.empty()) spec.scheduler_name = default_scheduler;
}

void describe(Fields& f, PodSpec& spec) {
  read_pod_spec(f, spec);
  drop_volumes(spec, VolumeSource::Type::EmptyDir);
  drop_volumes(spec, VolumeSource::Type::HostPath);
}

void describe(Fields& f, Pod& pod) {
  PodSpec spec;
  f.in("spec", 2, [&](Fields& fields) {
    read_pod_spec(fields, spec);
    fields("nodeName", 10, pod.node_name);
    std::optional<int64_t> grace_seconds;
    fields("terminationGracePeriodSeconds", 4, grace_seconds);
    pod.has_grace_period = grace_seconds != 0;
  });
  f.require(!spec.containers.empty(), "spec", "a pod needs at least one container");
  pod.disk_volumes = disk_volumes_of(spec);
  pod.has_empty_dir = drop_volumes(spec, VolumeSource::Type::EmptyDir);
  pod.has_host_path = drop_volumes(spec, VolumeSource::Type::HostPath);
  if (spec.gang.empty())
    spec.gang = gang_named_by(*pod.meta.labels, pod.meta.annotations->get(kVolcanoGroupAnnotation));
  apply_pod_defaults(spec);
  pod.spec = Interned<PodSpec>(std::move(spec));
  f("status", 3, pod.status);
}

}  // namespace berth::api
