#include "analysis/what_if/broken_gangs.h"

namespace berth::analysis {

// A gang of one is as any pod.
GangWatch::GangWatch(const Cluster& cluster) : cluster_(cluster) {
  for (const GangKey& gang : cluster.gangs().all()) {
    const GangStanding standing = cluster.gangs().standing(gang);
    if (!standing.is_whole() || standing.present() < 2) continue;
    Before& noted = before_.emplace_back(Before{gang, standing.spare()});
    for (const auto& [name, member] : cluster.gangs().placed(gang)) noted.members.push_back(member->pod);
  }
}

std::vector<BrokenGang> GangWatch::broken() const {
  const auto has_left = [this](const PodPtr& pod) {
    const PodInfo* now = cluster_.pods().find(pod->meta.key());
    return now == nullptr || now->pod != pod;
  };
  std::vector<BrokenGang> found;
  for (const auto& [gang, spare, members] : before_) {
    const auto lost = static_cast<int>(std::ranges::count_if(members, has_left));
    const GangStanding now = cluster_.gangs().standing(gang);
    if (lost > spare)
      found.push_back({gang, now.minimum(), static_cast<int>(members.size()), lost, now.is_whole(), spare});
  }
  return found;
}

}  // namespace berth::analysis
