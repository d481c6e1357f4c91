#include "engine/local_scores.h"

#include "base/vectorize.h"
#include "cluster/cluster.h"

namespace berth::engine {
namespace {

static_assert(LocalScorer::kAtMost == 0x80, "it is gathered as the top bit");

template <class Total>
BERTH_VECTORIZED void accumulate(Total* __restrict totals, uint8_t* __restrict flags,
                                 std::span<const uint8_t> scores, Total weight) {
  for (size_t i = 0; i < scores.size(); ++i) {
    totals[i] += weight * static_cast<uint8_t>(scores[i] & ~LocalScorer::kAtMost);
    flags[i] |= scores[i];
  }
}

template <class Total>
BERTH_VECTORIZED void take_byte(uint8_t* __restrict bytes, std::span<const Total> totals, size_t byte) {
  for (size_t i = 0; i < totals.size(); ++i) bytes[i] = static_cast<uint8_t>(totals[i] >> (8 * byte));
}

}  // namespace

void LocalScores::start(const PodInfo& pod, const NodeSet& feasible) {
  demand_ = pod.demand;
  LocalScorer::Shape& shape = key_.shape;
  shape.clear();
  active_.clear();
  for (const Entry& entry : scorers_) {
    const size_t before = shape.size();
    const bool scores = entry.scorer->prescore(pod, feasible, shape);
    // The length marks where one scorer's part ends, so that different parts never add up to the same shape.
    shape.push_back(scores ? static_cast<int64_t>(shape.size() - before) : -1);
    if (scores) active_.push_back(&entry);
  }
  current_ = &sums_of_shape();

  const Usage::Changes& changes = cluster_.usage().changes();
  batch_.clear();
  if (changes.replay(current_->version, cluster_.usage().worth_patching(),
                     [this](NodeId node) { batch_.push_back(node); })) {
    patch();
  } else {
    rebuild();
  }
  current_->version = changes.version();
}

LocalScores::Sums& LocalScores::sums_of_shape() {
  uint64_t sum = 0;
  for (const int64_t part : key_.shape) sum = std::rotl(sum, 23) + static_cast<uint64_t>(part);
  key_.shape_hash = mix(0, sum);
  if (Sums* known = cache_.find(key_)) return *known;
  if (repeats_.note(key_.hash())) return *cache_.get(key_, [] { return Sums(); });
  passing_.version = Usage::Changes::kNever;
  return passing_;
}

template <class Total>
void LocalScores::add_up(std::vector<Total>& totals) {
  totals.assign(scores_.size(), 0);
  flags_.assign(scores_.size(), 0);
  for (const Entry* entry : active_) {
    entry->scorer->score_all(scores_);
    accumulate(totals.data(), flags_.data(), scores_, static_cast<Total>(entry->weight));
  }
  for (size_t byte = 0; byte < current_->planes.bytes(); ++byte)
    take_byte<Total>(current_->planes.plane(byte).data(), totals, byte);
  gather_top_bits(flags_, current_->unsure);
}

void LocalScores::rebuild() {
  BytePlanes& planes = current_->planes;
  uint64_t largest = 0;
  for (const Entry* entry : active_) largest += uint64_t{entry->weight} * kMaxNodeScore;
  scores_.resize(cluster_.nodes().capacity());
  planes.resize(scores_.size(), largest);
  current_->highest.reset();
  // The default profile's two resource scores need no more than the one plane.
  if (active_.size() == 2 && active_[0]->weight == 1 && active_[1]->weight == 1) {
    if (active_[0]->scorer->try_score_all_with(*active_[1]->scorer, planes.plane(0), current_->unsure))
      return;
    active_[0]->scorer->score_all(planes.plane(0));
    active_[1]->scorer->score_all(scores_);
    return add_unmarked(planes.plane(0), scores_, current_->unsure);
  }
  largest <= UINT16_MAX ? add_up(short_totals_) : add_up(totals_);
}

void LocalScores::score_batch() {
  totals_.assign(batch_.size(), 0);
  for (const Entry* entry : active_) entry->scorer->add_scores(batch_, entry->weight, totals_);
  current_->planes.set(batch_, totals_);
}

void LocalScores::patch() {
  score_batch();
  Sums& sums = *current_;
  for (const NodeId node : batch_) sums.unsure.erase(node);
  if (!sums.highest) return;
  const NodeSet& present = cluster_.nodes().present();
  const uint64_t* total = totals_.data();
  uint64_t highest = *sums.highest;
  for (const NodeId node : batch_) {
    const uint64_t own = *total++;
    const bool is_top = own >= highest && present.contains(node);
    if (is_top && own > highest) {
      highest = own;
      sums.top.clear(sums.top.size());
    }
    sums.top.set(node, is_top);
  }
  sums.highest = highest;
}

// Returns whether any of the nodes was unsure.
bool LocalScores::settle(const NodeSet& nodes) {
  if (!scratch_.assign_common(nodes, current_->unsure)) return false;
  scratch_.list(batch_);
  constexpr size_t kFew = 8;
  for (size_t i = 0; i < std::min(batch_.size(), kFew); ++i)
    cluster_.usage().prefetch(batch_[i], demand_->to_score());
  current_->unsure -= scratch_;
  score_batch();
  return true;
}

// A bound matters only if it would win, so most are never made exact.
uint64_t LocalScores::search(const NodeSet& nodes, NodeSet& best) {
  constexpr int kRounds = 3;  // after which settling all is likely to be quicker
  for (int round = 1;; ++round) {
    best = nodes;
    const uint64_t highest = current_->planes.keep_highest(best);
    const bool settled = settle(best);
    for (size_t i = 0; settled && i < batch_.size(); ++i) {
      if (totals_[i] != highest) best.erase(batch_[i]);
    }
    if (!settled || !best.empty()) return highest;
    if (round == kRounds) settle(nodes);
  }
}

uint64_t LocalScores::highest_among(const NodeSet& nodes, NodeSet& best) {
  assert(&nodes != &best);
  Sums& sums = *current_;
  if (current_ == &passing_) return search(nodes, best);
  if (!sums.highest) sums.highest = search(cluster_.nodes().present(), sums.top);
  if (best.assign_common(nodes, sums.top)) return *sums.highest;
  if (sums.top.empty()) sums.highest.reset();
  return search(nodes, best);
}

}  // namespace berth::engine
