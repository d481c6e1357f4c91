#include "engine/local_scores.h"

#include "base/vectorize.h"
#include "cluster/cluster.h"

namespace berth {
namespace {

BERTH_VECTORIZED void accumulate(uint8_t* __restrict totals, std::span<const int32_t> scores,
                                 uint8_t weight) {
  for (size_t i = 0; i < scores.size(); ++i) totals[i] += weight * static_cast<uint8_t>(scores[i]);
}

BERTH_VECTORIZED void accumulate_wide(uint64_t* totals, std::span<const int32_t> scores, uint32_t weight) {
  for (size_t i = 0; i < scores.size(); ++i) totals[i] += uint64_t{weight} * static_cast<uint32_t>(scores[i]);
}

BERTH_VECTORIZED void take_byte(uint8_t* __restrict bytes, std::span<const uint64_t> totals, size_t byte) {
  for (size_t i = 0; i < totals.size(); ++i) bytes[i] = static_cast<uint8_t>(totals[i] >> (8 * byte));
}

}  // namespace

const BitPlanes& LocalScores::of(const PodInfo& pod, const NodeSet& feasible) {
  shape_.clear();
  active_.clear();
  for (const Entry& entry : scorers_) {
    const size_t before = shape_.size();
    const bool scores = entry.scorer->prescore(pod, feasible, shape_);
    // The length marks where one scorer's part ends, so that different parts never add up to the same shape.
    shape_.push_back(scores ? static_cast<int64_t>(shape_.size() - before) : -1);
    if (scores) active_.push_back(&entry);
  }
  bool is_new = false;
  current_ = cache_.get(shape_, [&] {
    is_new = true;
    // A shape that was seen just once hands its memory on, so pods that are all different stay in the CPU's
    // cache.
    return Sums{current_ && !current_->used_again ? std::exchange(*current_, {}).planes : BitPlanes()};
  });
  current_->used_again = !is_new;

  const Usage::Changes& changes = cluster_.usage().changes();
  const bool patched =
      changes.replay(current_->version, cluster_.usage().worth_patching(), [this](NodeId node) {
        uint64_t total = 0;
        for (const Entry* entry : active_) total += uint64_t{entry->weight} * entry->scorer->score(node);
        current_->planes.set(node, total);
      });
  if (!patched) rebuild(current_->planes);
  current_->version = changes.version();
  return current_->planes;
}

void LocalScores::rebuild(BitPlanes& planes) {
  uint64_t largest = 0;
  for (const Entry* entry : active_) largest += uint64_t{entry->weight} * kMaxNodeScore;
  scores_.resize(cluster_.nodes().capacity());
  planes.resize(scores_.size(), largest);
  // With the default weights the sum fits a byte.
  const bool wide = planes.bytes() > 1;
  bytes_.assign(scores_.size(), 0);
  totals_.assign(wide ? scores_.size() : 0, 0);
  for (const Entry* entry : active_) {
    entry->scorer->score_all(scores_);
    if (wide) {
      accumulate_wide(totals_.data(), scores_, entry->weight);
    } else {
      accumulate(bytes_.data(), scores_, static_cast<uint8_t>(entry->weight));
    }
  }
  for (size_t byte = 0; byte < planes.bytes(); ++byte) {
    if (wide) take_byte(bytes_.data(), totals_, byte);
    planes.assign_byte(byte, bytes_);
  }
}

}  // namespace berth
