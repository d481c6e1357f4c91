#include "api/policy/pod_security.h"

#include "api/decode/fields.h"

namespace berth::api {
namespace {

void read_handler(Fields& parent, std::string_view name, std::vector<Symbol>& hosts) {
  parent.in(name, 0, [&](Fields& handler) {
    for (const std::string_view action : {"httpGet", "tcpSocket"}) {
      Symbol host;
      handler.in(action, 0, [&](Fields& fields) { fields("host", host); });
      if (!host.empty()) hosts.push_back(host);
    }
  });
}

}  // namespace

static void describe(Fields& f, SecurityContext& context) {
  std::optional<int64_t> user;
  f("runAsUser", user);
  context.runs_as_user_zero = user == 0;
  f("allowPrivilegeEscalation", context.allow_privilege_escalation);
  f("runAsNonRoot", context.run_as_non_root);
  f("privileged", context.privileged);
  f("procMount", context.proc_mount);
  f.in("windowsOptions", 0, [&](Fields& windows) { windows("hostProcess", context.host_process); });
  f.in("seccompProfile", 0, [&](Fields& profile) { profile("type", context.seccomp_type); });
  f.in("appArmorProfile", 0, [&](Fields& profile) { profile("type", context.app_armor_type); });
  f.in("seLinuxOptions", 0, [&](Fields& options) {
    options("type", context.selinux_type);
    options("user", context.selinux_user);
    options("role", context.selinux_role);
  });
  f.in("capabilities", 0, [&](Fields& capabilities) {
    capabilities("add", context.added_capabilities);
    capabilities("drop", context.dropped_capabilities);
  });
  f.each("sysctls", 0, [&](Fields& sysctl) { sysctl("name", context.sysctls.emplace_back()); });
}

static void describe(Fields& f, ContainerSecurity& container) {
  f("name", container.name);
  f("securityContext", container.context);
  for (const std::string_view probe : {"livenessProbe", "readinessProbe", "startupProbe"})
    read_handler(f, probe, container.probe_hosts);
  f.in("lifecycle", 0, [&](Fields& lifecycle) {
    for (const std::string_view hook : {"postStart", "preStop"})
      read_handler(lifecycle, hook, container.probe_hosts);
  });
}

static void describe(Fields& f, VolumeType& volume) {
  f("name", volume.name);
  volume.type = Symbol("emptyDir");
  for (const Value member : f.self().tree) {
    if (member.is_map())
      f.in(member.key(), 0, [&](Fields& /*unused*/) { volume.type = Symbol(member.key()); });
  }
}

void describe(Fields& f, PodSecurity& security) {
  f.in("metadata", 0, [&](Fields& meta) {
    meta.visit("annotations", 0, Fields::Shape::Map, [&](const Field& entry) {
      const std::string_view key = entry.key.value_or("");
      if (key.starts_with(kAppArmorAnnotationPrefix))
        read(entry, security.app_armor_annotations[Symbol(key)]);
      if (key == kPodSeccompAnnotation || key.starts_with(kSeccompAnnotationPrefix))
        read(entry, security.seccomp_annotations[Symbol(key)]);
    });
  });
  f.in("spec", 0, [&](Fields& spec) {
    spec("securityContext", security.context);
    spec("initContainers", security.containers);
    spec("containers", security.containers);
    spec("volumes", security.volumes);
    spec("hostPID", security.host_pid);
    spec("hostIPC", security.host_ipc);
    bool host_users = true;
    spec("hostUsers", host_users);
    security.has_own_users = !host_users;
    Symbol system;
    spec.in("os", 0, [&](Fields& os) { os("name", system); });
    security.windows = system == "windows";
  });
}

}  // namespace berth::api
