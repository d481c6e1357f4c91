// The whole stored selves of the objects of -f and --previous, which the merge needs and the cluster's typed
// objects are not.
#pragma once

#include <set>

#include "api/other_object.h"
#include "load/room.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::input {
struct InputObject;
}  // namespace berth::input

namespace berth::load {

struct StoredDocument {
  DocumentPtr document;  // null if there is none, or if that is unknown
  std::string api_version;
  bool is_absent = false;  // the API server has said so
};

class StoredDocuments {
 public:
  // Before the cluster is read.
  void want(const ObjectPtr& object);
  const std::vector<ObjectPtr>& wanted() const { return wanted_; }

  // For each object of the cluster's files. One that is not decoded joins the snapshot if the apply has its
  // kind, so that quotas can count it.
  void note(const InputObject& input, ClusterSnapshot& snapshot);
  void put(const Object& object, StoredDocument stored) {
    by_key_[{object.kind, object.meta.key()}] = std::move(stored);
  }
  // A CustomResourceDefinition. A later one replaces an earlier.
  void define(Value definition);

  const StoredDocument& of(const Object& object) const;
  // Null if there is none.
  DocumentPtr definition_of(const OtherObject& object) const;

  // Whether the documents are as the API server has them, and not cut down by berth snapshot.
  bool are_uncut = true;
  // Whether the input shows every object of the kinds that are not decoded, as far as it has any.
  bool lists_other_kinds = true;

 private:
  std::vector<ObjectPtr> wanted_;
  Map<std::pair<Kind, ObjectKey>, StoredDocument> by_key_;
  std::set<std::string, std::less<>> other_kinds_;
  Map<std::pair<std::string, std::string>, DocumentPtr> definitions_;  // by group and kind
};

std::optional<CustomNames> names_in(const DocumentPtr& definition);

}  // namespace berth::load
