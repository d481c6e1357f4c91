// Adds the nodes that the pools would for pods that find none. As the real autoscalers do, it tries the pods
// on imagined nodes, and then adds only the nodes: to place the pods is the scheduler's work. For the
// cluster's thread.
#pragma once

#include <set>

#include "api/core/pod_signature.h"
#include "simulation/pools/pool_fit.h"
#include "simulation/pools/usage_counter.h"
#include "simulation/simulate.h"

namespace berth::simulation {

// For one simulation. Kubernetes supports no more in a whole cluster.
constexpr int64_t kMostAutoscaledNodes = 5000;

// How many pods bear on the choice of one node's type.
constexpr size_t kPodsAhead = 256;

// Why no pool takes a pod.
struct PoolVerdict {
  std::vector<std::string> reasons;  // "pool general is at its max of 3 nodes", for each pool
  // Not empty if a node that berth cannot make up may take it. The pod is then neither Pending nor placed.
  std::string unknown;
};

class Autoscaler {
 public:
  struct Options {
    const NodePools* pools = nullptr;  // in place of the snapshot's
    Symbol unbounded;                  // a pool that grows whatever its bounds say
    // Whether as many pods again are always to come, so that a pool's room is best spent on large nodes.
    bool expects_more = false;
    std::function<bool(const Offering&)> is_available;
  };

  Autoscaler(ClusterSnapshot& snapshot, Schedulers& schedulers, Options options);
  Autoscaler(ClusterSnapshot& snapshot, Schedulers& schedulers)
      : Autoscaler(snapshot, schedulers, Options()) {}

  bool may_grow() const;
  // Whether judge() can have anything to say.
  bool has_pools() const { return pools_.autoscales && (!pools_.all.empty() || !pools_.gaps.empty()); }
  // The pods have just failed to be placed. Returns whether any node was added.
  bool grow(std::span<const PodPtr> pending);
  // Call it with all that are still Pending after that, so that judge() speaks of a member's whole gang.
  void judge_gangs(std::span<const PodPtr> pending);
  // For a pod that is still Pending after that. Null if the cluster has no pools, or if no node could help
  // it.
  std::shared_ptr<const PoolVerdict> judge(const PodPtr& pod);

  const std::vector<AddedNode>& added() const { return added_; }
  // After a transaction has taken the nodes out again. Each offering keeps its names.
  void forget();
  // What bears on the nodes that were added, and on the pods that were judged.
  std::vector<NotJudged> not_judged() const;
  // In the unit of placing one pod.
  int64_t work() const { return work_; }

 private:
  friend class GangGrowth;
  using Order = std::pair<const Offering*, Symbol>;
  using OfferingTest = std::function<bool(const Offering&)>;

  bool grows(const NodePool& pool) const;
  bool has_room(const NodePool& pool, const Offering& offering);
  void count_usage();
  // Null if no node could help it.
  Engine* engine_for(const Pod& pod);
  // Those that could take the first pod, the likeliest first.
  std::vector<const Offering*> candidates(std::span<const PoolClient* const> pods);
  Symbol free_name(const Offering& offering);
  // Adds a node that takes the first pod, and puts that there. With a test, on that very node.
  std::optional<Order> add_for(std::span<const PoolClient* const> pods, Engine& engine,
                               const OfferingTest& is_wanted = {});
  // The pods that a node could help, in the order of their turns.
  std::vector<PoolClient> clients_of(std::span<const PodPtr> pending);
  // Whether it is past its bounds on nodes or on work.
  bool gives_up(size_t ordered);
  std::vector<Order> try_out(std::span<const PodPtr> pending);

  PoolVerdict verdict_on(const PoolClient& client);
  void explain_pool(const NodePool& pool, const PoolClient& client, PoolVerdict& verdict);
  std::string bound_text(const NodePool& pool, const Offering& offering);
  std::string refusal_on(const Offering& offering, const PodPtr& pod);

  ClusterSnapshot& snapshot_;
  Cluster& cluster_;
  Schedulers& schedulers_;
  Options options_;
  const NodePools& pools_;
  NodeDaemons daemons_{snapshot_};

  UsageCounter counter_{cluster_, pools_};
  std::map<Symbol, PoolUsage> usage_;  // with the imagined nodes
  uint64_t usage_version_ = 0;         // of the nodes
  std::vector<AddedNode> added_;
  std::map<Symbol, int64_t> numbers_;  // by pool: no lower one is free
  Map<Symbol, const Offering*> names_;
  Map<PodSignature, std::shared_ptr<const PoolVerdict>> verdicts_;  // since the last grow()
  Map<GangKey, std::shared_ptr<const PoolVerdict>> gang_verdicts_;  // the same
  std::map<ObjectKey, Symbol> topology_keys_;  // of the PodGroups for which nodes were added
  int64_t failed_trials_ = 0;
  int64_t work_ = 0;
  bool has_left_pending_ = false;
  bool has_given_up_ = false;
};

// simulate(), with the nodes that the autoscaler adds. A pod that only an unknown type could take is left
// out, and listed as not judged.
Simulation simulate(Cluster& cluster, Schedulers& schedulers, Autoscaler& autoscaler,
                    std::vector<PodPtr> pods, const Meter& meter = ignore_progress);

NotJudged lacks_known_type(const Cluster& cluster, const Pod& pod, const PoolVerdict& verdict);

// Each time, the scheduler may leave some of the pods for which there was room. This many times is enough.
constexpr int kMostScaleUps = 32;

}  // namespace berth::simulation
