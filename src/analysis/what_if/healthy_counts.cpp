#include "analysis/what_if/healthy_counts.h"

namespace berth::analysis {
namespace {

bool counts_as_healthy(const PodInfo& placed) {
  const Pod& pod = *placed.pod;
  return placed.assumed || (!pod.meta.terminating && !pod.status.unready && !has_not_started(pod));
}

}  // namespace

bool has_not_started(const Pod& pod) {
  return pod.status.has_phase && pod.status.phase == PodStatus::Phase::Pending;
}

const std::vector<ObjectKey>& HealthyCounts::budgets_of(const Pod& pod) {
  const auto [entry, is_new] = budgets_.try_emplace(PodSignature::of(pod, {.labels = true}));
  if (!is_new) return entry->second;
  for (const SelectingObject* budget : cluster_.objects().selecting(Kind::PodDisruptionBudget, pod.meta))
    entry->second.push_back(budget->meta.key());
  return entry->second;
}

std::vector<ObjectKey> HealthyCounts::update() {
  if (cluster_.objects().all(Kind::PodDisruptionBudget).empty()) return {};
  by_node_.resize(cluster_.nodes().capacity());
  NodeSet changed(by_node_.size());
  const Usage::Changes& changes = cluster_.usage().changes();
  if (!changes.replay(version_, SIZE_MAX, [&](NodeId node) { changed.insert(node); })) {
    for (NodeId node = 0; node < by_node_.size(); ++node) changed.insert(node);
  }
  version_ = changes.version();

  Set<ObjectKey> touched;
  for (const NodeId node : changed) {
    std::vector<ObjectKey>& counted_here = by_node_[node];
    for (const ObjectKey& budget : counted_here) {
      --counts_[budget];
      touched.insert(budget);
    }
    counted_here.clear();
    for (const PodInfo* pod : cluster_.nodes().pods(node)) {
      for (const ObjectKey& budget : budgets_of(*pod->pod)) {
        touched.insert(budget);
        if (counts_as_healthy(*pod)) ++counts_[counted_here.emplace_back(budget)];
      }
    }
  }
  return {touched.begin(), touched.end()};
}

int64_t HealthyCounts::of(const ObjectKey& budget) const {
  const int64_t* count = lookup(counts_, budget);
  return count != nullptr ? *count : 0;
}

}  // namespace berth::analysis
