#include "load/live/live_documents.h"

#include "api/schema/schema.h"
#include "base/format.h"
#include "client/discovery.h"
#include "client/server_json.h"

namespace berth::load {
namespace {

struct Collection {
  std::string api_version;
  std::string plural;
  Symbol ns;
};

class DocumentFetcher {
 public:
  DocumentFetcher(const Endpoint& endpoint, StoredDocuments& documents, ClusterSnapshot& snapshot)
      : client_(endpoint), documents_(documents), snapshot_(snapshot) {}

  Result<> fetch(const ObjectPtr& object) {
    if (object->kind == Kind::Other) return fetch_other(as<OtherObject>(object));
    const ObjectKey key = object->meta.key();
    if (object->kind != Kind::Node && !snapshot_.stored(*object)) return {};
    const KindInfo& kind = info(object->kind);
    return find({std::string(kind.api_version), std::string(kind.plural), key.ns}, key.name.view())
        .map([&](StoredDocument stored) { documents_.put(*object, std::move(stored)); });
  }

 private:
  Result<> fetch_other(const std::shared_ptr<const OtherObject>& object) {
    if (object->kind_name == "Secret") return {};
    if (Result<> defined = fetch_definition(*object); !defined) return defined;
    const CustomNames names =
        names_in(documents_.definition_of(*object)).value_or(CustomNames{object->plural});
    return find({object->api_version, names.plural, names.is_namespaced ? object->meta.ns : Symbol()},
                object->name.view())
        .map([&](StoredDocument stored) {
          if (stored.document) snapshot_.add(object);
          documents_.put(*object, std::move(stored));
        });
  }

  Result<> fetch_definition(const OtherObject& object) {
    const std::string_view group = group_of(object.api_version);
    if (group.find('.') == std::string_view::npos ||
        find_built_in(object.api_version, object.kind_name) != nullptr ||
        !asked_.insert(object.api_version + "/" + object.kind_name).second)
      return {};
    const std::optional<ServedResource> served = discover(client_, object.api_version, object.kind_name);
    if (!served) return {};
    return find({"apiextensions.k8s.io/v1", "customresourcedefinitions"},
                fmt::format("{}.{}", served->plural, group))
        .map([&](const StoredDocument& stored) {
          if (stored.document) documents_.define(stored.document->root());
        });
  }

  Result<StoredDocument> find(const Collection& in, std::string_view name) {
    const Reply reply = client_.call(
        {.path = fmt::format("{}?fieldSelector={}", collection_path(in.api_version, in.plural, in.ns.view()),
                             url_escape(fmt::format("metadata.name={}", name)))});
    // It is forbidden, or not served, or no object can have such a name.
    if (reply.status / 100 == 4 && reply.status != kStatusUnauthorized && !reply.is_transient())
      return StoredDocument();
    if (!reply.ok()) return fail(fmt::format("cannot read {} {}: {}", in.plural, name, reply.message()));
    for (const Value item : parse_server_json(reply.body).value_or(Value())["items"]) {
      if (item["metadata"]["name"].text() == name) return StoredDocument{copy_document(item), in.api_version};
    }
    return StoredDocument{.is_absent = true};
  }

  BlockingClient client_;
  StoredDocuments& documents_;
  ClusterSnapshot& snapshot_;
  Set<std::string> asked_;
};

}  // namespace

Result<> fetch_stored_documents(const Endpoint& endpoint, StoredDocuments& documents,
                                ClusterSnapshot& snapshot) {
  documents.lists_other_kinds = false;
  if (documents.wanted().empty()) return {};
  DocumentFetcher fetcher(endpoint, documents, snapshot);
  for (const ObjectPtr& object : documents.wanted()) {
    if (Result<> fetched = fetcher.fetch(object); !fetched) return fetched;
  }
  return {};
}

}  // namespace berth::load
