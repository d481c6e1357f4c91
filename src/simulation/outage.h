// Nodes that have failed. As in a real failure their objects stay, so a spread constraint still counts their
// zone. For the cluster's thread.
#pragma once

#include "cluster/cluster.h"
#include "simulation/schedulers.h"

namespace berth::simulation {

// Schedulers that place nothing on the failed nodes. Failing a node changes no Node object, so it leaves
// every cache warm.
class Outage {
 public:
  Outage(Cluster& cluster, std::span<const Profile> profiles, uint64_t seed);
  // Its engines point into it.
  Outage(const Outage&) = delete;
  Outage& operator=(const Outage&) = delete;
  ~Outage() = default;

  // In place of those that had failed before.
  void fail(std::span<const NodeId> nodes);
  bool has_failed(const Symbol& node) const;
  // Why the pod cannot run, if it names a failed node. No scheduler keeps it from there.
  std::optional<std::string> objection_to(const Pod& pod) const;
  // Gives the failed nodes the taints of unreachable ones, which empties the caches.
  void taint();

  Schedulers& schedulers() { return schedulers_; }

 private:
  Cluster& cluster_;
  NodeSet failed_;
  Schedulers schedulers_;
};

// Adds a taint of the node controller's, such as "unreachable", unless it is there.
void add_node_taint(Node& node, std::string_view name, TaintEffect effect);

}  // namespace berth::simulation
