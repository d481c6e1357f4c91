#include "webhook/admission_reviewer.h"

#include "base/log.h"
#include "input/json/json.h"

namespace berth::webhook {
namespace {

// An apply may loosen a LimitRange just before it sends a workload, and the cache hears of that a little
// later. So a refusal is held back for this long, and then judged again.
constexpr Duration kSecondLookAfter = std::chrono::milliseconds(250);
// The chart's, and the longest that a registration can have.
constexpr Duration kUsualTimeout = std::chrono::seconds(5);
constexpr Duration kLongestTimeout = std::chrono::seconds(30);

HttpResponse response_of(std::string_view uid, const ReviewAnswer& answer) {
  return {HttpStatus::Ok, review_json(uid, answer), kJsonType};
}

HttpResponse unchecked(std::string_view uid, const std::string& cause) {
  return response_of(uid, {.warnings = {cause + ", and did not check this"}});
}

}  // namespace

// Half, since the API server rounds its timeout up to a second, and has spent some of it on connecting.
Duration time_to_answer(const HttpTarget& target) {
  const std::vector<std::string> given = values_of(target.query, "timeout");
  const std::optional<Duration> timeout = given.empty() ? std::nullopt : parse_duration(given.front());
  return (timeout > Duration::zero() ? std::min(*timeout, kLongestTimeout) : kUsualTimeout) / 2;
}

// A parser is made for each use: one that was kept would keep the memory of the largest review.
void AdmissionReviewer::submit(HttpRequest request, const Respond& respond) {
  const Instant now = loop_.now();
  JsonParser json;
  const Result<ReviewRequest> review = json.parse(request.body).and_then(read_review);
  if (!review) return respond({HttpStatus::BadRequest, review.error().cause + "\n"});

  const Instant deadline = now + time_to_answer(request.target);
  HttpResponse late = unchecked(review->uid, "berth is busy or cannot reach the API server");
  late.fallback_after = deadline - loop_.now();
  respond(std::move(late));
  if (!queue_.push({std::string(review->ns), std::move(request.body), respond, now, deadline}, now))
    return respond(unchecked(review->uid, "berth is busy with this namespace"));
  loop_.post([this] { next_.set_soon(); });
}

void AdmissionReviewer::judge_next() {
  std::optional<WaitingReview> review = queue_.pop(loop_.now());
  if (!review) return;
  answer(std::move(*review));
  next_.set_soon();
}

void AdmissionReviewer::answer(WaitingReview review) {
  JsonParser json;
  const Result<ReviewRequest> request = json.parse(review.body).and_then(read_review);
  if (!request) return review.respond({HttpStatus::BadRequest, request.error().cause + "\n"});
  if (!cache_.is_current()) {
    return review.respond(unchecked(request->uid, cache_.was_read()
                                                      ? "berth has lost touch with the API server"
                                                      : "berth has not read the cluster yet"));
  }
  const ReviewAnswer verdict = judge_review(cache_.snapshot(), rules_, *request);
  if (loop_.now() >= review.deadline)
    return log_warning("A review took too long, and was allowed", {{"namespace", request->ns}});
  if (!verdict.refusals.empty()) {
    if (!review.was_held) return hold(std::move(review));
    log_info("Refused", {{"namespace", request->ns}, {"reason", verdict.refusals.front()}});
  }
  review.respond(response_of(request->uid, verdict));
}

// A connection can die without a sign, so a refusal also waits for word from the API server.
void AdmissionReviewer::hold(WaitingReview review) {
  cache_.probe();
  review.was_held = true;
  held_.emplace_back(loop_.now() + kSecondLookAfter, std::move(review));
  release_.set_by(held_.front().first);
}

void AdmissionReviewer::release_held() {
  const Instant now = loop_.now();
  while (!held_.empty() && held_.front().first <= now) {
    WaitingReview review = std::move(held_.front().second);
    held_.pop_front();
    if (review.deadline <= now) continue;
    // One that finds no place gets its fallback.
    if (cache_.last_contact() >= review.arrived) {
      queue_.push(std::move(review), now);
    } else {
      hold(std::move(review));
    }
  }
  if (!held_.empty()) release_.set(held_.front().first);
  next_.set_soon();
}

}  // namespace berth::webhook
