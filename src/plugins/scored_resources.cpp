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

template <size_t kCount>
[[gnu::always_inline]] inline bool any_negative(const int32_t* scores) {
  int32_t signs = 0;
  for (size_t i = 0; i < kCount; ++i) signs |= scores[i];
  return signs < 0;
}

// The length is a multiple of a word's bits.
BERTH_VECTORIZED void settle_unsure(std::span<int32_t> scores, LocalScorer& scorer) {
  constexpr size_t kGroup = 4;
  for (size_t word = 0; word < scores.size(); word += Bitset::kWordBits) {
    if (!any_negative<Bitset::kWordBits>(&scores[word])) continue;
    for (size_t first = word; first < word + Bitset::kWordBits; first += kGroup) {
      if (!any_negative<kGroup>(&scores[first])) continue;
      for (size_t node = first; node < first + kGroup; ++node) {
        if (scores[node] < 0) scores[node] = scorer.score(static_cast<NodeId>(node));
      }
    }
  }
}

}  // namespace berth
