// A Loop whose clock the test moves, and whose requests the test answers.
#pragma once

#include <deque>

#include "client/loop.h"
#include "support/rooms.h"

namespace berth {

class ScriptedLoop final : public Loop {
 public:
  struct Call {
    Request request;
    OnReply on_reply;
    OnData on_data;
    CallId id;
  };

  Instant now() const override { return now_; }
  Time wall_time() const override { return Time(now_.time_since_epoch()); }
  std::unique_ptr<Connection> connect(const Endpoint&) override { return std::make_unique<Line>(*this); }

  void advance(Duration span = {}) {
    const Instant end = now_ + span;
    while (next_timer() <= end) {
      now_ = std::max(now_, next_timer());
      fire_timers();
    }
    now_ = end;
  }

  // Answers the oldest open call.
  void answer(const Reply& reply) {
    const OnReply on_reply = open.at(0).on_reply;
    open.pop_front();
    on_reply(reply);
    advance();
  }
  void answer(int status, std::string body = {}) { answer({.status = status, .body = std::move(body)}); }
  void stream(std::string_view piece) {
    const OnData on_data = open.at(0).on_data;
    on_data({.status = 200}, piece);
  }

  std::vector<std::string> open_paths() const {
    std::vector<std::string> paths;
    for (const Call& call : open) paths.push_back(call.request.path);
    return paths;
  }

  std::deque<Call> open;

 private:
  struct Line final : Connection {
    explicit Line(ScriptedLoop& owner) : loop(owner) {}
    CallId send(Request request, OnReply on_reply, OnData on_data) override {
      loop.open.push_back({std::move(request), std::move(on_reply), std::move(on_data), ++loop.last_call_});
      return loop.last_call_;
    }
    void cancel(CallId id) override {
      std::erase_if(loop.open, [id](const Call& call) { return call.id == id; });
    }
    ScriptedLoop& loop;
  };

  Instant now_ = Instant(std::chrono::hours(1));
  CallId last_call_ = 0;
};

}  // namespace berth
