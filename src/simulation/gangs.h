// Gangs where the input may not tell all. For the cluster's thread.
#pragma once

#include "admission/not_judged.h"
#include "engine/gangs/gang_decision.h"
#include "simulation/manifest.h"
#include "simulation/schedulers.h"

namespace berth::simulation {

// Whether the pod names a PodGroup that the input lacks, and that the cluster may have.
bool has_unknown_group(const Cluster& cluster, const Pod& pod);
NotJudged unknown_group(const Pod& pod);

// Of the pods that it makes. Its name is empty if they are in none.
GangKey gang_made_by(const Manifest& manifest);

// As is_placed_alone(). A gang whose PodGroup is unknown is taken to have its minimum if it has started.
bool goes_alone(const Cluster& cluster, const PodPtr& pod);

// Each member must have an engine.
GangDecision decide_gang(Cluster& cluster, Schedulers& schedulers, const GangKey& gang,
                         std::span<const PodPtr> members);

// By name. Each goes to the first member on its node, or else to the first of all.
Map<Symbol, std::vector<Victim>> victims_by_member(const Cluster& cluster, const GangDecision& decision);

// How many members the gang can spare, whether they have a node or wait for one. Negative if it has too few.
// A pod in no gang has any number to spare.
int beyond_minimum(const Cluster& cluster, const GangKey& gang, std::span<const PodPtr> waiting);

// The same for each gang of these pods.
class GangCounts {
 public:
  GangCounts(const Cluster& cluster, std::span<const PodPtr> waiting);
  int beyond_minimum(const GangKey& gang) const;

 private:
  const Cluster& cluster_;
  Map<GangKey, std::vector<PodPtr>> waiting_;
};

}  // namespace berth::simulation
