#include "engine/gangs/gang_victims.h"

#include <map>
#include <set>

#include "engine/victims.h"

namespace berth::engine {

std::vector<Victim> VictimGangs::members_of(const GangKey& gang) const {
  std::vector<Victim> members;
  for (const auto& [name, member] : cluster_.gangs().placed(gang)) members.push_back({member->pod});
  cluster_.work().spend(20 * members.size());
  sort_victims(members);
  name_broken_budgets(cluster_.objects(), members);
  return members;
}

const VictimGangs::Terms* VictimGangs::of(const Pod& pod) {
  if (pod.spec->gang.empty() || pod.meta.terminating) return nullptr;
  const GangKey key = gang_of(pod);
  if (const auto* known = lookup(terms_, key)) return known->get();

  const GangStanding standing = cluster_.gangs().standing(key);
  std::unique_ptr<Terms> terms;
  if (standing.group != nullptr && key == gang_of(preemptor_)) {
    terms = std::make_unique<Terms>();
  } else if (standing.group != nullptr && standing.spare() < standing.placed) {
    terms = std::make_unique<Terms>(Terms{.spare = standing.spare()});
    for (const Victim& member : members_of(key)) terms->whole.add(member);
    terms->may_break = terms->whole.highest_priority < preemptor_.priority();
  }
  return (terms_[key] = std::move(terms)).get();
}

void VictimGangs::add_rest(std::vector<Victim>& victims) {
  std::map<GangKey, int> lost;
  std::set<GangKey> broken;
  for (const Victim& victim : victims) {
    const Terms* terms = of(*victim.pod);
    if (terms != nullptr && terms->may_break && ++lost[gang_of(*victim.pod)] > terms->spare)
      broken.insert(gang_of(*victim.pod));
  }
  if (broken.empty()) return;
  std::erase_if(victims, [&](const Victim& each) {
    return !each.pod->meta.terminating && broken.contains(gang_of(*each.pod));
  });
  for (const GangKey& gang : broken) std::ranges::move(members_of(gang), std::back_inserter(victims));
  sort_victims(victims);
}

}  // namespace berth::engine
