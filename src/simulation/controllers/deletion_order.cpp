#include "simulation/controllers/deletion_order.h"

namespace berth::simulation {

DeletionOrder::DeletionOrder(const Replicas& pods, const Replicas& others) : others_(others) {
  refresh();
  for (const ReplicaPtr& replica : pods) add(replica);
}

void DeletionOrder::add(const ReplicaPtr& replica) {
  count_on(replica->node, 1);
  OnNode* around = lookup(by_node_, replica->node);
  const ObjectMeta& meta = replica->pod->meta;
  const Rank rank{replica->state == Replica::State::Waiting, !replica->is_available(),
                  around != nullptr ? around->pods : 0, meta.created, meta.name};
  const auto [added, is_new] = ranked_.try_emplace(rank, Entry{replica, replica->node});
  assert(is_new);
  if (around != nullptr) around->ranked.push_back(added);
  available_ += rank.is_unavailable ? 0 : 1;
}

void DeletionOrder::drop(Ranked::iterator pod) {
  const Symbol node = pod->second.node;
  available_ -= pod->first.is_unavailable ? 0 : 1;
  if (OnNode* around = lookup(by_node_, node)) std::erase(around->ranked, pod);
  ranked_.erase(pod);
}

void DeletionOrder::count_on(const Symbol& node, int sign) {
  if (node.empty()) return;
  OnNode& around = by_node_[node];
  around.pods += sign;
  for (Ranked::iterator& pod : around.ranked) {
    Ranked::node_type moved = ranked_.extract(pod);
    moved.key().on_node = around.pods;
    pod = ranked_.insert(std::move(moved)).position;
  }
}

void DeletionOrder::refresh() {
  while (others_seen_ < others_.size()) others_waiting_.push_back(others_[others_seen_++]);
  std::erase_if(others_waiting_, [this](const ReplicaPtr& each) {
    if (each->state == Replica::State::Waiting) return false;
    count_on(each->node, 1);
    others_unavailable_.push_back(each);
    return true;
  });
  others_available_ +=
      static_cast<int64_t>(std::erase_if(others_unavailable_, std::mem_fn(&Replica::is_available)));

  // Those that were not available come first.
  std::vector<Entry> changed;
  for (auto pod = ranked_.begin(); pod != ranked_.end() && pod->first.is_unavailable;) {
    const Entry& entry = (pod++)->second;
    if (!entry.replica->is_available() && entry.replica->node == entry.node) continue;
    changed.push_back(entry);
    drop(std::prev(pod));
  }
  for (const Entry& entry : changed) {
    count_on(entry.node, -1);
    add(entry.replica);
  }
}

// The counts by node are as they were before the first of them.
Replicas DeletionOrder::take(int64_t count) {
  Replicas taken;
  for (; std::ssize(taken) < count && !ranked_.empty(); drop(ranked_.begin()))
    taken.push_back(ranked_.begin()->second.replica);
  for (const ReplicaPtr& replica : taken) count_on(replica->node, -1);
  return taken;
}

}  // namespace berth::simulation
