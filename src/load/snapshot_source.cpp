#include "load/snapshot_source.h"

#include "base/format.h"
#include "client/blocking_client.h"
#include "client/server_json.h"
#include "client/server_release.h"
#include "client/wire.h"
#include "load/live/live_cluster.h"

namespace berth::load {
namespace {

enum class Listed : uint8_t { Whole, Forbidden };

Result<Listed> visit_pages(BlockingClient& client, const Endpoint& endpoint, Kind kind, const Symbol& ns,
                           TreeVisitor visit, size_t variant = 0) {
  const auto cannot_list = [&](std::string_view why) {
    return fail(fmt::format("cannot list {} at {}: {}", info(kind).plural, endpoint.server, why));
  };
  std::string next;
  do {
    Request request = list_request(kind, {}, next, true, ns.view(), variant);
    request.accept = kJsonType;
    const Reply reply = client.call(request);
    if (next.empty() && reply.status == kStatusForbidden) return Listed::Forbidden;
    if (next.empty() && reply.status == kStatusNotFound)
      return info(kind).has_variant(variant + 1) ? visit_pages(client, endpoint, kind, ns, visit, variant + 1)
                                                 : Listed::Whole;
    const Value page = parse_server_json(reply.body).value_or(Value());
    const std::string before = std::exchange(next, std::string(page["metadata"]["continue"].text()));
    // If the list has expired, the server offers to go on from the same place in its present state.
    if (reply.status == kStatusGone && !next.empty() && next != before) continue;
    if (!reply.ok()) return cannot_list(reply.message());
    if (page["metadata"]["resourceVersion"].text().empty()) return cannot_list("the reply is not a list");
    for (const Value item : page["items"]) {
      if (const Result<> visited = visit(kind, item); !visited) return fail(visited.error());
    }
  } while (!next.empty());
  return Listed::Whole;
}

// A namespace's own object counts as the kind Namespace in it.
Result<Listed> visit_in_namespace(BlockingClient& client, const Endpoint& endpoint, Kind kind,
                                  const Symbol& ns, TreeVisitor visit) {
  if (info(kind).scope == KindInfo::Scope::Namespace) return visit_pages(client, endpoint, kind, ns, visit);
  if (kind != Kind::Namespace) return Listed::Forbidden;
  const Reply reply = client.call({.path = object_path(kind, {{}, ns})});
  if (!reply.ok()) return Listed::Forbidden;
  return visit(kind, parse_server_json(reply.body).value_or(Value())).map([] { return Listed::Whole; });
}

}  // namespace

Result<SnapshotMarker> visit_live_cluster(const Endpoint& endpoint, const Symbol& ns, TreeVisitor visit) {
  BlockingClient client(endpoint);
  SnapshotMarker marker{.time = present_time(), .has_namespace_annotations = true, .ns = ns};
  marker.parameters.emplace();
  for (const KindInfo& each : all_kinds()) {
    const Result<Listed> listed = visit_pages(client, endpoint, each.kind, {}, visit);
    if (!listed) return fail(listed.error());
    (*listed == Listed::Whole ? marker.read : marker.forbidden).push_back(each.kind);
  }
  for (const Kind kind : marker.forbidden) {
    const Result<Listed> listed = visit_in_namespace(client, endpoint, kind, ns, visit);
    if (!listed) return fail(listed.error());
    if (*listed == Listed::Whole) marker.read_in_namespace.push_back(kind);
  }
  const Reply version = client.call(version_request());
  marker.server_version = parse_server_json(version.body).value_or(Value())["gitVersion"].text();
  if (const auto followed = release_in(version); followed && followed != marker.release())
    marker.kubernetes_version = followed->text();
  return marker;
}

}  // namespace berth::load
