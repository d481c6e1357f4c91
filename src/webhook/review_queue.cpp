#include "webhook/review_queue.h"

#include <cassert>

namespace berth::webhook {

bool ReviewQueue::push(WaitingReview review, Instant now) {
  const std::scoped_lock lock(mutex_);
  drop_late(now);
  std::deque<WaitingReview>& waiting = by_namespace_[review.ns];
  size_t bytes = review.body.size();
  for (const WaitingReview& each : waiting) bytes += each.body.size();
  if (!waiting.empty() && (waiting.size() >= kMostReviews || bytes > kMostBytes)) return false;
  waiting.push_back(std::move(review));
  return true;
}

std::optional<WaitingReview> ReviewQueue::pop(Instant now) {
  const std::scoped_lock lock(mutex_);
  drop_late(now);
  if (by_namespace_.empty()) return std::nullopt;
  auto next = by_namespace_.upper_bound(last_served_);
  if (next == by_namespace_.end()) next = by_namespace_.begin();
  last_served_ = next->first;
  assert(!next->second.empty());
  WaitingReview review = std::move(next->second.front());
  next->second.pop_front();
  if (next->second.empty()) by_namespace_.erase(next);
  return review;
}

// The server's limit on connections keeps this short.
void ReviewQueue::drop_late(Instant now) {
  for (auto& [ns, waiting] : by_namespace_)
    std::erase_if(waiting, [now](const WaitingReview& each) { return each.deadline <= now; });
  std::erase_if(by_namespace_, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace berth::webhook
