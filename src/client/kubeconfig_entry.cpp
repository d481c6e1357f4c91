#include "client/kubeconfig_entry.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/base64.h"
#include "base/json_writer.h"
#include "client/kubeconfig.h"
#include "client/pem.h"

namespace berth::client {
namespace {

// The content of KEY-data, which rules out the file that KEY would name.
Result<std::string> inline_data(const KubeconfigEntry& entry, const std::string& key) {
  const std::string data_key = key + "-data";
  auto bytes = decode_base64(entry.text(data_key));
  if (!bytes) return entry.reject(data_key, data_key + " is not base64");
  if (!bytes->empty() && !entry.text(key).empty()) {
    return entry.reject(key, fmt::format("{} and {} are both given; keep one", key, data_key));
  }
  return std::move(*bytes);
}

std::string cluster_info(const KubeconfigEntry& cluster, const Endpoint& endpoint) {
  JsonWriter json;
  json.open_map().field("server", endpoint.server);
  for (const char* key : {"tls-server-name", "insecure-skip-tls-verify", "disable-compression"}) {
    if (!cluster.fields[key].is_null()) json.field(key, cluster.fields[key]);
  }
  if (!endpoint.proxy.empty()) json.field("proxy-url", endpoint.proxy);
  if (!endpoint.authority.empty())
    json.field("certificate-authority-data", encode_base64(endpoint.authority));
  for (const Value each : cluster.fields["extensions"]) {
    if (each["name"].text() == "client.authentication.k8s.io/exec") json.field("config", each["extension"]);
  }
  return json.close_map().take();
}

Result<ExecPlugin> read_plugin(const KubeconfigEntry& exec, bool interactive) {
  ExecPlugin plugin{.api_version = exec.text("apiVersion"), .command = exec.text("command")};
  if (plugin.api_version != "client.authentication.k8s.io/v1" &&
      plugin.api_version != "client.authentication.k8s.io/v1beta1") {
    return exec.reject("apiVersion", "exec.apiVersion must be client.authentication.k8s.io/v1 or v1beta1");
  }
  if (plugin.command.empty()) return exec.reject("command", "exec has no command");
  if (plugin.command.find('/') != std::string::npos) plugin.command = exec.path("command");
  for (const Value argument : exec.fields["args"]) plugin.arguments.emplace_back(argument.text());
  for (const Value each : exec.fields["env"]) {
    plugin.environment.push_back(fmt::format("{}={}", each["name"].text(), each["value"].text()));
  }
  plugin.install_hint = exec.text("installHint");
  const std::string mode = exec.text("interactiveMode");
  plugin.interactive = interactive && mode != "Never" && isatty(STDIN_FILENO) == 1;
  if (mode == "Always" && !plugin.interactive) {
    return exec.reject("interactiveMode", "the credential plugin needs a terminal, and there is none");
  }
  return plugin;
}

Result<Login> read_login(const KubeconfigEntry& user) {
  auto certificate = inline_data(user, "client-certificate");
  if (!certificate) return fail(certificate.error());
  auto key = inline_data(user, "client-key");
  if (!key) return fail(key.error());
  Login login{.fixed = {.certificate = std::move(*certificate), .key = std::move(*key)},
              .token_file = user.path("tokenFile"),
              .certificate_file = user.path("client-certificate"),
              .key_file = user.path("client-key")};
  if (!user.text("token").empty()) {
    login.fixed.authorization = "Bearer " + user.text("token");
  } else if (!user.text("username").empty()) {
    login.fixed.authorization = "Basic " + encode_base64(user.text("username") + ":" + user.text("password"));
  }
  if (!user.fields["auth-provider"].is_null()) {
    return user.reject("auth-provider", "auth-provider is not supported; use an exec plugin");
  }
  return login;
}

std::vector<std::string> impersonation(const KubeconfigEntry& user) {
  std::vector<std::string> headers;
  const auto add = [&headers](std::string_view name, Value value) {
    if (!value.text().empty()) headers.push_back(fmt::format("Impersonate-{}: {}", name, value.text()));
  };
  add("User", user.fields["as"]);
  add("Uid", user.fields["as-uid"]);
  for (const Value group : user.fields["as-groups"]) add("Group", group);
  for (const Value extra : user.fields["as-user-extra"]) {
    for (const Value value : extra) add("Extra-" + url_escape(extra.key()), value);
  }
  return headers;
}

}  // namespace

std::string KubeconfigEntry::path(std::string_view key) const {
  if (text(key).empty()) return {};
  std::error_code ignored;
  return std::filesystem::absolute(file, ignored).parent_path() / text(key);
}

tl::unexpected<Error> KubeconfigEntry::reject(std::string_view key, std::string cause) const {
  return fail(std::move(cause), {file, (fields[key].is_null() ? fields : fields[key]).line()});
}

Result<Endpoint> read_cluster_entry(const KubeconfigEntry& cluster, std::string_view server,
                                    const Environment& environment) {
  auto endpoint = anonymous_endpoint(server.empty() ? cluster.fields["server"].text() : server, environment);
  if (!endpoint) return cluster.reject("server", "server: " + endpoint.error().cause);
  auto authority = inline_data(cluster, "certificate-authority");
  const std::string authority_file = cluster.path("certificate-authority");
  if (authority && !authority_file.empty()) authority = read_small_file(authority_file);
  if (!authority) return fail(authority.error());
  if ((!authority->empty() || !authority_file.empty()) && !has_certificate(*authority)) {
    return cluster.reject("certificate-authority", "the certificate authority holds no PEM certificate");
  }
  endpoint->authority = std::move(*authority);
  endpoint->insecure = cluster.fields["insecure-skip-tls-verify"].is_true();
  if (endpoint->insecure && !endpoint->authority.empty()) {
    return cluster.reject("insecure-skip-tls-verify",
                          "insecure-skip-tls-verify rules out a certificate authority");
  }
  // The name belongs to the entry's own server.
  if (server.empty()) endpoint->tls_server_name = cluster.text("tls-server-name");
  endpoint->compress = !cluster.fields["disable-compression"].is_true();
  if (const std::string proxy = cluster.text("proxy-url"); !proxy.empty()) {
    if (!proxy.starts_with("http://") && !proxy.starts_with("https://") && !proxy.starts_with("socks5://")) {
      return cluster.reject("proxy-url", "proxy-url must start with http://, https:// or socks5://");
    }
    endpoint->proxy = proxy;
  }
  return endpoint;
}

Result<Endpoint> read_user_entry(const KubeconfigEntry& user, const KubeconfigEntry& cluster,
                                 Endpoint endpoint, bool interactive) {
  auto login = read_login(user);
  if (!login) return fail(login.error());
  const bool has_secret =
      login->fixed != Credential{} || !login->token_file.empty() || !login->certificate_file.empty();
  if (const KubeconfigEntry exec{user.fields["exec"], user.file}; !exec.fields.is_null() && !has_secret) {
    auto plugin = read_plugin(exec, interactive);
    if (!plugin) return fail(plugin.error());
    if (exec.fields["provideClusterInfo"].is_true()) plugin->cluster = cluster_info(cluster, endpoint);
    login->plugin = std::move(*plugin);
  }
  auto credentials = Credentials::open(std::move(*login));
  if (!credentials) return user.reject("", credentials.error().text());
  endpoint.credentials = std::move(*credentials);
  endpoint.headers = impersonation(user);
  if (!std::ranges::all_of(endpoint.headers, fits_header)) {
    return user.reject("as", "a name to impersonate holds a control character");
  }
  return endpoint;
}

}  // namespace berth::client
