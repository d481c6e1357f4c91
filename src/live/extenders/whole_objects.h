// Extenders are sent whole pods and nodes, of which the cluster keeps only parts. This reads them from the
// API server when they are needed. For the loop's thread.
#pragma once

#include "api/object.h"
#include "base/document.h"
#include "base/error.h"
#include "base/map.h"
#include "client/loop.h"
#include "live/room.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::live {

class WholeObjects {
 public:
  using OnDone = std::function<void(const Result<>&)>;

  explicit WholeObjects(std::unique_ptr<Connection> api_server) : connection_(std::move(api_server)) {}

  // Reads those of the pods and nodes that it does not hold in the given version, and then calls back,
  // perhaps at once. It drops the callback of an earlier call.
  void fetch(const std::vector<ObjectPtr>& objects, OnDone on_done);
  // The JSON of an object that was fetched.
  std::string_view text(Kind kind, const ObjectKey& key) const { return texts(kind).at(key).json; }
  // Forgets all pods, and the nodes that have left the cluster.
  void trim(const Cluster& cluster);

 private:
  struct Text {
    std::string json;
    // The cluster's version when it was asked for. The text may be of a later one.
    PackedText good_for;
  };

  const Map<ObjectKey, Text>& texts(Kind kind) const { return kind == Kind::Pod ? pods_ : nodes_; }
  void request(Kind kind, std::string path, std::vector<ObjectPtr> wanted);
  Result<> keep(Kind kind, const Reply& reply, const std::vector<ObjectPtr>& wanted);

  Map<ObjectKey, Text> pods_;
  Map<ObjectKey, Text> nodes_;
  std::vector<CallId> calls_;
  size_t awaited_ = 0;
  OnDone on_done_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace berth::live
