// Tries a mix with the scheduler itself. For the cluster's thread. While this lives, nothing else may use the
// cluster, which then ends as it began.
#pragma once

#include "analysis/plan/inventory.h"
#include "analysis/what_if/eviction_api.h"
#include "simulation/pools/daemon_pods.h"

namespace berth::analysis {

// One way to try a mix.
struct MixTest {
  enum class Way : uint8_t {
    Scratch,  // every pod that may move is placed anew
    Drains,   // the plan is carried out: nodes are added, and the others drained one by one
  };

  Way way = Way::Scratch;
  uint64_t seed = 0;
};

struct MixOutcome {
  std::vector<Outcome> pending;
  Symbol after_losing;  // the node or the zone without which they are Pending; else empty
  // The pods that a drain would lose or cannot evict, whatever room there is, with why.
  std::vector<Outcome> unmovable;
  double shortfall = 0;  // the size of them all, as of size_of()

  int64_t evictions = 0;
  std::vector<std::string> drain_flags;
  std::vector<NotJudged> not_judged;
  Census after;  // only if it was asked for

  bool passes() const { return pending.empty() && unmovable.empty(); }
};

// Where the pods of each DaemonSet of the apply come among the waiting ones.
using DaemonTurns = Map<ObjectKey, size_t>;

class MixTrials {
 public:
  MixTrials(const Setup& setup, const Inventory& inventory, const EvictionApi& evictions, DaemonTurns turns,
            Survive survive);

  MixOutcome run(const Mix& counts, const MixTest& test, bool takes_census = false);
  // With the names that the trials give them.
  std::vector<PlannedNode> nodes_of(const Mix& counts) const;
  // About how many pods were placed so far: a measure of time that is the same in every run.
  int64_t work() const { return work_; }

 private:
  using NewNodes = std::vector<std::pair<const Offering*, Symbol>>;

  NewNodes new_nodes(const Mix& counts) const;
  std::vector<NodePtr> removed_nodes(const Mix& counts) const;
  void empty_cluster();
  std::vector<PodPtr> add_nodes(const Mix& counts);
  bool has_its_node(const Pod& pod, const NodeSet& nodes) const;
  void place_from_scratch(const Mix& counts, uint64_t seed, bool takes_census, MixOutcome& outcome);
  void carry_out(const Mix& counts, uint64_t seed, bool takes_census, MixOutcome& outcome);

  using Domain = std::pair<Symbol, std::vector<NodeId>>;
  std::vector<Domain> failure_domains() const;
  void place_without(const Domain& domain, std::vector<PodPtr> pods, uint64_t seed, MixOutcome& outcome);
  void lose_each(uint64_t seed, MixOutcome& outcome);
  void note_loss(const Symbol& lost, std::vector<Outcome> pods, MixOutcome& outcome) const;

  const Setup& setup_;
  Cluster& cluster_;
  const Inventory& inventory_;
  const EvictionApi& evictions_;
  DaemonTurns turns_;
  Survive survive_;
  std::vector<Profile> gentle_;  // they preempt nothing
  NodeDaemons daemons_{setup_.snapshot};
  Set<Symbol> taken_names_;

  // While it lasts, the cluster has only the nodes that stay, and `moved_` has the pods of the others.
  std::optional<Cluster::Transaction> emptied_;
  std::vector<PodPtr> moved_;
  int64_t work_ = 0;
};

}  // namespace berth::analysis
