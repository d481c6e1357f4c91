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
  constexpr size_t kBlock = 256;
  for (size_t first = 0; first < scores.size(); first += kBlock) {
    const std::span<int32_t> block = scores.subspan(first, std::min(kBlock, scores.size() - first));
    int32_t signs = 0;
    for (const int32_t score : block) signs |= score;
    for (size_t i = 0; signs < 0 && i < block.size(); ++i) {
      if (block[i] < 0) block[i] = scorer.score(static_cast<NodeId>(first + i));
    }
  }
}

}  // namespace berth
