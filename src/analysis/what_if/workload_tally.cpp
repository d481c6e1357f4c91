#include "analysis/what_if/workload_tally.h"

#include <algorithm>

namespace berth::analysis {

bool WorkloadTally::is_ready(const ObjectKey& key) const {
  const PodInfo* placed = cluster_.pods().find(key);
  return placed != nullptr &&
         (placed->assumed || (!placed->pod->status.unready && !placed->meta().terminating));
}

void WorkloadTally::note_leaving(const Pod& pod) {
  if (is_node_bound(pod) || replacement_policy(pod) == ReplacementPolicy::AlreadyReplaced) return;
  if (entries_.empty()) {
    cluster_.pods().for_each([&](const PodInfo& each) {
      if (!is_node_bound(*each.pod) && !each.meta().terminating)
        entries_[owner_of(cluster_, *each.pod)].pods.push_back(each.meta().key());
    });
  }
  const Owner owner = owner_of(cluster_, pod);
  WorkloadChange& change = entries_[owner].change;
  ++change.disrupted;
  change.most_moves = std::max(change.most_moves, ++moves_[pod.meta.key()]);
  if (is_ready(pod.meta.key())) touched_.insert(owner);
  if (pod.spec->gang.empty()) return;
  const auto members = static_cast<int>(cluster_.gangs().placed(gang_of(pod)).size());
  GangSizes& sizes = gangs_[gang_of(pod)];
  sizes = {std::max(sizes.most, members), std::min(sizes.fewest, members - 1)};
}

int WorkloadTally::most_away(const GangKey& gang) const {
  const GangSizes* sizes = lookup(gangs_, gang);
  return sizes != nullptr ? sizes->most - sizes->fewest : 0;
}

void WorkloadTally::note_who_is_down() {
  for (const Owner& owner : std::exchange(touched_, {})) {
    Entry& entry = entries_.at(owner);
    entry.change.went_down |=
        std::ranges::none_of(entry.pods, [&](const ObjectKey& key) { return is_ready(key); });
  }
}

std::vector<WorkloadChange> WorkloadTally::changes(const WhatIf& result) const {
  std::map<Owner, WorkloadChange> changes;
  for (const auto& [owner, entry] : entries_) {
    if (entry.change.disrupted > 0)
      changes.emplace(owner, entry.change).first->second.pods = std::ssize(entry.pods);
  }
  if (changes.empty()) return {};
  for (const Outcome& each : result.simulation.pods) {
    WorkloadChange* change = each.node.empty() ? lookup(changes, owner_of(cluster_, *each.pod)) : nullptr;
    if (change != nullptr) ++change->pending;
  }
  for (const LostPod& each : result.lost_pods) {
    WorkloadChange* change = lookup(changes, owner_of(cluster_, *each.pod));
    if (change != nullptr && each.cause != LostPod::Cause::ScaledDown) ++change->lost;
  }
  std::vector<WorkloadChange> all;
  all.reserve(changes.size());
  for (const auto& [owner, change] : changes) all.emplace_back(change).workload = owner;
  std::ranges::stable_sort(all, std::greater(), [](const WorkloadChange& each) {
    return std::tuple(each.pending + each.lost, each.went_down, each.disrupted);
  });
  return all;
}

}  // namespace berth::analysis
