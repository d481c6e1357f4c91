#include "cluster/pod_counts.h"

namespace berth {

NodeCountsPtr PodCounts::of(const PodQuery& query) const {
  constexpr size_t kSlack = 256;
  if (const auto* counter = lookup(counters_, query)) return (*counter)->counts;
  if (counters_.size() >= 2 * kept_ + kSlack) drop_unused();
  const auto& counter = counters_[query] =
      std::make_unique<Counter>(Counter{query, std::make_shared<NodeCounts>()});
  start(*counter);
  return counter->counts;
}

void PodCounts::start(const Counter& counter) const {
  const PodQuery& query = counter.query;
  if (query.terms.empty()) return;
  const PodTerm& first = query.terms.front();
  const Selector anything;
  const bool first_must_hold = query.match == PodQuery::Match::All || query.terms.size() == 1;
  if (first_must_hold && !first.selector) return;
  const Selector& needed = first_must_hold ? *first.selector : anything;
  index_.insert(counter, first.fixed_namespaces(), needed);
  pods_.for_each_candidate(first.fixed_namespaces(), needed, [&](const PodInfo& pod) {
    if (query.matches(pod.meta(), objects_)) counter.counts->add(pod.node, 1);
  });
}

void PodCounts::drop_unused() const {
  boost::unordered::erase_if(counters_, [this](const auto& entry) {
    if (entry.second->counts.use_count() > 1) return false;
    index_.erase(*entry.second);
    return true;
  });
  kept_ = counters_.size();
  pods_.drop_idle_indexes();
}

void PodCounts::count(const PodInfo& pod, int sign) {
  index_.for_each_candidate(pod.meta(), [&](const Counter& counter) {
    if (counter.query.matches(pod.meta(), objects_)) counter.counts->add(pod.node, sign);
  });
}

void PodCounts::count_namespace(const Symbol& ns, int sign) {
  if (counters_.empty()) return;
  pods_.for_each_candidate(std::span(&ns, 1), Selector(), [&](const PodInfo& pod) {
    if (pod.meta().ns == ns) count(pod, sign);
  });
}

}  // namespace berth
