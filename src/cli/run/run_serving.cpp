#include "cli/run/run_serving.h"

#include "base/log.h"
#include "base/text.h"
#include "client/kubeconfig.h"

namespace berth::cli {
namespace {

std::vector<std::string> items_of(const RunFlags::List& given, std::vector<std::string> otherwise = {}) {
  if (given.empty()) return otherwise;
  std::vector<std::string> items;
  for (const std::string& each : given) {
    for (const std::string_view item : split(each, ',')) items.emplace_back(item);
  }
  return items;
}

Result<std::optional<Endpoint>> reviewer(std::string_view flag, const std::string& kubeconfig) {
  if (!kubeconfig.empty()) {
    return load_kubeconfig({kubeconfig}).map([](const ClusterAccess& access) {
      return std::optional(access.endpoint);
    });
  }
  if (is_in_cluster()) {
    if (const auto access = load_in_cluster()) return access->endpoint;
  }
  log_warning("Callers cannot be reviewed without this flag or in-cluster credentials", {{"flag", flag}});
  return std::nullopt;
}

Result<AuthenticationOptions> authentication_options(const RunFlags& flags) {
  auto server = reviewer("--authentication-kubeconfig", flags.authentication_kubeconfig);
  if (!server) return fail(server.error());
  AuthenticationOptions options{.api_server = std::move(*server),
                                .client_ca_file = flags.client_ca_file,
                                .requestheader_client_ca_file = flags.proxy_ca_file,
                                .skip_lookup = flags.skip_lookup,
                                .tolerate_lookup_failure = flags.tolerate_lookup_failure};
  FrontProxy& proxy = options.front_proxy;
  proxy.allowed_names = items_of(flags.proxy_names);
  proxy.username_headers = items_of(flags.proxy_username_headers, proxy.username_headers);
  proxy.group_headers = items_of(flags.proxy_group_headers, proxy.group_headers);
  proxy.extra_headers_prefix = items_of(flags.proxy_extra_prefixes, proxy.extra_headers_prefix);
  return read_duration_flag("--authentication-token-webhook-cache-ttl", flags.token_ttl, options.token_ttl)
      .map([&] { return options; });
}

Result<AuthorizationOptions> authorization_options(const RunFlags& flags) {
  auto server = reviewer("--authorization-kubeconfig", flags.authorization_kubeconfig);
  if (!server) return fail(server.error());
  AuthorizationOptions options{std::move(*server)};
  options.always_allow_paths = items_of(flags.always_allow_paths, options.always_allow_paths);
  return read_duration_flag("--authorization-webhook-cache-authorized-ttl", flags.authorized_ttl,
                            options.authorized_ttl)
      .and_then([&] {
        return read_duration_flag("--authorization-webhook-cache-unauthorized-ttl", flags.unauthorized_ttl,
                                  options.unauthorized_ttl);
      })
      .map([&] { return options; });
}

}  // namespace

Result<ServingOptions> serving_options(const RunFlags& flags) {
  if (flags.secure_port < 0 || flags.secure_port > UINT16_MAX)
    return fail("--secure-port must be from 0 to 65535");
  auto authentication = authentication_options(flags);
  if (!authentication) return fail(authentication.error());
  auto authorization = authorization_options(flags);
  if (!authorization) return fail(authorization.error());
  const ListenOptions listen{.address = flags.bind_address,
                             .port = static_cast<uint16_t>(flags.secure_port),
                             .share_port = flags.share_port,
                             .tls = {flags.tls_cert_file, flags.tls_key_file, flags.tls_min_version,
                                     items_of(flags.tls_cipher_suites)}};
  return ServingOptions{listen, std::move(*authentication), std::move(*authorization)};
}

}  // namespace berth::cli
