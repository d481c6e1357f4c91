// Reviews that wait to be judged. Namespaces take turns, so one tenant's backlog costs another at most one
// review's time. Safe on any thread.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "client/http.h"
#include "server/message.h"
#include "webhook/room.h"

namespace berth::webhook {

struct WaitingReview {
  std::string ns;
  std::string body;
  Respond respond;
  Instant arrived;
  // From then on its caller has had the fallback answer.
  Instant deadline;
  // Whether it was to be refused, and has been held back to be judged again.
  bool was_held = false;
};

class ReviewQueue {
 public:
  // What one namespace may have waiting: half of the server's connections, and of its memory for bodies.
  static constexpr size_t kMostReviews = 256;
  static constexpr size_t kMostBytes = size_t{16} << 20;

  // False if its namespace has too much waiting.
  bool push(WaitingReview review, Instant now);
  // The oldest of the next namespace. Both functions drop the reviews that are past their deadline.
  std::optional<WaitingReview> pop(Instant now);

 private:
  void drop_late(Instant now);

  std::mutex mutex_;
  // None is empty.
  std::map<std::string, std::deque<WaitingReview>> by_namespace_;
  std::string last_served_;
};

}  // namespace berth::webhook
