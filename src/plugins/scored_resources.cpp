#include "plugins/scored_resources.h"

#include "base/vectorize.h"

namespace berth {

ScoredResources::ScoredResources(const Usage& usage, const std::vector<WeightedResource>& configured)
    : usage_(usage) {
  for (const WeightedResource& each : configured) {
    const bool basic = each.name == resource::cpu() || each.name == resource::memory() ||
                       each.name == resource::ephemeral_storage();
    if (basic || resource::is_scalar(each.name)) configured_.push_back({each, !basic});
  }
}

void ScoredResources::select(const Amounts& requests, LocalScorer::Shape& shape) {
  entries_.clear();
  for (const auto& [resource, only_if_requested] : configured_) {
    const int64_t request = amount_of(requests, resource.name);
    shape.push_back(request);
    if (request > 0 || !only_if_requested)
      entries_.push_back({&usage_[resource.name], request, static_cast<int32_t>(resource.weight)});
  }
}

BERTH_VECTORIZED void settle_unsure(std::span<int32_t> scores, LocalScorer& scorer) {
  for (size_t first = 0; first < scores.size(); first += Bitset::kWordBits) {
    int32_t signs = 0;
    for (size_t i = 0; i < Bitset::kWordBits; ++i) signs |= scores[first + i];
    for (size_t node = first; signs < 0 && node < first + Bitset::kWordBits; ++node) {
      if (scores[node] < 0) scores[node] = scorer.score(static_cast<NodeId>(node));
    }
  }
}

}  // namespace berth
