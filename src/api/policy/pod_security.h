// The fields of a pod template that the Pod Security Standards restrict. Running pods do not keep them.
#pragma once

#include <optional>
#include <vector>

#include "api/dictionary.h"

namespace berth::api {

class Fields;

// A container's name follows each prefix.
constexpr std::string_view kAppArmorAnnotationPrefix = "container.apparmor.security.beta.kubernetes.io/";
constexpr std::string_view kSeccompAnnotationPrefix = "container.seccomp.security.alpha.kubernetes.io/";
constexpr std::string_view kPodSeccompAnnotation = "seccomp.security.alpha.kubernetes.io/pod";

// A pod's or a container's. An empty Symbol is a field that is not set.
struct SecurityContext {
  std::optional<bool> allow_privilege_escalation;
  std::optional<bool> run_as_non_root;
  bool runs_as_user_zero = false;
  bool privileged = false;
  bool host_process = false;
  Symbol seccomp_type;
  Symbol app_armor_type;
  Symbol proc_mount;
  Symbol selinux_type;
  Symbol selinux_user;
  Symbol selinux_role;
  std::vector<Symbol> added_capabilities;
  std::vector<Symbol> dropped_capabilities;
  std::vector<Symbol> sysctls;

  bool operator==(const SecurityContext&) const = default;
};

struct ContainerSecurity {
  Symbol name;
  SecurityContext context;
  std::vector<Symbol> probe_hosts;  // of probes and lifecycle handlers

  bool operator==(const ContainerSecurity&) const = default;
};

struct VolumeType {
  Symbol name;
  Symbol type;  // the source's field, such as hostPath

  bool operator==(const VolumeType&) const = default;
};

struct PodSecurity {
  SecurityContext context;
  std::vector<ContainerSecurity> containers;  // init containers first
  std::vector<VolumeType> volumes;
  Labels app_armor_annotations;
  Labels seccomp_annotations;
  bool host_pid = false;
  bool host_ipc = false;
  bool windows = false;
  bool has_own_users = false;  // hostUsers is false

  bool operator==(const PodSecurity&) const = default;
};

// f is a pod, or a pod template.
void describe(Fields& f, PodSecurity& security);

}  // namespace berth::api
