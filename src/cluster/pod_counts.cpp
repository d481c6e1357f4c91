#include "cluster/pod_counts.h"

#include "api/core/pod_signature.h"

namespace berth::cluster {
namespace {

constexpr size_t kFewPods = 64;
constexpr int kFewWideQueries = 4;
// A pod's labels are several cache misses away.
constexpr uint64_t kStepsToReachPod = 12;

}  // namespace

NodeCountsPtr PodCounts::of(const PodQuery& query) const {
  constexpr size_t kSlack = 256;
  if (const auto* counter = lookup(counters_, query)) return (*counter)->counts;
  if (counters_.size() >= 2 * kept_ + kSlack) drop_unused();
  auto counter = std::make_unique<Counter>(Counter{query, query.steps(), std::make_shared<NodeCounts>()});
  start(*counter);
  return (counters_[query] = std::move(counter))->counts;
}

// It is entered in the index last, since the budget may run out before.
void PodCounts::start(const Counter& counter) const {
  const PodQuery& query = counter.query;
  if (query.terms.empty()) return;
  const PodTerm& first = query.terms.front();
  const Selector anything;
  const bool first_must_hold = query.match == PodQuery::Match::All || query.terms.size() == 1;
  if (first_must_hold && !first.selector) return;
  const Selector& needed = first_must_hold ? *first.selector : anything;
  std::vector<const PodInfo*> candidates;
  pods_.for_each_candidate(first.fixed_namespaces(), needed,
                           [&](const PodInfo& pod) { candidates.push_back(&pod); });
  if (candidates.size() > kFewPods + pods_.size() / 8 && ++wide_queries_ > kFewWideQueries) {
    work_.spend(candidates.size() / 2);
    count_alike(counter);
  } else {
    work_.spend(candidates.size() * (kStepsToReachPod + counter.steps));
    for (const PodInfo* pod : candidates) {
      if (query.matches(pod->meta(), objects_)) counter.counts->add(pod->node, 1);
    }
  }
  constexpr uint64_t kStepsToKeep = 256;
  work_.spend(kStepsToKeep + 8 * counter.counts->by_node().size());
  index_.insert(counter, first.fixed_namespaces(), needed);
}

void PodCounts::count_alike(const Counter& counter) const {
  if (alike_.empty()) {
    work_.spend(2 * kStepsToReachPod * pods_.size());
    Map<std::pair<PodSignature, bool>, size_t> positions;
    pods_.for_each([&](const PodInfo& pod) {
      const ObjectMeta& meta = pod.meta();
      const auto [entry, added] = positions.try_emplace(
          {PodSignature::of(*pod.pod, {.labels = true}), meta.terminating}, alike_.size());
      if (added) alike_.push_back({meta});
      alike_[entry->second].nodes.push_back(pod.node);
    });
  }
  work_.spend(alike_.size() * counter.steps + pods_.size() / 4);
  std::vector<int> by_node;
  for (const AlikePods& alike : alike_) {
    if (!counter.query.matches(alike.meta, objects_)) continue;
    for (const NodeId node : alike.nodes) {
      if (node >= by_node.size()) by_node.resize(node + 1);
      ++by_node[node];
    }
  }
  for (NodeId node = 0; node < by_node.size(); ++node) {
    if (by_node[node] > 0) counter.counts->add(node, by_node[node]);
  }
}

void PodCounts::drop_unused() const {
  boost::unordered::erase_if(counters_, [this](const auto& entry) {
    if (entry.second->counts.use_count() > 1) return false;
    index_.erase(*entry.second);
    return true;
  });
  kept_ = counters_.size();
  wasted_ = 0;
  pods_.drop_idle_indexes();
}

void PodCounts::count(const PodInfo& pod, int sign) {
  wide_queries_ = 0;
  alike_.clear();
  if (counters_.empty()) return;
  index_.for_each_candidate(pod.meta(), [&](const Counter& counter) {
    work_.count(counter.steps);
    if (counter.counts.use_count() == 1) wasted_ += counter.steps;
    if (counter.query.matches(pod.meta(), objects_)) counter.counts->add(pod.node, sign);
  });
  // Keeping them in case they are asked for again is worth about as much as counting one anew.
  if (wasted_ > 4 * (pods_.size() + counters_.size())) drop_unused();
}

void PodCounts::count_namespace(const Symbol& ns, int sign) {
  if (counters_.empty()) return;
  std::vector<const PodInfo*> members;
  const WorkMeter::Unlimited unlimited(work_);
  pods_.for_each_candidate(std::span(&ns, 1), Selector(), [&](const PodInfo& pod) {
    if (pod.meta().ns == ns) members.push_back(&pod);
  });
  for (const PodInfo* pod : members) count(*pod, sign);
}

}  // namespace berth::cluster
