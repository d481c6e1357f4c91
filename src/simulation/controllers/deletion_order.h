// The order in which a ReplicaSet's controller deletes pods: Pending, not ready, on the most crowded node,
// newest. It is kept from one step of a rollout to the next, so that a step costs only what it changes.
#pragma once

#include <map>

#include "simulation/simulated_api_server.h"

namespace berth::simulation {

// Valid until the API server has a setback that take() did not announce.
class DeletionOrder {
 public:
  // The others, which are the workload's too, only crowd nodes. They must outlive it, and may grow at the
  // end.
  DeletionOrder(const Replicas& pods, const Replicas& others);

  // Catches up with the pods that were added, placed or started.
  void refresh();
  int64_t available() const { return available_; }
  int64_t others_available() const { return others_available_; }
  // The first so many, which the caller must delete.
  Replicas take(int64_t count);

 private:
  struct Rank {
    bool waits;
    bool is_unavailable;
    int on_node;
    Time created;
    Symbol name;

    auto operator<=>(const Rank&) const = default;
  };
  struct Entry {
    ReplicaPtr replica;
    Symbol node;
  };
  using Ranked = std::map<Rank, Entry, std::greater<>>;
  struct OnNode {
    int pods = 0;
    std::vector<Ranked::iterator> ranked;
  };

  void add(const ReplicaPtr& replica);
  void drop(Ranked::iterator pod);
  void count_on(const Symbol& node, int sign);

  const Replicas& others_;
  size_t others_seen_ = 0;
  Ranked ranked_;
  Map<Symbol, OnNode> by_node_;
  Replicas others_waiting_;
  Replicas others_unavailable_;  // with a node
  int64_t available_ = 0;
  int64_t others_available_ = 0;
};

}  // namespace berth::simulation
