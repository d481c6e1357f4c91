// Decision records in memory, and on their way to a log that may be slow.
#include <gmock/gmock.h>

#include <future>

#include "base/text.h"
#include "input/json/json.h"
#include "live/records/log_writer.h"
#include "live/records/recent_decisions.h"
#include "support/rooms.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::shared_ptr<const DecisionRecord> placed(std::string_view ns, const std::string& name,
                                             std::string_view node = "a") {
  return std::make_shared<DecisionRecord>(DecisionRecord{.pod = {Symbol(ns), Symbol(name)},
                                                         .uid = name + "-uid",
                                                         .outcome = DecisionRecord::Outcome::Placed,
                                                         .node = Symbol(node)});
}

std::vector<std::string> pods_in(std::string_view lines) {
  std::vector<std::string> pods;
  JsonParser parser;
  for (const std::string_view line : split(trim(lines), '\n')) {
    const Value record = parser.parse(line).value();
    pods.push_back(std::string(record["namespace"].text()) + "/" + std::string(record["name"].text()));
  }
  return pods;
}

TEST(RecentDecisions, AQueryKeepsTheRecordsThatMatchAllOfIt) {
  RecentDecisions recent;
  for (const auto& record : {placed("shop", "web"), placed("lab", "web", "b"), placed("shop", "db", "b")})
    recent.add(record);
  const auto pods = [&](const std::string& query) {
    return pods_in(recent.lines(parse_target("/?" + query).value_or(HttpTarget()).query).value());
  };
  EXPECT_THAT(pods(""), ElementsAre("shop/web", "lab/web", "shop/db"));
  EXPECT_THAT(pods("pod=web"), ElementsAre("shop/web", "lab/web"));
  EXPECT_THAT(pods("pod=lab%2Fweb"), ElementsAre("lab/web"));
  EXPECT_THAT(pods("namespace=shop&node=b"), ElementsAre("shop/db"));
  EXPECT_THAT(pods("uid=db-uid"), ElementsAre("shop/db"));
  EXPECT_THAT(pods("limit=1&pod=web"), ElementsAre("lab/web"));
  EXPECT_THAT(pods("pod=eb"), ElementsAre());
  EXPECT_EQ(recent.lines({{"limit", "-1"}}).error().cause, "limit must be a count");
}

TEST(RecentDecisions, TheOldestMakeRoom) {
  RecentDecisions recent;
  for (size_t i = 0; i < RecentDecisions::kCapacity + 2; ++i) recent.add(placed("shop", std::to_string(i)));
  const std::vector<std::string> pods = pods_in(recent.lines({}).value());
  EXPECT_EQ(pods.size(), RecentDecisions::kCapacity);
  EXPECT_EQ(pods.front(), "shop/2");
}

// A disk that hangs in its first write.
struct Disk {
  std::promise<void> entered;
  std::promise<void> freed;
  std::string content;
};

class HangingLog : public LineLog {
 public:
  explicit HangingLog(std::shared_ptr<Disk> disk) : disk_(std::move(disk)) {}

  Appended append(std::string_view lines) override {
    if (disk_->content.empty()) {
      disk_->entered.set_value();
      disk_->freed.get_future().wait();
    }
    disk_->content += lines;
    return {static_cast<size_t>(std::ranges::count(lines, '\n'))};
  }

 private:
  std::shared_ptr<Disk> disk_;
};

TEST(LogWriter, ADiskThatHangsHoldsUpNeitherDecisionsNorAStop) {
  Metrics metrics;
  const auto disk = std::make_shared<Disk>();
  {
    LogWriter writer(std::make_unique<HangingLog>(disk), metrics);
    const auto record = placed("shop", "web");
    writer.add(record);
    disk->entered.get_future().wait();
    for (size_t i = 0; i < LogWriter::kMostWaiting + 7; ++i) writer.add(record);
  }
  EXPECT_THAT(metrics.text(), HasSubstr("\nberth_decision_log_dropped_records_total 7\n"));
  disk->freed.set_value();
  while (disk.use_count() > 1) std::this_thread::yield();
}

}  // namespace
}  // namespace berth
