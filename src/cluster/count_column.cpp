#include "cluster/count_column.h"

#include <algorithm>

namespace berth::cluster {

void CountColumn::grow(size_t capacity) {
  counts_.resize(capacity);
  for (Level& level : above_) level.nodes.resize(capacity);
}

void CountColumn::add(NodeId node, int sign) {
  const auto index = static_cast<size_t>(std::min(counts_[node], counts_[node] + sign));
  counts_[node] += sign;
  if (index == above_.size()) above_.push_back({NodeSet(counts_.size())});
  above_[index].nodes.set(node, sign > 0);
  above_[index].members += sign;
  if (above_.back().members == 0) above_.pop_back();
}

int32_t CountColumn::median(const NodeSet& nodes) const {
  const size_t half = nodes.count() / 2;
  const auto holds_most = [&](const Level& level) {
    return static_cast<size_t>(level.members) > half && level.nodes.count_common(nodes) > half;
  };
  return static_cast<int32_t>(std::ranges::partition_point(above_, holds_most) - above_.begin());
}

}  // namespace berth::cluster
