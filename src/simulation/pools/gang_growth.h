// The autoscaler's part for gangs. It lays the members out on imagined nodes, once for each domain that could
// hold them, and orders the nodes only if the scheduler then places the gang. For the cluster's thread.
#pragma once

#include "simulation/gangs.h"
#include "simulation/pools/autoscaler.h"

namespace berth::simulation {

class GangGrowth {
 public:
  using Orders = std::vector<Autoscaler::Order>;

  // The clients must outlive this.
  GangGrowth(Autoscaler& autoscaler, std::span<const PoolClient> clients);

  // Whether the pod needs no turn of its own: it is placed with its gang, or waits with it. The first member
  // that is asked about puts the gang's nodes and its minimum into the cluster, and adds to the orders.
  bool serves(const Pod& pod, Orders& orders);
  // For each gang that lacks its minimum. Null where no node could help it.
  Map<GangKey, std::shared_ptr<const PoolVerdict>> verdicts();

 private:
  struct Gang {
    GangKey key;
    std::vector<PodPtr> members;
    std::vector<const PoolClient*> ungated;  // the largest first
    bool is_decided = false;
    bool is_whole = false;
  };

  // Where the gang is to be: on nodes with the label, or else on one new node of the offering, or else
  // anywhere.
  struct Domain {
    Symbol key;
    Symbol value;
    const Offering* host = nullptr;

    bool has(const Offering& offering) const;
  };

  struct Layout {
    Domain domain;
    Orders orders;
    int placed = 0;
    PoolVerdict verdict;  // on the first member that found no node, if that was asked for
  };
  enum class Explains : bool { No, Yes };

  std::vector<Domain> domains(const Gang& gang) const;
  bool place_member(std::span<const PoolClient* const> pods, size_t ordered, Layout& layout);
  // These two leave the cluster and the pools' usage as they were.
  Layout lay_out(const Gang& gang, const Domain& domain, size_t ordered, Explains explains);
  // The best first.
  std::vector<Layout> layouts(const Gang& gang, size_t ordered, Explains explains);
  bool adopt(const Gang& gang, const Orders& orders);
  bool grow(const Gang& gang, Orders& orders);
  std::shared_ptr<const PoolVerdict> verdict(const Gang& gang);

  Autoscaler& autoscaler_;
  Cluster& cluster_;
  std::map<GangKey, Gang> gangs_;
};

// For a gang that got new nodes within one value of the key.
NotJudged unknown_to_autoscalers(const ObjectKey& group, const Symbol& topology_key);

}  // namespace berth::simulation
