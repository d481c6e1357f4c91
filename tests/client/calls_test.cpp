// The watcher and the dispatcher, against scripted replies.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <protozero/pbf_writer.hpp>

#include "client/dispatcher.h"
#include "client/scripted_loop.h"
#include "client/watcher.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string pod(std::string_view name, int version, std::string_view more = "") {
  return fmt::format(
      R"({{"metadata":{{"name":"{}","resourceVersion":"{}"}},"spec":{{{}"containers":[{{"name":"c"}}]}}}})",
      name, version, more);
}
std::string page(std::string_view items, int version, std::string_view next = "") {
  return fmt::format(R"({{"metadata":{{"resourceVersion":"{}","continue":"{}"}},"items":[{}]}})", version,
                     next, items);
}
std::string event(std::string_view type, std::string_view object) {
  return fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", type, object);
}

struct Watching : testing::Test, WatchSink {
  void changed(const Decoded& decoded) override {
    seen.push_back((decoded.problem ? "broken " : "changed ") + decoded.object->meta.name.str());
  }
  void deleted(Kind, const ObjectKey& key) override { seen.push_back("deleted " + key.name.str()); }
  void listed(Kind) override { seen.emplace_back("listed"); }

  void start_with(std::string_view items) {
    watcher.catch_up();
    loop.answer(200, page(items, 10));
    seen.clear();
  }

  ScriptedLoop loop;
  std::unique_ptr<Connection> connection = loop.connect({});
  Watcher watcher{loop, *connection, {.kind = Kind::Pod, .field_selector = "a!=b"}, *this};
  std::vector<std::string> seen;
};

TEST_F(Watching, ListsPageByPageAndThenWatchesFromTheListsVersion) {
  watcher.catch_up();
  EXPECT_THAT(loop.open_paths(), ElementsAre("/api/v1/pods?limit=500&fieldSelector=a%21%3Db"));
  loop.answer(200, page(pod("a", 1), 10, "x/y"));
  EXPECT_FALSE(watcher.is_caught_up());
  EXPECT_THAT(loop.open_paths(), ElementsAre(HasSubstr("&continue=x%2Fy")));
  loop.answer(200, page(pod("b", 2), 10));
  EXPECT_TRUE(watcher.is_caught_up());
  EXPECT_THAT(seen, ElementsAre("changed a", "changed b", "listed"));
  EXPECT_THAT(loop.open_paths(),
              ElementsAre(AllOf(HasSubstr("watch=true"), HasSubstr("resourceVersion=10&"))));
}

TEST_F(Watching, ReadsEventsHoweverTheyAreCutAndResumesFromABookmark) {
  start_with(pod("a", 1));
  const std::string body =
      event("ADDED", pod("b", 11)) + event("DELETED", pod("a", 12)) + event("BOOKMARK", pod("", 30));
  for (const char byte : body) loop.stream({&byte, 1});
  loop.answer({.failure = "reset"});
  loop.advance(1s);
  EXPECT_THAT(seen, ElementsAre("changed b", "deleted a"));
  EXPECT_THAT(loop.open_paths(), ElementsAre(HasSubstr("resourceVersion=30&")));
}

TEST_F(Watching, ListsAgainAfterA410AndReportsOnlyTheDifference) {
  start_with(pod("same", 1) + "," + pod("edited", 2) + "," + pod("gone", 3));
  loop.stream(event("ERROR", R"({"kind":"Status","code":410,"message":"too old"})"));
  loop.advance(1s);
  loop.answer(200, page(pod("same", 1) + "," + pod("edited", 20), 21));
  EXPECT_THAT(seen, ElementsAre("changed edited", "deleted gone", "listed"));
}

TEST_F(Watching, AsksForAllAtOnceWhenItsPagesExpire) {
  watcher.catch_up();
  loop.answer(200, page(pod("a", 1), 10, "more"));
  loop.answer(410);
  loop.advance(1s);
  EXPECT_THAT(loop.open_paths(), ElementsAre(AllOf(HasSubstr("limit=0"), Not(HasSubstr("continue")))));
}

TEST_F(Watching, DoesNotTakeSomeOtherReplyForAnEmptyList) {
  start_with(pod("a", 1));
  watcher.catch_up();
  for (const char* body : {"{}", "<html>", ""}) {
    loop.answer(200, body);
    loop.advance(10s);
  }
  EXPECT_THAT(seen, IsEmpty());
  EXPECT_FALSE(watcher.is_caught_up());
}

TEST_F(Watching, WaitsAsLongAsTheServerAsks) {
  start_with("");
  loop.answer({.status = 429, .retry_after = 7s});
  loop.advance(6s);
  EXPECT_THAT(loop.open, IsEmpty());
  loop.advance(2s);
  EXPECT_THAT(loop.open_paths(), ElementsAre(HasSubstr("watch=true")));
}

TEST_F(Watching, OneOddObjectDoesNotCostTheList) {
  const std::string odd =
      fmt::format(R"("x":{}{},"y":1e999,"z":"\ud800",)", std::string(5000, '['), std::string(5000, ']'));
  watcher.catch_up();
  loop.answer(
      200,
      page(pod("odd", 1, odd) + "," + pod("bad", 2, R"("priority":"high",)") + "," + pod("fine", 3), 10));
  loop.stream(event("MODIFIED", pod("odd", 11, odd)));
  EXPECT_THAT(seen, ElementsAre("changed odd", "broken bad", "changed fine", "listed", "changed odd"));
}

TEST_F(Watching, AnOptionalKindThatIsNotServedIsEmpty) {
  Watcher claims(loop, *connection, {.kind = Kind::ResourceClaim, .optional = true}, *this);
  claims.catch_up();
  loop.answer(404);
  EXPECT_TRUE(claims.is_caught_up());
  watcher.catch_up();
  loop.answer(404);
  EXPECT_FALSE(watcher.is_caught_up());
}

std::string message(std::initializer_list<std::pair<protozero::pbf_tag_type, std::string>> fields) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  for (const auto& [number, content] : fields) writer.add_string(number, content);
  return bytes;
}

TEST(ProtobufWatch, GivesEachWholeFrameAndSurvivesAnyDamage) {
  const std::string object =
      std::string("k8s\0", 4) + message({{2, message({{1, message({{1, "web"}, {6, "7"}})}})}});
  const std::string body = message({{1, "MODIFIED"}, {2, message({{1, object}})}});
  const std::string frame = std::string(3, '\0') + static_cast<char>(body.size()) + body;
  WatchStream stream(Kind::Pod);
  EXPECT_THAT(stream.feed(kProtobufType, frame.substr(0, 9)), IsEmpty());
  const std::vector<WatchEvent> events = stream.feed(kProtobufType, frame.substr(9) + frame);
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[1].content.object->meta.name, "web");
  EXPECT_EQ(events[1].content.object->meta.resource_version, "7");

  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = frame;
    damaged[random.below(damaged.size())] = static_cast<char>(random.next());
    for (const WatchEvent& each : WatchStream(Kind::Pod).feed(kProtobufType, damaged)) {
      EXPECT_TRUE(each.type == WatchEvent::Type::Error || each.content.object);
    }
  }
}

struct Dispatching : testing::Test {
  void start(RateLimit limit = {}) { dispatcher.emplace(loop, loop.connect({}), limit); }
  void submit(Urgency urgency, const std::string& path, int count = 1) {
    for (int each = 0; each < count; ++each) {
      dispatcher->submit(
          urgency, [this, path] { return withdrawn ? std::nullopt : std::optional(Request{.path = path}); },
          [this](const Reply& reply) { replies.push_back(reply); });
    }
  }

  ScriptedLoop loop;
  std::optional<Dispatcher> dispatcher;
  std::vector<Reply> replies;
  bool withdrawn = false;
};

TEST_F(Dispatching, BindingsGoAheadOfStatusAndEvents) {
  start();
  submit(Urgency::Event, "event");
  submit(Urgency::Status, "status");
  submit(Urgency::Binding, "binding");
  loop.advance();
  EXPECT_THAT(loop.open_paths(), ElementsAre("binding", "status", "event"));
}

TEST_F(Dispatching, SlowStatusCallsLeaveRoomForBindings) {
  start();
  submit(Urgency::Status, "status", 1000);
  loop.advance();
  EXPECT_LT(loop.open.size(), 100);
  submit(Urgency::Binding, "binding");
  loop.advance();
  EXPECT_EQ(loop.open_paths().back(), "binding");
}

TEST_F(Dispatching, SendsABurstAndThenKeepsToTheRate) {
  start({.qps = 2, .burst = 5});
  submit(Urgency::Binding, "binding", 20);
  loop.advance();
  EXPECT_EQ(loop.open.size(), 5);
  loop.advance(3s);
  EXPECT_EQ(loop.open.size(), 11);
}

TEST_F(Dispatching, A429PausesOtherCallsTooAndIsTriedAgain) {
  start();
  submit(Urgency::Binding, "first");
  loop.advance();
  loop.answer({.status = 429, .retry_after = 3s});
  submit(Urgency::Binding, "second");
  loop.advance(2900ms);
  EXPECT_THAT(loop.open, IsEmpty());
  loop.advance(100ms);
  EXPECT_THAT(loop.open_paths(), ElementsAre("first", "second"));
  EXPECT_THAT(replies, IsEmpty());
}

TEST_F(Dispatching, GivesUpAfterTenRetries) {
  start();
  submit(Urgency::Status, "status");
  for (int tries = 0; tries < 11; ++tries) {
    loop.advance(1s);
    loop.answer({.status = 429, .retry_after = 1s});
  }
  ASSERT_EQ(replies.size(), 1);
  EXPECT_TRUE(replies[0].had_no_effect());
}

TEST_F(Dispatching, ATryThatMayHaveWorkedIsNeverForgotten) {
  start();
  submit(Urgency::Binding, "binding", 2);
  loop.advance();
  loop.answer({.status = 504, .retry_after = 1s});
  loop.answer({.status = 504, .retry_after = 2s});
  loop.advance(1s);
  loop.answer(403);
  withdrawn = true;
  loop.advance(1s);
  ASSERT_EQ(replies.size(), 2);
  EXPECT_FALSE(replies[0].had_no_effect());
  EXPECT_FALSE(replies[1].had_no_effect());
}

TEST_F(Dispatching, WithdrawingStopsAllButEventsAndCallsInFlight) {
  start();
  submit(Urgency::Binding, "delayed");
  submit(Urgency::Binding, "in flight");
  loop.advance();
  loop.answer(429);
  submit(Urgency::Binding, "waiting");
  submit(Urgency::Event, "event");
  dispatcher->withdraw();
  loop.answer(429);
  loop.advance(5s);
  EXPECT_EQ(replies.size(), 3);
  EXPECT_THAT(loop.open_paths(), ElementsAre("event"));
}

}  // namespace
}  // namespace berth
