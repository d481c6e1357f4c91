#include "live/serving/reviewer.h"
#include "support/rooms.h"

#include <gtest/gtest.h>

#include <deque>

namespace berth {
namespace {

using namespace std::chrono_literals;

// A clock that the test moves, and an API server whose replies the test releases.
class Reviews : public testing::Test, public Loop {
 public:
  Instant now() const override { return clock; }
  Time wall_time() const override { return {}; }
  std::unique_ptr<Connection> connect(const Endpoint& /*endpoint*/) override {
    return std::make_unique<Held>(unanswered);
  }

 protected:
  struct Held : Connection {
    explicit Held(std::deque<OnReply>& queue) : calls(queue) {}
    CallId send(Request /*request*/, OnReply on_reply, OnData /*on_data*/) override {
      calls.push_back(std::move(on_reply));
      return calls.size();
    }
    void cancel(CallId /*call*/) override {}
    std::deque<OnReply>& calls;
  };

  void ask(const std::string& question) {
    reviewer.ask(question, [this](const Result<Review>& review) {
      outcomes += !review ? '!' : review->passed ? 'y' : 'n';
    });
  }

  void reply(const std::string& status) {
    ASSERT_FALSE(unanswered.empty());
    unanswered.front()({.status = 201, .body = R"({"status":)" + status + "}"});
    unanswered.pop_front();
  }

  Instant clock;
  std::deque<OnReply> unanswered;
  std::string outcomes;
  Reviewer reviewer{*this, {}, {"/reviews", "allowed", 10s, 5s}};
};

TEST_F(Reviews, EqualQuestionsShareOneRequestAndItsAnswerUntilThatExpires) {
  ask("a");
  ask("a");
  EXPECT_EQ(unanswered.size(), 1);
  reply(R"({"allowed":true})");
  clock += 9s;
  ask("a");
  clock += 1s;
  ask("a");
  reply(R"({"allowed":false})");
  clock += 4s;
  ask("a");
  clock += 1s;
  ask("a");
  EXPECT_EQ(outcomes, "yyynn");
  EXPECT_EQ(unanswered.size(), 1);
}

TEST_F(Reviews, OnlyAPlainYesPasses) {
  for (const char* status : {"{}", R"({"allowed":"true"})", R"({"allowed":true,"denied":true})", "{"}) {
    ask(status);
    reply(status);
  }
  EXPECT_EQ(outcomes, "nnn!");
}

TEST_F(Reviews, QuestionsBeyondTheBoundAreRefusedUnasked) {
  for (size_t i = 0; i <= Reviewer::kMostInFlight; ++i) ask(std::to_string(i));
  EXPECT_EQ(unanswered.size(), Reviewer::kMostInFlight);
  EXPECT_EQ(outcomes, "!");
}

TEST_F(Reviews, AFullMemoryForgetsTheOldestRefusalAndKeepsThoseWhoPassed) {
  ask("member");
  reply(R"({"allowed":true})");
  for (size_t i = 0; i < Reviewer::kMostRemembered; ++i) {
    clock += 1us;
    ask(std::to_string(i));
    reply("{}");
  }
  outcomes.clear();
  for (const char* question : {"member", "0", "1"}) ask(question);
  EXPECT_EQ(outcomes, "yn");
  EXPECT_EQ(unanswered.size(), 1);
}

}  // namespace
}  // namespace berth
