#include "live/serving/reviewer.h"

#include <openssl/sha.h>

#include <algorithm>

#include "input/json/json.h"

namespace berth::live {
namespace {

constexpr Duration kReviewTimeout = std::chrono::seconds(10);

std::string digest_of(const std::string& text) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::vector<std::string> texts_of(Value list) {
  std::vector<std::string> texts;
  for (const Value item : list) texts.emplace_back(item.text());
  return texts;
}

Result<Review> decode_review(const Reply& reply, std::string_view verdict) {
  if (!reply.ok()) return fail(reply.message());
  JsonParser parser;
  const Result<Value> root = parser.parse(reply.body);
  if (!root) return fail("the API server's review is not JSON: " + root.error().cause);
  const Value status = (*root)["status"];
  const Value user = status["user"];
  Caller caller{std::string(user["username"].text()), texts_of(user["groups"]),
                std::string(user["uid"].text())};
  for (const Value extra : user["extra"]) caller.extra[std::string(extra.key())] = texts_of(extra);
  return Review{status[verdict].is_true() && !status["denied"].is_true(), std::move(caller)};
}

}  // namespace

Reviewer::Reviewer(Loop& loop, const Endpoint& api_server, ReviewKind kind)
    : loop_(loop), kind_(std::move(kind)), connection_(loop.connect(api_server)) {}

void Reviewer::ask(std::string body, OnReview on_review) {
  const std::string key = digest_of(body);
  const auto known = remembered_.find(key);
  if (known != remembered_.end() && loop_.now() < known->second.expiry)
    return on_review(known->second.review);

  const auto asked = waiting_.find(key);
  const bool is_new = asked == waiting_.end();
  if (is_new ? waiting_.size() >= kMostInFlight : asked->second.size() >= kMostWaitingForOne) {
    return on_review(fail("too many callers are waiting for the API server's review"));
  }
  waiting_[key].push_back(std::move(on_review));
  if (!is_new) return;
  connection_->send(
      {.method = Method::Post, .path = kind_.path, .body = std::move(body), .timeout = kReviewTimeout},
      [this, key](const Reply& reply) { on_reply(key, reply); }, {});
}

void Reviewer::on_reply(const std::string& key, const Reply& reply) {
  const Result<Review> review = decode_review(reply, kind_.verdict);
  if (review) remember(key, *review);
  const auto waiters = waiting_.extract(key);
  for (const OnReview& on_review : waiters.mapped()) on_review(review);
}

void Reviewer::remember(const std::string& key, const Review& review) {
  if (remembered_.size() >= kMostRemembered && !remembered_.contains(key)) {
    // Refusals go first, so that a flood of strangers does not push out those who belong.
    const auto worth = [now = loop_.now()](const auto& entry) {
      const auto& [old, expiry] = entry.second;
      return std::pair(old.passed && expiry > now, expiry);
    };
    remembered_.erase(std::ranges::min_element(remembered_, {}, worth));
  }
  remembered_[key] = {review, loop_.now() + (review.passed ? kind_.passed_ttl : kind_.failed_ttl)};
}

}  // namespace berth::live
