#include "client/dispatcher.h"

#include <algorithm>
#include <utility>

namespace berth::client {
namespace {

using namespace std::chrono_literals;

// The most calls in flight, by urgency.
constexpr std::array<size_t, 3> kWindows{48, 8, 48};
constexpr int kMostTries = 10;
constexpr Duration kDefaultPause = 1s;
constexpr double kLowestRate = 1e-6;

size_t index_of(Urgency urgency) { return static_cast<size_t>(urgency); }

Duration interval_of(const RateLimit& limit) {
  if (limit.qps <= 0) return 0s;
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double>(1 / std::max(limit.qps, kLowestRate)));
}

}  // namespace

Dispatcher::Dispatcher(Loop& loop, std::unique_ptr<Connection> connection, RateLimit limit)
    : loop_(loop), limit_(limit), interval_(interval_of(limit)), connection_(std::move(connection)) {}

void Dispatcher::submit(Urgency urgency, Build build, OnReply on_reply) {
  lanes_[index_of(urgency)].waiting.push_back({std::move(build), std::move(on_reply), loop_.now()});
  pump_.set_soon();
}

// What waits here has been decided, and a pod of higher priority that arrives now cannot overtake it.
bool Dispatcher::has_room() const {
  constexpr Duration kLongestWait = 200ms;
  const size_t waiting = lanes_.front().waiting.size();
  return waiting < kWindows.front() && interval_ * static_cast<int64_t>(waiting) < kLongestWait;
}

size_t Dispatcher::unfinished(Urgency urgency) const {
  const Lane& lane = lanes_[index_of(urgency)];
  return lane.waiting.size() + lane.in_flight + lane.delayed;
}

void Dispatcher::Call::give_up() const {
  on_reply({.failure = "the call was withdrawn", .copies_sent = doubtful_copies});
}

void Dispatcher::withdraw() {
  for (const Urgency urgency : {Urgency::Binding, Urgency::Status}) {
    Lane& lane = lanes_[index_of(urgency)];
    for (Call& call : std::exchange(lane.waiting, {})) withdrawn_.push_back(std::move(call));
    lane.delayed = 0;
  }
  for (auto& [when, entry] : std::exchange(delayed_, {})) {
    if (entry.first == Urgency::Event) {
      delayed_.emplace(when, std::move(entry));
    } else {
      withdrawn_.push_back(std::move(entry.second));
    }
  }
  for (auto& [id, call] : in_flight_) call.withdrawn = true;
  pump_.set_soon();
}

void Dispatcher::pump() {
  for (const Call& call : std::exchange(withdrawn_, {})) call.give_up();
  const Instant now = loop_.now();
  while (!delayed_.empty() && delayed_.begin()->first <= now) {
    auto [urgency, call] = std::move(delayed_.extract(delayed_.begin()).mapped());
    --lanes_[index_of(urgency)].delayed;
    lanes_[index_of(urgency)].waiting.push_front(std::move(call));
  }
  if (!delayed_.empty()) pump_.set_by(delayed_.begin()->first);
  for (const Urgency urgency : {Urgency::Binding, Urgency::Status, Urgency::Event}) {
    Lane& lane = lanes_[index_of(urgency)];
    while (!lane.waiting.empty() && lane.in_flight < kWindows[index_of(urgency)]) {
      const Instant token = allowance(urgency) - interval_ * std::max(limit_.burst - 1, 0);
      if (const Instant allowed = std::max(token, lane.paused_until); allowed > now) {
        pump_.set_by(allowed);
        break;
      }
      Call call = std::move(lane.waiting.front());
      lane.waiting.pop_front();
      send(urgency, std::move(call));
    }
    // The server is the bottleneck, and what is less urgent would only take its time.
    if (lane.in_flight >= kWindows[index_of(urgency)]) break;
  }
  if (on_progress_) on_progress_();
}

void Dispatcher::send(Urgency urgency, Call call) {
  const bool permitted = urgency == Urgency::Event || loop_.now() < permit_;
  std::optional<Request> request = permitted ? call.build() : std::nullopt;
  if (!request) return call.give_up();
  if (urgency != Urgency::Event) request->send_by = permit_;
  if (interval_ > 0s) allowance(urgency) = std::max(allowance(urgency), loop_.now()) + interval_;
  ++lanes_[index_of(urgency)].in_flight;
  if (++call.tries == 1 && interval_ > 0s && on_throttled_)
    on_throttled_(request->method, loop_.now() - call.submitted);
  in_flight_.emplace(++last_call_, std::move(call));
  connection_->send(std::move(*request),
                    [this, urgency, id = last_call_](const Reply& reply) { take_reply(urgency, id, reply); },
                    {});
}

void Dispatcher::take_reply(Urgency urgency, CallId id, Reply reply) {
  Call call = std::move(in_flight_.extract(id).mapped());
  Lane& lane = lanes_[index_of(urgency)];
  --lane.in_flight;
  pump_.set_soon();
  const bool slow_down = reply.status == kStatusTooManyRequests || reply.copies_sent == 0;
  const bool again = slow_down || (reply.status / 100 == 5 && reply.retry_after);
  const Instant retry_at = loop_.now() + reply.retry_after.value_or(kDefaultPause);
  if (slow_down) {
    for (size_t each = index_of(urgency); each < lanes_.size(); ++each) {
      lanes_[each].paused_until = std::max(lanes_[each].paused_until, retry_at);
    }
  }
  reply.copies_sent += call.doubtful_copies;
  if (!again || call.withdrawn || call.tries > kMostTries) return call.on_reply(reply);
  if (!reply.had_no_effect()) call.doubtful_copies = reply.copies_sent;
  ++lane.delayed;
  delayed_.emplace(retry_at, std::pair(urgency, std::move(call)));
}

}  // namespace berth::client
