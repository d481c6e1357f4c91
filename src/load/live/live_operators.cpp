#include "load/live/live_operators.h"

#include <set>

#include "base/format.h"
#include "client/blocking_client.h"
#include "client/server_json.h"

namespace berth::load {
namespace {

// Null unless the server gives it. The tree is valid until the next call.
Value get_json(BlockingClient& client, std::string path) {
  const Reply reply = client.call({.path = std::move(path)});
  return reply.ok() ? parse_server_json(reply.body).value_or(Value()) : Value();
}

// As "group/version". The server lists a group's preferred version first.
std::vector<std::string> served_versions(BlockingClient& client, const OperatorKinds& kinds) {
  std::vector<std::string> versions;
  for (const Value group : get_json(client, "/apis")["groups"]) {
    if (!kinds.has_group(group["name"].text())) continue;
    for (const Value each : group["versions"])
      versions.push_back(fmt::format("{}/{}", group["name"].text(), url_escape(each["version"].text())));
  }
  return versions;
}

void list_kind(BlockingClient& client, const std::string& api_version, const std::string& kind,
               const std::string& plural, CustomResources& resources) {
  std::string next;
  do {
    const Value page = get_json(client, fmt::format("/apis/{}/{}?limit=500&continue={}", api_version,
                                                    url_escape(plural), url_escape(next)));
    for (const Value item : page["items"]) resources.note(api_version, kind, item);
    next = page["metadata"]["continue"].text();
  } while (!next.empty());
}

}  // namespace

void read_custom_resources(const Endpoint& endpoint, OperatedKinds wanted, CustomResources& resources) {
  BlockingClient client(endpoint);
  std::set<const Value::Slot*> listed;
  for (const std::string& api_version : served_versions(client, resources.kinds)) {
    std::vector<std::pair<std::string, std::string>> served;
    for (const Value each : get_json(client, "/apis/" + api_version)["resources"]) {
      const Value row = resources.kinds.find(api_version, each["kind"].text());
      const bool is_subresource = each["name"].text().find('/') != std::string_view::npos;
      const bool is_wanted = !row[wanted == OperatedKinds::MakingPods ? "podSets" : "related"].is_null();
      if (is_wanted && !is_subresource && listed.insert(row.slot()).second)
        served.emplace_back(each["kind"].text(), each["name"].text());
    }
    for (const auto& [kind, plural] : served) list_kind(client, api_version, kind, plural, resources);
  }
}

}  // namespace berth::load
