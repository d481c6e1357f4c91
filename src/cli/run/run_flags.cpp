#include "cli/run/run_flags.h"

#include <fmt/core.h>

#include <array>

#include "cli/common_flags.h"

namespace berth::cli {
namespace {

constexpr std::array kIgnoredSwitches{"--contention-profiling",   "--disable-http2-serving",
                                      "--log-json-split-stream",  "--log-text-split-stream",
                                      "--permit-address-sharing", "--profiling"};

constexpr std::array kIgnoredWithValue{"--address",
                                       "--allow-metric-labels",
                                       "--allow-metric-labels-manifest",
                                       "--cert-dir",
                                       "--disabled-metrics",
                                       "--http2-max-streams-per-connection",
                                       "--kube-api-content-type",
                                       "--log-flush-frequency",
                                       "--log-json-info-buffer-size",
                                       "--log-text-info-buffer-size",
                                       "--min-compatibility-version",
                                       "--requestheader-uid-headers",
                                       "--show-hidden-metrics-for-version",
                                       "--tls-curve-preferences",
                                       "--tls-sni-cert-key",
                                       "--vmodule"};

std::vector<Flag> scheduling_flags(RunFlags& f) {
  return {
      {"--kubeconfig", &f.kubeconfig, "How to reach the API server, unless --config is given", "FILE"},
      {"--context", &f.context, "The kubeconfig's context to use", "NAME"},
      {"--master", &f.master, "The API server's address, in place of the kubeconfig's", "URL"},
      {"--kube-api-qps", &f.qps, "Writes a second, unless --config is given; by default there is no limit",
       "RATE"},
      {"--kube-api-burst", &f.burst, "Writes that may go at once under that limit", "COUNT"},
      {"--pod-max-in-unschedulable-pods-duration", &f.max_in_unschedulable,
       "When to retry a pod that nothing woke (default 5m)", "DURATION"},
      {"--gang-hold-time", &f.gang_hold_time, "How long a blocked gang holds room (default 10m)", "DURATION"},
      {"--emulated-version", &f.emulated_versions, "As --kubernetes-version, in kube-scheduler's form",
       "kube=X.Y"},
      {"--logging-format", &f.logging_format, "The format of the log", "FORMAT", {"text", "json"}},
      {"-v,--v", &f.verbosity, "How much to log: 1 adds preemptions, and 2 every decision", "LEVEL"},
      {"--decision-log", &f.decision_log, "Append each decision and its reasons, as JSON lines", "FILE"},
      {"--write-config-to", &f.write_config_to, "Write the configuration in effect, and exit", "FILE"},
      {"--version", &f.version,
       "Print berth's version, and exit; --version=raw prints it in kube-scheduler's form"},
  };
}

std::vector<Flag> policy_flags(RunFlags& f) {
  return {
      {"--policy-configmap", &f.policy_configmap, "A ConfigMap with a legacy Policy under policy.cfg",
       "NAME"},
      {"--policy-configmap-namespace", &f.policy_namespace, "Its namespace (default kube-system)", "NAME"},
  };
}

std::vector<Flag> election_flags(RunFlags& f) {
  return {
      {"--leader-elect", &f.leader_elect,
       "Schedule only while holding the Lease, as is the default; --leader-elect=false does without one"},
      {"--leader-elect-lease-duration", &f.lease_duration,
       "How long a standby waits for a silent leader (default 15s)", "DURATION"},
      {"--leader-elect-renew-deadline", &f.renew_deadline,
       "How long a leader binds without a renewal (default 10s)", "DURATION"},
      {"--leader-elect-retry-period", &f.retry_period, "The time between renewals (default 2s)", "DURATION"},
      {"--leader-elect-resource-name", &f.lease_name, "The Lease's name (default kube-scheduler)", "NAME"},
      {"--leader-elect-resource-namespace", &f.lease_namespace, "The Lease's namespace (default kube-system)",
       "NAME"},
      {"--leader-elect-resource-lock", &f.lease_kind},
  };
}

std::vector<Flag> serving_flags(RunFlags& f) {
  return {
      {"--bind-address", &f.bind_address, "Where to serve health and metrics (default 0.0.0.0)", "IP"},
      {"--secure-port", &f.secure_port, "Their HTTPS port (default 10259); 0 serves nothing", "PORT"},
      {"--port", &f.plain_port},
      {"--permit-port-sharing", &f.share_port, "Let other processes listen on the same port"},
      {"--tls-cert-file", &f.tls_cert_file, "The certificate to serve; by default a self-signed one", "FILE"},
      {"--tls-private-key-file", &f.tls_key_file, "The key of that certificate", "FILE"},
      {"--tls-min-version", &f.tls_min_version, "VersionTLS12 or VersionTLS13", "VERSION"},
      {"--tls-cipher-suites", &f.tls_cipher_suites, "The cipher suites of TLS 1.2", "NAMES"},
      {"--authentication-kubeconfig", &f.authentication_kubeconfig, "Where to review callers' tokens",
       "FILE"},
      {"--authentication-skip-lookup", &f.skip_lookup, "Do not look up the cluster's client authorities"},
      {"--authentication-tolerate-lookup-failure", &f.tolerate_lookup_failure,
       "Start even if that lookup fails (default true)"},
      {"--authentication-token-webhook-cache-ttl", &f.token_ttl,
       "How long a token's review counts (default 10s)", "DURATION"},
      {"--client-ca-file", &f.client_ca_file, "The authority for callers' certificates", "FILE"},
      {"--requestheader-client-ca-file", &f.proxy_ca_file, "The authority for a front proxy's certificate",
       "FILE"},
      {"--requestheader-allowed-names", &f.proxy_names, "The names that such a proxy may have", "NAMES"},
      {"--requestheader-username-headers", &f.proxy_username_headers,
       "The headers in which it names the caller", "HEADERS"},
      {"--requestheader-group-headers", &f.proxy_group_headers,
       "The headers in which it names the caller's groups", "HEADERS"},
      {"--requestheader-extra-headers-prefix", &f.proxy_extra_prefixes,
       "How its headers with the caller's extra fields start", "PREFIXES"},
      {"--authorization-kubeconfig", &f.authorization_kubeconfig, "Where to review callers' rights", "FILE"},
      {"--authorization-always-allow-paths", &f.always_allow_paths,
       "Paths open to all (default /healthz,/readyz,/livez)", "PATHS"},
      {"--authorization-webhook-cache-authorized-ttl", &f.authorized_ttl,
       "How long a permission counts (default 10s)", "DURATION"},
      {"--authorization-webhook-cache-unauthorized-ttl", &f.unauthorized_ttl,
       "How long a refusal counts (default 10s)", "DURATION"},
  };
}

}  // namespace

std::vector<Flag> RunFlags::describe() {
  std::vector<Flag> flags = scheduling_flags(*this);
  add_flags(flags, profile.describe());
  add_flags(flags, policy_flags(*this), kProfileHeading);
  add_flags(flags, election_flags(*this), "Leader election");
  add_flags(flags, serving_flags(*this), "Serving health and metrics");
  for (const char* name : kIgnoredSwitches) flags.push_back({name, &ignored_.emplace_back(Ignored{name}).on});
  for (const char* name : kIgnoredWithValue)
    flags.push_back({name, &ignored_.emplace_back(Ignored{name}).text});
  return flags;
}

std::vector<std::string> RunFlags::ignored() const {
  std::vector<std::string> names;
  for (const Ignored& flag : ignored_) {
    if (flag.text || flag.on) names.push_back(flag.name);
  }
  return names;
}

Result<> read_duration_flag(std::string_view name, const RunFlags::Text& text, Duration& duration) {
  if (!text) return {};
  const std::optional<Duration> parsed = parse_duration(*text);
  if (!parsed || *parsed < Duration::zero()) {
    return fail(fmt::format("{}: \"{}\" is not a duration such as 15s or 2m", name, *text));
  }
  duration = *parsed;
  return {};
}

}  // namespace berth::cli
