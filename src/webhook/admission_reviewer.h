// Judges waiting reviews against the watched cluster. It takes one in each turn of the loop, so that the
// watches keep up. For the loop's thread, but for submit().
#pragma once

#include "client/system_loop.h"
#include "webhook/judge.h"
#include "webhook/review_queue.h"
#include "webhook/watched_snapshot.h"

namespace berth::webhook {

class AdmissionReviewer {
 public:
  AdmissionReviewer(SystemLoop& loop, WatchedSnapshot& cache, WebhookRules rules)
      : loop_(loop), cache_(cache), rules_(std::move(rules)) {}

  void set_profiles(std::vector<Profile> profiles) { rules_.profiles = std::move(profiles); }

  // Safe on any thread. The request is answered before its caller gives up, however busy the loop is.
  void submit(HttpRequest request, const Respond& respond);

 private:
  void judge_next();
  void answer(WaitingReview review);
  void hold(WaitingReview review);
  void release_held();

  SystemLoop& loop_;
  WatchedSnapshot& cache_;
  WebhookRules rules_;
  ReviewQueue queue_;
  // Refusals that wait to be judged again, each with when.
  std::deque<std::pair<Instant, WaitingReview>> held_;
  Timer next_{loop_, [this] { judge_next(); }};
  Timer release_{loop_, [this] { release_held(); }};
};

// How long a review may go unanswered, given the timeout that the API server puts in the query.
Duration time_to_answer(const HttpTarget& target);

}  // namespace berth::webhook
