#include "engine/levels.h"

#include <cassert>

#include "cluster/domain_counts.h"

namespace berth::engine {

Levels::Level& Levels::spare() { return size_ < pool_.size() ? pool_[size_] : pool_.emplace_back(); }

void Levels::reset(const NodeSet& nodes) {
  size_ = 0;
  include(nodes, 0);
}

void Levels::assign(const Levels& other, const NodeSet& nodes) {
  size_ = 0;
  for (const Level& level : other.levels()) {
    Level& part = spare();
    part.value = level.value;
    if (part.nodes.assign_common(level.nodes, nodes)) ++size_;
  }
  assert(holds_invariant());
}

void Levels::include(const NodeSet& nodes, double value) {
  if (nodes.empty()) return;
  Level& level = spare();
  level.value = value;
  level.nodes = nodes;
  ++size_;
  tidy();
}

bool Levels::split_off(size_t level, const NodeSet& nodes, double amount) {
  Level& piece = spare();
  Level& rest = pool_[level];
  const Bitset::Taken taken = piece.nodes.take_common(rest.nodes, nodes);
  if (!taken.any) return false;
  piece.value = rest.value + amount;
  if (taken.all) {
    std::swap(piece, rest);
  } else {
    ++size_;
  }
  return taken.all;
}

void Levels::add(const NodeSet& nodes, double amount) {
  if (amount == 0) return;
  for (size_t level = size_; level-- > 0;) split_off(level, nodes, amount);
  tidy();
}

void Levels::add(const DomainCounts& counts, const NodeSet& nodes, FunctionRef<double(int)> amount) {
  const double for_none = amount(0);
  if (counts.tiers().empty() && for_none == 0) return;
  for (size_t level = size_; level-- > 0;) {
    const bool is_done = std::ranges::any_of(counts.tiers(), [&](const DomainCounts::Tier& tier) {
      return split_off(level, tier.nodes, amount(tier.count));
    });
    if (!is_done && for_none != 0) split_off(level, nodes, for_none);
  }
  tidy();
}

void Levels::transform(FunctionRef<double(double)> change) {
  for (size_t level = 0; level < size_; ++level) pool_[level].value = change(pool_[level].value);
  tidy();
}

void Levels::tidy() {
  if (size_ < 2) return;
  const std::span<Level> all = std::span(pool_).first(size_);
  // As after a score is reversed.
  if (all.front().value < all.back().value) std::ranges::reverse(all);
  if (!std::ranges::is_sorted(all, std::greater(), &Level::value))
    std::ranges::sort(all, std::greater(), &Level::value);
  size_t kept = 0;
  for (size_t level = 0; level < size_; ++level) {
    if (kept > 0 && pool_[kept - 1].value == pool_[level].value) {
      pool_[kept - 1].nodes |= pool_[level].nodes;
    } else {
      if (kept != level) std::swap(pool_[kept], pool_[level]);
      ++kept;
    }
  }
  size_ = kept;
  assert(holds_invariant());
}

bool Levels::holds_invariant() const {
  if (size_ == 0) return true;
  NodeSet seen(pool_.front().nodes.size());
  for (size_t i = 0; i < size_; ++i) {
    const Level& level = pool_[i];
    if (level.nodes.empty() || seen.intersects(level.nodes) || (i > 0 && level.value >= pool_[i - 1].value))
      return false;
    seen |= level.nodes;
  }
  return true;
}

void scale_to_highest(Levels& scores, int64_t top) {
  const auto highest = static_cast<int64_t>(scores.highest());
  if (highest == 0) return;
  scores.transform([=](double raw) {
    const int64_t scaled = top * static_cast<int64_t>(raw) / highest;
    return static_cast<double>(scaled);
  });
}

void scale_reversed(Levels& scores, int64_t top) {
  scale_to_highest(scores, top);
  scores.transform([top](double scaled) { return static_cast<double>(top) - scaled; });
}

}  // namespace berth::engine
