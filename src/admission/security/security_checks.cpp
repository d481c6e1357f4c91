// The checks of the Pod Security Standards. Each gives the detail of its violation, or nothing.
#include <set>

#include "admission/faults.h"
#include "admission/security/pod_security.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using Names = std::vector<std::string>;
using Values = std::set<std::string>;
using Test = FunctionRef<bool(const SecurityContext&)>;

struct Subject {
  const PodSecurity& security;
  const PodSpec& spec;
  int64_t version;
  bool is_restricted;

  bool is_excused_by_user_namespace() const { return security.has_own_users && version >= 35; }
};

bool is_among(const Symbol& value, std::initializer_list<std::string_view> allowed) {
  return std::ranges::find(allowed, value.view()) != allowed.end();
}

template <class Range>
std::string quoted_list(const Range& texts) {
  Names all;
  for (const std::string& text : texts) all.push_back(in_quotes(text));
  return join(all, ", ");
}

// `container "a"`, or `containers "a", "b"`.
template <class Range>
std::string named(std::string_view noun, const Range& names) {
  return names.empty() ? "" : fmt::format("{}{} {}", noun, names.size() == 1 ? "" : "s", quoted_list(names));
}

std::string_view use(size_t subjects) { return subjects == 1 ? "uses" : "use"; }

std::string containers_where(const Subject& pod, Test test) {
  Names names;
  for (const ContainerSecurity& container : pod.security.containers) {
    if (test(container.context)) names.push_back(container.name.str());
  }
  return named("container", names);
}

std::string join_present(Names parts, std::string_view separator) {
  std::erase(parts, "");
  return join(parts, separator);
}

std::string setters_where(const Subject& pod, Test test) {
  const bool by_pod = test(pod.security.context);
  return join_present({by_pod ? "pod" : "", containers_where(pod, test)}, " and ");
}

std::string say(const std::string& who, std::string_view what) {
  return who.empty() ? "" : fmt::format("{} {}", who, what);
}

// Notes the value if it is bad.
bool collect(Values& bad, const Symbol& value, bool is_bad) {
  if (is_bad) bad.insert(value.str());
  return is_bad;
}

std::string app_armor(const Subject& pod) {
  const auto is_forbidden = [](const Symbol& value) {
    return !value.empty() && value != "runtime/default" && !value.view().starts_with("localhost/");
  };
  PodSecurity security = pod.security;
  Names annotations;
  for (const auto& [key, value] : security.app_armor_annotations) {
    if (is_forbidden(value)) annotations.push_back(fmt::format(R"("{}="{}"")", key, value));
  }
  // The API server copies an annotation into its container's field.
  for (ContainerSecurity& container : security.containers) {
    const Symbol key(fmt::format("{}{}", kAppArmorAnnotationPrefix, container.name));
    if (is_forbidden(security.app_armor_annotations.get(key)))
      container.context.app_armor_type = Symbol("Unconfined");
  }
  Values bad;
  const std::string setters =
      setters_where({security, pod.spec, pod.version}, [&bad](const SecurityContext& context) {
        return collect(bad, context.app_armor_type,
                       !is_among(context.app_armor_type, {"", "RuntimeDefault", "Localhost"}));
      });
  const std::string_view noun = annotations.size() > 1 ? "annotations" : "annotation";
  return say(join_present({setters, std::string(annotations.empty() ? "" : noun)}, " and "),
             "must not set AppArmor profile type to " +
                 join_present({quoted_list(bad), join(annotations, ", ")}, ", "));
}

std::string added_capabilities(const Subject& pod, std::initializer_list<std::string_view> allowed) {
  Values bad;
  const std::string who = containers_where(pod, [&](const SecurityContext& context) {
    return std::ranges::count_if(context.added_capabilities, [&](const Symbol& each) {
             return collect(bad, each, !is_among(each, allowed));
           }) > 0;
  });
  return say(who, fmt::format("must not include {} in securityContext.capabilities.add", quoted_list(bad)));
}

std::string baseline_capabilities(const Subject& pod) {
  return added_capabilities(
      pod, {"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE",
            "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"});
}

std::string host_namespaces(const Subject& pod) {
  return join_present(
      {pod.spec.host_network ? "hostNetwork=true" : "", pod.security.host_pid ? "hostPID=true" : "",
       pod.security.host_ipc ? "hostIPC=true" : ""},
      ", ");
}

std::string host_paths(const Subject& pod) {
  Names names;
  for (const VolumeType& volume : pod.security.volumes) {
    if (volume.type == "hostPath") names.push_back(volume.name.str());
  }
  return named("volume", names);
}

std::string held_host_ports(const Subject& pod) {
  Names names;
  Values ports;
  for (const auto* containers : {&pod.spec.init_containers, &pod.spec.containers}) {
    for (const Container& container : *containers) {
      const auto held = std::ranges::count_if(container.ports, [&ports](const ContainerPort& port) {
        return collect(ports, Symbol(std::to_string(port.host_port)), port.host_port != 0);
      });
      if (held > 0) names.push_back(container.name.str());
    }
  }
  return say(named("container", names), fmt::format("{} hostPort{} {}", use(names.size()),
                                                    ports.size() == 1 ? "" : "s", fmt::join(ports, ", ")));
}

std::string probe_hosts(const Subject& pod) {
  Values names;
  Values hosts;
  for (const ContainerSecurity& container : pod.security.containers) {
    for (const Symbol& host : container.probe_hosts) {
      names.insert(container.name.str());
      hosts.insert(host.str());
    }
  }
  return say(named("container", names),
             fmt::format("{} {}", use(names.size()), named("probe or lifecycle host", hosts)));
}

std::string privileged(const Subject& pod) {
  return say(containers_where(pod, [](const SecurityContext& context) { return context.privileged; }),
             "must not set securityContext.privileged=true");
}

std::string proc_mount(const Subject& pod) {
  if (!pod.is_restricted && pod.is_excused_by_user_namespace()) return {};
  Values bad;
  const std::string who = containers_where(pod, [&bad](const SecurityContext& context) {
    return collect(bad, context.proc_mount, !is_among(context.proc_mount, {"", "Default"}));
  });
  return say(who, "must not set securityContext.procMount to " + quoted_list(bad));
}

std::string selinux(const Subject& pod) {
  constexpr int64_t kEngineSince = 31;
  Values types;
  bool user = false;
  bool role = false;
  const std::string who = setters_where(pod, [&](const SecurityContext& context) {
    const bool allowed =
        is_among(context.selinux_type, {"", "container_t", "container_init_t", "container_kvm_t"}) ||
        (context.selinux_type == "container_engine_t" && pod.version >= kEngineSince);
    user = user || !context.selinux_user.empty();
    role = role || !context.selinux_role.empty();
    return collect(types, context.selinux_type, !allowed) || !context.selinux_user.empty() ||
           !context.selinux_role.empty();
  });
  return say(who, "set forbidden securityContext.seLinuxOptions: " +
                      join_present({named("type", types), user ? "user may not be set" : "",
                                    role ? "role may not be set" : ""},
                                   "; "));
}

std::string seccomp_annotations(const Subject& pod) {
  Values bad;
  const auto judge = [&](const Symbol& key) {
    const Symbol* value = pod.security.seccomp_annotations.find(key);
    if (value != nullptr && !is_among(*value, {"runtime/default", "docker/default"}) &&
        !value->view().starts_with("localhost/"))
      bad.insert(fmt::format("{}={}", key, in_quotes(value->str())));
  };
  judge(Symbol(kPodSeccompAnnotation));
  for (const ContainerSecurity& container : pod.security.containers)
    judge(Symbol(fmt::format("{}{}", kSeccompAnnotationPrefix, container.name)));
  return bad.empty()
             ? ""
             : fmt::format("forbidden annotation{} {}", bad.size() == 1 ? "" : "s", fmt::join(bad, ", "));
}

std::string baseline_seccomp(const Subject& pod) {
  constexpr int64_t kFieldSince = 19;
  if (pod.version < kFieldSince) return seccomp_annotations(pod);
  Values bad;
  const std::string who = setters_where(pod, [&bad](const SecurityContext& context) {
    return collect(bad, context.seccomp_type,
                   !is_among(context.seccomp_type, {"", "RuntimeDefault", "Localhost"}));
  });
  return say(who, "must not set securityContext.seccompProfile.type to " + quoted_list(bad));
}

std::string sysctls(const Subject& pod) {
  static constexpr auto kAllowedSince =
      std::to_array<std::pair<std::string_view, int64_t>>({{"kernel.shm_rmid_forced", 0},
                                                           {"net.ipv4.ip_local_port_range", 0},
                                                           {"net.ipv4.tcp_syncookies", 0},
                                                           {"net.ipv4.ping_group_range", 0},
                                                           {"net.ipv4.ip_unprivileged_port_start", 0},
                                                           {"net.ipv4.ip_local_reserved_ports", 27},
                                                           {"net.ipv4.tcp_keepalive_time", 29},
                                                           {"net.ipv4.tcp_fin_timeout", 29},
                                                           {"net.ipv4.tcp_keepalive_intvl", 29},
                                                           {"net.ipv4.tcp_keepalive_probes", 29},
                                                           {"net.ipv4.tcp_rmem", 32},
                                                           {"net.ipv4.tcp_wmem", 32},
                                                           {"net.ipv4.tcp_slow_start_after_idle", 37},
                                                           {"net.ipv4.tcp_notsent_lowat", 37}});
  Names bad;
  for (const Symbol& name : pod.security.context.sysctls) {
    const auto allows = [&](const auto& each) { return name == each.first && pod.version >= each.second; };
    if (std::ranges::none_of(kAllowedSince, allows)) bad.push_back(name.str());
  }
  return join(bad, ", ");
}

std::string host_process(const Subject& pod) {
  return say(setters_where(pod, [](const SecurityContext& context) { return context.host_process; }),
             "must not set securityContext.windowsOptions.hostProcess=true");
}

std::string privilege_escalation(const Subject& pod) {
  return say(containers_where(pod,
                              [](const SecurityContext& context) {
                                return context.allow_privilege_escalation.value_or(true);
                              }),
             "must set securityContext.allowPrivilegeEscalation=false");
}

std::string restricted_capabilities(const Subject& pod) {
  const std::string keepers = containers_where(pod, [](const SecurityContext& context) {
    return std::ranges::none_of(context.dropped_capabilities,
                                [](const Symbol& each) { return each == "ALL"; });
  });
  return join_present({say(keepers, R"(must set securityContext.capabilities.drop=["ALL"])"),
                       added_capabilities(pod, {"NET_BIND_SERVICE"})},
                      "; ");
}

std::string restricted_volumes(const Subject& pod) {
  Names names;
  Values types;
  for (const VolumeType& volume : pod.security.volumes) {
    const bool allowed = is_among(volume.type, {"configMap", "csi", "downwardAPI", "emptyDir", "ephemeral",
                                                "image", "persistentVolumeClaim", "projected", "secret"});
    if (collect(types, volume.type, !allowed)) names.push_back(volume.name.str());
  }
  return say(named("volume", names),
             fmt::format("{} {}", use(names.size()), named("restricted volume type", types)));
}

// For a field that the pod may set for all its containers.
std::string unset_by_all(const Subject& pod, Test is_unset, std::string_view setting) {
  const std::string who = is_unset(pod.security.context) ? containers_where(pod, is_unset) : "";
  return who.empty() ? "" : fmt::format("pod or {} must set securityContext.{}", who, setting);
}

std::string non_root(const Subject& pod) {
  if (pod.is_excused_by_user_namespace()) return {};
  const std::string who = setters_where(
      pod, [](const SecurityContext& context) { return !context.run_as_non_root.value_or(true); });
  if (!who.empty()) return say(who, "must not set securityContext.runAsNonRoot=false");
  return unset_by_all(
      pod, [](const SecurityContext& context) { return !context.run_as_non_root.has_value(); },
      "runAsNonRoot=true");
}

std::string root_user(const Subject& pod) {
  if (pod.is_excused_by_user_namespace()) return {};
  return say(setters_where(pod, [](const SecurityContext& context) { return context.runs_as_user_zero; }),
             "must not set runAsUser=0");
}

std::string restricted_seccomp(const Subject& pod) {
  if (std::string unconfined = baseline_seccomp(pod); !unconfined.empty()) return unconfined;
  return unset_by_all(
      pod, [](const SecurityContext& context) { return context.seccomp_type.empty(); },
      R"(seccompProfile.type to "RuntimeDefault" or "Localhost")");
}

struct SecurityCheck {
  enum class Applies : uint8_t { Baseline, Restricted, RestrictedLinux };

  std::string_view reason;
  std::string (*detail)(const Subject&);
  Applies applies = Applies::Baseline;
  int64_t since = 0;
  // The version from which the restricted level has a stricter check in its place.
  std::optional<int64_t> replaced_since;
};

using enum SecurityCheck::Applies;

constexpr auto kChecks = std::to_array<SecurityCheck>({
    {"forbidden AppArmor profile", app_armor},
    {"non-default capabilities", baseline_capabilities, Baseline, 0, 22},
    {"host namespaces", host_namespaces},
    {"hostPath volumes", host_paths, Baseline, 0, 0},
    {"hostPort", held_host_ports},
    {"probe or lifecycle host", probe_hosts, Baseline, 34},
    {"privileged", privileged},
    {"procMount", proc_mount},
    {"seLinuxOptions", selinux},
    {"seccompProfile", baseline_seccomp, Baseline, 0, 19},
    {"forbidden sysctls", sysctls},
    {"hostProcess", host_process},
    {"allowPrivilegeEscalation != false", privilege_escalation, RestrictedLinux, 8},
    {"unrestricted capabilities", restricted_capabilities, RestrictedLinux, 22},
    {"restricted volume types", restricted_volumes, Restricted},
    {"runAsNonRoot != true", non_root, Restricted},
    {"runAsUser=0", root_user, Restricted, 23},
    {"seccompProfile", restricted_seccomp, RestrictedLinux, 19},
});

bool applies(const SecurityCheck& check, const SecurityStandard& standard, bool windows) {
  constexpr int64_t kWindowsExemptSince = 25;
  const int64_t version = standard.minor_version;
  if (version < check.since) return false;
  if (standard.level != SecurityStandard::Level::Restricted) return check.applies == Baseline;
  if (check.applies == RestrictedLinux && windows && version >= kWindowsExemptSince) return false;
  return !check.replaced_since || version < *check.replaced_since;
}

}  // namespace

std::vector<std::string> security_violations(const SecurityStandard& standard, const PodSecurity& security,
                                             const PodSpec& spec) {
  std::vector<std::string> violations;
  for (const SecurityCheck& check : kChecks) {
    if (!applies(check, standard, security.windows)) continue;
    const std::string detail = check.detail(
        {security, spec, standard.minor_version, standard.level == SecurityStandard::Level::Restricted});
    // Only this reason counts its values.
    const bool plural =
        check.detail == app_armor && detail.find("\", ", detail.find(" type to ")) != std::string::npos;
    if (!detail.empty())
      violations.push_back(fmt::format("{}{} ({})", check.reason, plural ? "s" : "", detail));
  }
  return violations;
}

}  // namespace berth::admission
