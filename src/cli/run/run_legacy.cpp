#include "cli/run/run_legacy.h"

#include <fmt/core.h>

#include "base/log.h"
#include "client/blocking_client.h"

namespace berth::cli {

Result<> translate_legacy_flags(RunFlags& flags) {
  if (is_retired_lock(flags.lease_kind)) {
    log_warning(
        "Taking this lock to mean a Lease, which does not keep out a scheduler that holds the older lock",
        {{"lock", flags.lease_kind}});
  } else if (!flags.lease_kind.empty() && flags.lease_kind != "leases") {
    return fail("--leader-elect-resource-lock must be leases");
  }
  if (flags.plain_port < 0 && flags.secure_port == RunFlags().secure_port) flags.secure_port = 0;
  if (flags.plain_port > 0)
    log_warning("Ignoring a flag: berth serves only HTTPS, on --secure-port", {{"flag", "--port"}});
  return {};
}

Result<PolicyText> fetch_policy(const RunFlags& flags, const Endpoint& server) {
  const std::string name = fmt::format("ConfigMap {}/{}", flags.policy_namespace, flags.policy_configmap);
  const Reply reply = BlockingClient(server).call(
      {.path = fmt::format("/api/v1/namespaces/{}/configmaps/{}", url_escape(flags.policy_namespace),
                           url_escape(flags.policy_configmap))});
  if (!reply.ok()) return fail("cannot be read: " + reply.message(), {name});
  // The whole object goes on, to be read as it would be from a file.
  return PolicyText{name, reply.body};
}

}  // namespace berth::cli
