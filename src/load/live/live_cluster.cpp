#include "load/live/live_cluster.h"

#include "base/format.h"
#include "client/blocking_client.h"
#include "client/wire.h"
#include "input/documents.h"
#include "load/partly_read.h"
#include "load/unjudged.h"

namespace berth::load {
namespace {

// Null if it cannot be had.
DocumentPtr fetch_document(const Endpoint& endpoint, Kind kind, const ObjectKey& key) {
  const Reply reply = BlockingClient(endpoint).call({.path = object_path(kind, key)});
  if (!reply.ok()) return nullptr;
  const Result<std::vector<Document>> parsed = parse_documents(reply.body, endpoint.server);
  return parsed && !parsed->empty() ? copy_document(parsed->front().root()) : nullptr;
}

Result<std::vector<Kind>> read_kinds(const Endpoint& endpoint, std::span<const Kind> kinds, const Symbol& ns,
                                     LoadedInput& loaded) {
  const Result<ClusterContents> contents = read_cluster(endpoint, kinds, ns.view());
  if (!contents) return fail(contents.error());
  if (!contents->undecodable.empty()) return fail(contents->undecodable.front());
  for (const ObjectPtr& object : contents->objects) loaded.snapshot.add(object);
  add_new(loaded.not_judged, unread_parts(contents->partly_read));
  return contents->forbidden;
}

// Whether the namespace's own object could be read.
bool read_namespace(const Endpoint& endpoint, const Symbol& ns, ClusterSnapshot& snapshot) {
  const DocumentPtr document = fetch_document(endpoint, Kind::Namespace, {{}, ns});
  if (!document) return false;
  const Decoded decoded = decode_object(Kind::Namespace, document->root());
  if (!decoded.problem) snapshot.add(decoded.object);
  return !decoded.problem;
}

// Of the kinds that are forbidden across the cluster, those that all the namespaces of -f allow.
Result<std::vector<Kind>> read_own_namespaces(const Endpoint& endpoint, const std::vector<Kind>& forbidden,
                                              LoadedInput& loaded) {
  const std::set<Symbol> namespaces = namespaces_of(loaded.applied);
  if (namespaces.empty()) return {};
  std::vector<Kind> namespaced;
  std::ranges::copy_if(forbidden, std::back_inserter(namespaced),
                       [](Kind kind) { return info(kind).scope == KindInfo::Scope::Namespace; });
  std::vector<Kind> allowed = namespaced;
  allowed.push_back(Kind::Namespace);
  for (const Symbol& ns : namespaces) {
    const Result<std::vector<Kind>> denied = read_kinds(endpoint, namespaced, ns, loaded);
    if (!denied) return denied;
    for (const Kind kind : *denied) std::erase(allowed, kind);
    if (std::ranges::count(forbidden, Kind::Namespace) > 0 && !read_namespace(endpoint, ns, loaded.snapshot))
      std::erase(allowed, Kind::Namespace);
  }
  return allowed;
}

}  // namespace

Result<> read_live_cluster(const Endpoint& endpoint, const Needs& needs, LoadedInput& loaded) {
  loaded.document_of = [endpoint](Kind kind, const ObjectKey& key) {
    return fetch_document(endpoint, kind, key);
  };
  loaded.snapshot.note_time(present_time());
  std::vector<Kind> kinds;
  for (const KindInfo& each : all_kinds()) {
    kinds.push_back(each.kind);
    loaded.snapshot.mark_listed(each.kind);
  }
  const Result<std::vector<Kind>> forbidden = read_kinds(endpoint, kinds, {}, loaded);
  if (!forbidden) return fail(forbidden.error());
  if (std::ranges::count(*forbidden, Kind::Namespace) == 0) loaded.snapshot.mark_namespaces_complete();
  const Result<std::vector<Kind>> own = read_own_namespaces(endpoint, *forbidden, loaded);
  if (!own) return fail(own.error());
  for (const Kind kind : *forbidden) {
    const Permitted permitted =
        std::ranges::count(*own, kind) > 0 ? Permitted::InOwnNamespaces : Permitted::Nowhere;
    if (Result<> noted = note_forbidden(kind, permitted, needs, loaded); !noted) return noted;
  }
  return {};
}

std::set<Symbol> namespaces_of(const Applied& applied) {
  std::set<Symbol> namespaces;
  for (const Manifest& manifest : applied.manifests()) {
    if (manifest.object->kind != Kind::Other || applied.is_operated(*manifest.object))
      namespaces.insert(manifest.object->meta.ns);
  }
  namespaces.erase(Symbol());
  return namespaces;
}

Result<> note_forbidden(Kind kind, Permitted permitted, const Needs& needs, LoadedInput& loaded) {
  const bool is_own_read = permitted == Permitted::InOwnNamespaces;
  const std::string cause =
      fmt::format("you may not list {}{}", info(kind).plural, is_own_read ? " in all namespaces" : "");
  if (needs.whole_cluster && (kind == Kind::Node || kind == Kind::Pod)) return fail(cause);
  loaded.snapshot.mark_forbidden(kind, is_own_read);
  if (is_pod_group(kind)) return {};  // it is told of where a pod names one
  if (info(kind).reader == KindInfo::Reader::Warnings) {
    if (!is_own_read && !needs.whole_cluster)
      loaded.warn({cause + ", so nothing is said of the cluster's own"});
  } else if (!is_own_read || kind == Kind::Pod || needs.whole_cluster) {
    loaded.not_judged.push_back({std::string(info(kind).name), cause});
  }
  return {};
}

Time present_time() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

}  // namespace berth::load
