#include "plugins/resources/scored_resources.h"

namespace berth::plugins {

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

std::span<const ShareLeft> ScoredResources::shares_left(Shares::Sum sum) {
  left_.clear();
  for (const Entry& entry : entries_) {
    const std::optional<ShareLeft> left = usage_.shares(*entry.column).left_with(sum, entry.request);
    if (!left) return {};
    left_.push_back(*left);
  }
  return left_;
}

}  // namespace berth::plugins
