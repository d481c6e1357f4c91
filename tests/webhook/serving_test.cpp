#include <gmock/gmock.h>

#include <fstream>

#include "server/tls_peers.h"
#include "webhook/admission_reviewer.h"
#include "webhook/callers.h"

namespace berth {
namespace {

using namespace std::chrono_literals;

class Tokens : public testing::Test {
 protected:
  void write(const std::string& text) const { std::ofstream(file) << text; }

  Pki pki;
  // In a folder that is removed.
  const std::string file = pki.issue("/CN=unused").key;
};

TEST_F(Tokens, EachLineOfTheFileIsGoodAndNothingElse) {
  write("first\r\n\n second \n");
  Callers callers = Callers::open({file}).value();
  for (const char* good : {"first", "second"}) EXPECT_TRUE(callers.admit(good, {})) << good;
  for (const char* bad : {"", "firs", "first1", "FIRST", "first/", " second "})
    EXPECT_FALSE(callers.admit(bad, {})) << bad;
}

TEST_F(Tokens, AChangeCountsAtOnceAndAnUnusableFileAdmitsNobody) {
  write("old");
  Callers callers = Callers::open({file}).value();
  write("new");
  EXPECT_FALSE(callers.admit("old", {}));
  EXPECT_TRUE(callers.admit("new", {}));
  std::filesystem::remove(file);
  EXPECT_FALSE(callers.admit("new", {}));
  EXPECT_FALSE(callers.admit("", {}));
}

TEST_F(Tokens, AFileThatProvesNothingIsAnErrorAtTheStart) {
  write(" \n");
  EXPECT_EQ(Callers::open({.tokens = file}).error().text(), file + ": holds no token");
  EXPECT_EQ(Callers::open({.client_ca = file}).error().text(), file + ": holds no PEM certificate");
}

TEST(Deadline, IsWellWithinTheTimeoutOfTheApiServer) {
  const auto time_for = [](std::string_view target) { return time_to_answer(parse_target(target).value()); };
  EXPECT_EQ(time_for("/validate?timeout=1s"), 500ms);
  EXPECT_EQ(time_for("/validate?timeout=10s"), 5s);
  EXPECT_EQ(time_for("/validate?timeout=9h"), 15s);
  for (const char* target : {"/validate", "/validate?timeout=soon", "/validate?timeout=-1s"})
    EXPECT_EQ(time_for(target), 2500ms) << target;
}

class Queue : public testing::Test {
 protected:
  bool push(const std::string& ns, const std::string& body, Duration deadline = 1h) {
    return queue.push({.ns = ns, .body = body, .deadline = Instant(deadline)}, now);
  }
  std::string pop() { return queue.pop(now).value_or(WaitingReview{.body = "none"}).body; }

  ReviewQueue queue;
  Instant now;
};

TEST_F(Queue, NamespacesTakeTurns) {
  for (const char* body : {"busy 1", "busy 2", "busy 3"}) push("busy", body);
  EXPECT_EQ(pop(), "busy 1");
  push("another", "another 1");
  push("quiet", "quiet 1");
  for (const char* body : {"quiet 1", "another 1", "busy 2", "busy 3", "none"}) EXPECT_EQ(pop(), body);
}

TEST_F(Queue, OneNamespaceCannotTakeAllTheRoomAndLateReviewsGiveItBack) {
  for (size_t i = 0; i < ReviewQueue::kMostReviews; ++i) ASSERT_TRUE(push("many", "late", 1s));
  ASSERT_TRUE(push("large", std::string(ReviewQueue::kMostBytes, 'x'), 1s));
  EXPECT_FALSE(push("many", "x"));
  EXPECT_FALSE(push("large", "x"));
  EXPECT_TRUE(push("other", "other"));
  now += 1s;
  EXPECT_TRUE(push("many", "in time"));
  for (const char* body : {"in time", "other", "none"}) EXPECT_EQ(pop(), body);
}

}  // namespace
}  // namespace berth
