#include "simulation/gangs.h"

#include "base/format.h"

namespace berth::simulation {

bool has_unknown_group(const Cluster& cluster, const Pod& pod) {
  const GangKey gang = gang_of(pod);
  return !gang.gang.empty() && cluster.gangs().group(gang) == nullptr &&
         cluster.unknown().may_include(gang.gang.kind, gang.group());
}

NotJudged unknown_group(const Pod& pod) {
  const GangKey gang = gang_of(pod);
  return {"PodGroup/" + gang.group().text(),
          fmt::format(
              "the input lacks the PodGroup {} of {}, so it is not known how many pods must start together",
              gang.gang.name, info(gang.gang.kind).group())};
}

GangKey gang_made_by(const Manifest& manifest) {
  if (!manifest.makes_pods()) return {};
  if (manifest.object->kind == Kind::Pod) return gang_of(*as<Pod>(manifest.object));
  const auto& workload = static_cast<const WorkloadResource&>(*manifest.object);
  return {workload.meta.ns,
          workload.implied_group ? workload.implied_group->name() : workload.pod.spec->gang};
}

bool goes_alone(const Cluster& cluster, const PodPtr& pod) {
  if (!has_unknown_group(cluster, *pod)) return is_placed_alone(cluster, pod);
  if (cluster.gangs().placed(gang_of(*pod)).empty()) return false;
  cluster.unknown().note_needed(pod->spec->gang.kind);
  return true;
}

GangDecision decide_gang(Cluster& cluster, Schedulers& schedulers, const GangKey& gang,
                         std::span<const PodPtr> members) {
  return engine::decide_gang(
      cluster, [&schedulers](const Pod& pod) -> Engine& { return *schedulers.find(pod); }, gang, members);
}

Map<Symbol, std::vector<Victim>> victims_by_member(const Cluster& cluster, const GangDecision& decision) {
  Map<Symbol, std::vector<Victim>> victims;
  if (decision.victims.empty()) return victims;
  Map<Symbol, Symbol> first_on;
  for (const Placement& each : decision.placements) first_on.try_emplace(each.node, each.pod->meta.name);
  for (const Victim& victim : decision.victims) {
    const NodeId node = cluster.pods().find(victim.pod->meta.key())->node;
    const Symbol* member = lookup(first_on, cluster.nodes().name(node));
    victims[member != nullptr ? *member : decision.placements.front().pod->meta.name].push_back(victim);
  }
  return victims;
}

int beyond_minimum(const Cluster& cluster, const GangKey& gang, std::span<const PodPtr> waiting) {
  const GangStanding standing = cluster.gangs().standing(gang, waiting);
  if (gang.gang.empty() || standing.group == nullptr) return INT32_MAX;
  return standing.present() + static_cast<int>(waiting.size()) - standing.minimum();
}

GangCounts::GangCounts(const Cluster& cluster, std::span<const PodPtr> waiting) : cluster_(cluster) {
  for (const PodPtr& pod : waiting) {
    if (!pod->spec->gang.empty()) waiting_[gang_of(*pod)].push_back(pod);
  }
}

int GangCounts::beyond_minimum(const GangKey& gang) const {
  const std::vector<PodPtr>* found = lookup(waiting_, gang);
  return simulation::beyond_minimum(cluster_, gang, found != nullptr ? *found : std::span<const PodPtr>());
}

}  // namespace berth::simulation
