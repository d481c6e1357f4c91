#include "engine/local_scores.h"

#include "base/vectorize.h"
#include "cluster/cluster.h"

namespace berth {
namespace {

BERTH_VECTORIZED void accumulate(std::span<uint64_t> totals, std::span<const int32_t> scores,
                                 uint32_t weight) {
  for (size_t i = 0; i < totals.size(); ++i) totals[i] += uint64_t{weight} * static_cast<uint32_t>(scores[i]);
}

}  // namespace

const BitPlanes& LocalScores::of(const PodInfo& pod) {
  shape_.clear();
  active_.clear();
  for (const Entry& entry : scorers_) {
    const size_t before = shape_.size();
    const bool scores = entry.scorer->prescore(pod, shape_);
    // The length marks where one scorer's part ends, so that different parts never add up to the same shape.
    shape_.push_back(scores ? static_cast<int64_t>(shape_.size() - before) : -1);
    if (scores) active_.push_back(&entry);
  }
  current_ = cache_.get(shape_, [] { return Sums{}; });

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
  scores_.resize(cluster_.nodes().capacity());
  totals_.assign(scores_.size(), 0);
  uint64_t largest = 0;
  for (const Entry* entry : active_) {
    entry->scorer->score_all(scores_);
    accumulate(totals_, scores_, entry->weight);
    largest += uint64_t{entry->weight} * kMaxNodeScore;
  }
  planes.assign(totals_, largest);
}

}  // namespace berth
