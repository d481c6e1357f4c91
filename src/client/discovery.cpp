#include "client/discovery.h"

#include <fmt/core.h>

#include "client/server_json.h"

namespace berth::client {
namespace {

std::string version_path(std::string_view api_version) {
  const std::string_view group = group_of(api_version);
  if (group.empty()) return "/api/" + url_escape(api_version);
  return fmt::format("/apis/{}/{}", url_escape(group), url_escape(api_version.substr(group.size() + 1)));
}

}  // namespace

std::string collection_path(std::string_view api_version, std::string_view plural, std::string_view ns) {
  return fmt::format("{}{}/{}", version_path(api_version), ns.empty() ? "" : "/namespaces/" + url_escape(ns),
                     url_escape(plural));
}

std::optional<ServedResource> discover(BlockingClient& client, std::string_view api_version,
                                       std::string_view kind) {
  const Reply reply = client.call({.path = version_path(api_version)});
  for (const Value each : parse_server_json(reply.body).value_or(Value())["resources"]) {
    const std::string_view name = each["name"].text();
    if (each["kind"].text() == kind && name.find('/') == std::string_view::npos)
      return ServedResource{std::string(name), each["namespaced"].is_true(),
                            !each["storageVersionHash"].is_null()};
  }
  return std::nullopt;
}

}  // namespace berth::client
