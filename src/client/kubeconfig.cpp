#include "client/kubeconfig.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/text.h"
#include "client/kubeconfig_entry.h"
#include "input/documents.h"

namespace berth::client {
namespace {

struct File {
  std::string path;
  Document document;
};

// Files that were not asked for by name may be missing.
std::vector<std::string> paths_to_read(const KubeconfigChoice& choice, const Environment& environment) {
  if (!choice.file.empty()) return {choice.file};
  std::string listed = environment("KUBECONFIG");
  if (listed.empty() && !environment("HOME").empty()) listed = environment("HOME") + "/.kube/config";
  std::vector<std::string> paths;
  for (const std::string_view path : split(listed, ':')) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored)) paths.emplace_back(path);
  }
  return paths;
}

Result<std::vector<File>> read_files(const std::vector<std::string>& paths) {
  std::vector<File> files;
  for (const std::string& path : paths) {
    auto documents = read_documents(path);
    if (!documents) return fail(documents.error());
    if (!documents->empty() && !documents->front().root().is_map())
      return fail("this is not a kubeconfig", {path, 1});
    files.push_back({path, documents->empty() ? Document() : std::move(documents->front())});
  }
  return files;
}

// The first file that has the name wins. kind is "cluster", "user" or "context".
Result<KubeconfigEntry> find_entry(const std::vector<File>& files, std::string_view kind,
                                   std::string_view name, Source wanted_at) {
  std::vector<std::string_view> names;
  for (const File& file : files) {
    for (const Value each : file.document.root()[fmt::format("{}s", kind)]) {
      if (each["name"].text() == name) return KubeconfigEntry{each[kind], file.path};
      names.push_back(each["name"].text());
    }
  }
  return fail(fmt::format("the kubeconfig has no {} \"{}\"{}", kind, name, did_you_mean(name, names)),
              std::move(wanted_at));
}

Result<KubeconfigEntry> find_context(const std::vector<File>& files, const KubeconfigChoice& choice) {
  if (!choice.context.empty()) return find_entry(files, "context", choice.context, {files.front().path});
  for (const File& file : files) {
    const Value name = file.document.root()["current-context"];
    if (!name.text().empty()) return find_entry(files, "context", name.text(), {file.path, name.line()});
  }
  if (!choice.server.empty()) return KubeconfigEntry{};
  return fail("the kubeconfig has no current-context", {files.front().path});
}

Result<ClusterAccess> resolve(const std::vector<File>& files, const KubeconfigChoice& choice,
                              const Environment& environment) {
  const auto context = find_context(files, choice);
  if (!context) return fail(context.error());
  const auto referred = [&](std::string_view kind) -> Result<KubeconfigEntry> {
    const Value name = context->fields[kind];
    if (name.text().empty()) return KubeconfigEntry{{}, context->file};
    return find_entry(files, kind, name.text(), {context->file, name.line()});
  };
  const auto cluster = referred("cluster");
  if (!cluster) return fail(cluster.error());
  const auto user = referred("user");
  if (!user) return fail(user.error());
  auto endpoint = read_cluster_entry(*cluster, choice.server, environment).and_then([&](Endpoint bare) {
    return read_user_entry(*user, *cluster, std::move(bare), choice.interactive);
  });
  if (!endpoint) return fail(endpoint.error());
  const std::string space = context->text("namespace");
  return ClusterAccess{std::move(*endpoint), space.empty() ? "default" : space};
}

}  // namespace

Result<ClusterAccess> load_kubeconfig(const KubeconfigChoice& choice, const Environment& environment) {
  const auto files = read_files(paths_to_read(choice, environment));
  if (!files) return fail(files.error());
  if (!files->empty()) return resolve(*files, choice, environment);
  if (choice.context.empty() && is_in_cluster(environment)) return load_in_cluster(environment);
  return fail(
      "there is no kubeconfig: none was named, and neither KUBECONFIG nor ~/.kube/config leads to one");
}

bool finds_kubeconfig(const KubeconfigChoice& choice, const Environment& environment) {
  return !choice.context.empty() || !paths_to_read(choice, environment).empty() || is_in_cluster(environment);
}

bool is_in_cluster(const Environment& environment) {
  return !environment("KUBERNETES_SERVICE_HOST").empty() && !environment("KUBERNETES_SERVICE_PORT").empty();
}

Result<ClusterAccess> load_in_cluster(const Environment& environment, const std::string& folder) {
  std::string host = environment("KUBERNETES_SERVICE_HOST");
  if (host.find(':') != std::string::npos) host = "[" + host + "]";
  auto endpoint = anonymous_endpoint(host + ":" + environment("KUBERNETES_SERVICE_PORT"), environment);
  if (!endpoint)
    return fail("KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT: " + endpoint.error().cause);
  auto credentials = Credentials::open({.token_file = folder + "/token"});
  if (!credentials) return fail(credentials.error());
  auto authority = read_small_file(folder + "/ca.crt");
  if (!authority) return fail(authority.error());
  endpoint->credentials = std::move(*credentials);
  endpoint->authority = std::move(*authority);
  std::string space = environment("POD_NAMESPACE");
  if (space.empty()) space = trim(read_small_file(folder + "/namespace").value_or(""));
  return ClusterAccess{std::move(*endpoint), space.empty() ? "default" : space};
}

Result<Endpoint> anonymous_endpoint(std::string_view server, const Environment& environment) {
  return parse_url(server).map([&](const Url& url) {
    return Endpoint{.server = url.text(), .proxy = proxy_from_environment(url, environment)};
  });
}

}  // namespace berth::client
