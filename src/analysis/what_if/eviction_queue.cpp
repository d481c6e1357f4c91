#include "analysis/what_if/eviction_queue.h"

namespace berth::analysis {

bool is_in_place(const Cluster& cluster, const PodPtr& pod) {
  const PodInfo* placed = cluster.pods().find(pod->meta.key());
  return placed != nullptr && placed->pod == pod;
}

std::optional<Blockage> EvictionQueue::offer(const PodPtr& pod, Evict evict) {
  if (!is_in_place(cluster_, pod)) return std::nullopt;
  ++offers_;
  std::optional<Blockage> refusal = api_.evict(*pod);
  if (!refusal) {
    evict(pod);
    ++evictions_;
  }
  return refusal;
}

void EvictionQueue::offer(std::span<const PodPtr> pods, Evict evict) {
  for (size_t turn = 0; turn < pods.size(); ++turn) {
    std::optional<Blockage> refusal = offer(pods[turn], evict);
    if (!refusal) continue;
    AlikePods& alike = refused_[refusal->budgets][pods[turn]->status.unready ? 1 : 0];
    if (alike.pods.empty()) alike.message = std::move(refusal->message);
    alike.pods.emplace_back(turn, pods[turn]);
  }
}

bool EvictionQueue::offer_again(std::span<const ObjectKey> budgets, Evict evict) {
  const int64_t before = evictions_;
  std::map<size_t, AlikePods*> next;  // by the turn of the first
  const auto line_up = [&](AlikePods& alike) {
    if (!alike.pods.empty()) next[alike.pods.front().first] = &alike;
  };
  for (const ObjectKey& budget : budgets) {
    if (const auto found = refused_.find({budget}); found != refused_.end())
      std::ranges::for_each(found->second, line_up);
  }
  while (!next.empty()) {
    AlikePods& alike = *next.extract(next.begin()).mapped();
    if (std::optional<Blockage> refusal = offer(alike.pods.front().second, evict)) {
      alike.message = std::move(refusal->message);
      continue;
    }
    alike.pods.pop_front();
    line_up(alike);
  }
  return evictions_ > before;
}

std::vector<Blockage> EvictionQueue::blockages() const {
  std::vector<Blockage> all;
  for (const auto& [budgets, kinds] : refused_) {
    std::map<size_t, std::pair<PodPtr, const AlikePods*>> left;
    for (const AlikePods& alike : kinds) {
      for (const auto& [turn, pod] : alike.pods) {
        if (is_in_place(cluster_, pod)) left[turn] = {pod, &alike};
      }
    }
    if (left.empty()) continue;
    Blockage& blockage = all.emplace_back(Blockage{budgets, left.begin()->second.second->message});
    for (const auto& [turn, entry] : left) blockage.pods.push_back(entry.first);
  }
  return all;
}

}  // namespace berth::analysis
