// What it means for a preemption that a victim is in a gang. A gang gives up the members that it can spare,
// or all of them, on whichever nodes they are.
#pragma once

#include "cluster/cluster.h"
#include "engine/decision.h"

namespace berth::engine {

// For one preemptor. The cluster may not change while it is in use.
class VictimGangs {
 public:
  struct Terms {
    int spare = 0;
    bool may_break = false;  // every member ranks below the preemptor
    VictimSum whole;
  };

  VictimGangs(const Cluster& cluster, const Pod& preemptor) : cluster_(cluster), preemptor_(preemptor) {}

  // Null for a pod that can go by itself. The preemptor's own gang can spare none, and may not be broken.
  const Terms* of(const Pod& pod);
  // Adds the other members of each gang of which the victims are more than it can spare.
  void add_rest(std::vector<Victim>& victims);

 private:
  std::vector<Victim> members_of(const GangKey& gang) const;

  const Cluster& cluster_;
  const Pod& preemptor_;
  Map<GangKey, std::unique_ptr<Terms>> terms_;
};

}  // namespace berth::engine
