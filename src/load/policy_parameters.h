// Gathers the objects that policies take as parameters, and no others. A Secret is never among them.
#pragma once

#include <map>
#include <set>

#include "api/other_object.h"
#include "api/policy/admission_hooks.h"
#include "client/endpoint.h"
#include "client/http.h"
#include "load/room.h"
#include "simulation/cluster_snapshot.h"

namespace berth::input {
struct InputObject;
}  // namespace berth::input

namespace berth::load {

// What one binding names.
struct ParameterQuery {
  ParamKind kind;
  ParamRef ref;

  // Lists at least those objects.
  Request request() const;
};

class PolicyParameters {
 public:
  // Of the cluster or of the apply. Only policies and bindings count.
  void note(const ObjectPtr& object);
  void note_all(const Cluster& cluster);
  // Each once, by its parameters_key().
  std::map<std::string, ParameterQuery> queries() const;
  bool reads_namespace_annotations() const;

  // For each object of a cluster's files, of which a policy may come later.
  void offer(const InputObject& input);
  // After the last. A dump that has one object of a kind is taken to have all. A snapshot has only what its
  // own policies name, and gives those keys.
  void settle_files(const std::optional<std::set<std::string>>& keys_of_snapshots);
  // The reply to a query's request. One that failed leaves its objects unknown.
  void take(const ParameterQuery& query, const Reply& reply);
  void fetch(const Endpoint& endpoint);

  const std::map<ObjectKey, std::shared_ptr<const OtherObject>>& objects() const { return objects_; }
  const std::set<std::string>& known() const { return known_; }
  void put_in(ClusterSnapshot& snapshot) const;

 private:
  struct Offered {
    std::string api_version;
    ObjectKey key;
    Interned<Labels> labels;
    std::string json;
  };

  void keep(std::string_view api_version, std::string_view kind, Value tree);

  std::multimap<std::pair<Kind, Symbol>, std::shared_ptr<const AdmissionPolicy>>
      policies_;  // by their bindings' kind
  std::vector<std::shared_ptr<const PolicyBinding>> bindings_;
  std::map<std::string, std::vector<Offered>> offered_;  // by the key of their kind
  std::map<ObjectKey, std::shared_ptr<const OtherObject>> objects_;
  std::set<std::string> known_;
};

}  // namespace berth::load
