// Gangs under the live scheduler, on the simulated clock and API server.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "live/sim/quiet_logs.h"
#include "live/sim/world.h"

namespace berth::sim {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

struct LiveGangs : testing::Test {
  ~LiveGangs() override { EXPECT_THAT(world.api.violations(), IsEmpty()); }

  void add_nodes(int count) {
    for (const int end = nodes + count; nodes < end; ++nodes)
      world.api.put(NodeModel{fmt::format("node-{}", nodes)});
  }
  void add_members(const std::string& gang, int count, PodModel pod = {.millicores = 1000}) {
    pod.gang = gang;
    for (int index = 0; index < count; ++index) {
      pod.name = fmt::format("{}-{}", gang, index);
      world.api.put(pod);
    }
  }
  void add_gang(const std::string& gang, int count, const PodModel& pod = {.millicores = 1000}) {
    world.api.put_group(gang, count);
    add_members(gang, count, pod);
  }
  void start(Duration hold_time = 10min) {
    world.start_replica({.cycle = {.gang_hold_time = hold_time}});
    world.run_for(3s);
  }
  int64_t bound(const std::string& gang) const {
    return std::ranges::count_if(world.api.pods(), [&](const auto& each) {
      return each.second.gang == gang && !each.second.node.empty() && !each.second.terminating;
    });
  }
  const PodModel& pod(const std::string& name) const { return world.api.pods().at(name); }
  std::string metrics() { return world.leader()->metrics.text(); }

  QuietLogs quiet;
  World world;
  int nodes = 0;

  void hold_out_a_small_pod() {
    add_nodes(2);
    world.api.put(PodModel{.name = "endless", .millicores = 100, .node = "node-0"});
    add_gang("job", 2);
    start();
    world.api.put(PodModel{.name = "small"});
    world.run_for(2s);
    ASSERT_EQ(pod("small").node, "");
  }
};

TEST_F(LiveGangs, EveryMemberIsToldHowManyFitUntilAllDo) {
  add_nodes(2);
  add_gang("job", 3);
  start();
  EXPECT_EQ(bound("job"), 0);
  for (const char* name : {"job-0", "job-1", "job-2"}) {
    EXPECT_EQ(pod(name).reason, "Unschedulable");
    EXPECT_EQ(pod(name).message, "gang job needs 3, and 2 fit: 0/2 nodes are available: 2 Insufficient cpu.");
  }
  EXPECT_THAT(metrics(), HasSubstr("berth_waiting_gangs{state=\"unschedulable\"} 1"));
  add_nodes(1);
  world.run_for(1s);
  EXPECT_EQ(bound("job"), 3);
  EXPECT_THAT(metrics(), HasSubstr("berth_waiting_gangs{state=\"unschedulable\"} 0"));
  EXPECT_THAT(metrics(), HasSubstr("berth_gang_wait_duration_seconds_count 1"));
}

TEST_F(LiveGangs, GatedMembersDoNotCount) {
  add_nodes(3);
  add_gang("job", 2);
  PodModel gated{.name = "job-1", .millicores = 1000, .gated = true, .gang = "job"};
  world.api.put(gated);
  start();
  EXPECT_EQ(pod("job-0").message, "gang job needs 2, and only 1 exist without scheduling gates; 1 have one");
  EXPECT_EQ(pod("job-1").reason, "");
  gated = pod("job-1");
  gated.gated = false;
  world.api.put(gated);
  world.run_for(1s);
  EXPECT_EQ(bound("job"), 2);
}

TEST_F(LiveGangs, ARoleThatMayNotReadPodGroupsBindsOthersAndNoMember) {
  add_nodes(3);
  add_gang("job", 2);
  world.api.put(PodModel{.name = "plain"});
  world.intercept = [](const Request& request) -> std::optional<Reply> {
    return request.path.find("/podgroups") != std::string::npos ? std::optional(status_reply(403, "no"))
                                                                : std::nullopt;
  };
  start();
  EXPECT_NE(pod("plain").node, "");
  EXPECT_THAT(pod("job-0").message, StartsWith("gang job waits for its PodGroup of scheduling.x-k8s.io"));
  world.intercept = nullptr;
  world.run_for(3s);
  EXPECT_EQ(bound("job"), 2);
}

TEST_F(LiveGangs, AMemberWhoseBindingFailsKeepsItsRoom) {
  add_nodes(2);
  add_gang("job", 2);
  world.intercept = [](const Request& request) -> std::optional<Reply> {
    return request.path.ends_with("job-1/binding") ? std::optional(status_reply(403, "not yet"))
                                                   : std::nullopt;
  };
  start();
  ASSERT_EQ(bound("job"), 1);
  world.api.put(PodModel{.name = "rival", .millicores = 1000});
  world.run_for(5s);
  world.intercept = nullptr;
  world.run_for(15s);
  EXPECT_EQ(bound("job"), 2);
  EXPECT_EQ(pod("rival").node, "");
}

TEST_F(LiveGangs, NoMemberIsBoundUntilAllHaveTheirDevices) {
  add_nodes(2);
  world.api.devices().publish("node-0", 1);
  world.api.devices().put({"gpu", 1});
  world.api.put_group("job", 2);
  world.api.put(PodModel{.name = "job-0", .gang = "job"});
  world.api.put(PodModel{.name = "job-1", .claim = "gpu", .gang = "job"});
  world.intercept = [](const Request& request) -> std::optional<Reply> {
    return request.path.find("/resourceclaims/gpu") != std::string::npos
               ? std::optional(status_reply(403, "no"))
               : std::nullopt;
  };
  start();
  world.run_for(10s);
  EXPECT_EQ(bound("job"), 0);
  world.intercept = nullptr;
  world.run_for(15s);
  EXPECT_EQ(bound("job"), 2);
}

TEST_F(LiveGangs, MembersThatSucceededCountForTheRetryOfTheLast) {
  add_nodes(2);
  add_gang("job", 2);
  start();
  PodModel done = pod("job-0");
  done.succeeded = true;
  world.api.put(done);
  world.api.remove_pod("job-1");
  world.api.put(PodModel{.name = "job-retry", .millicores = 1000, .gang = "job"});
  world.run_for(2s);
  EXPECT_NE(pod("job-retry").node, "");
}

TEST_F(LiveGangs, AHoldKeepsOutEqualsButNotHigherPrioritiesAndEnds) {
  add_nodes(2);
  world.api.put(PodModel{.name = "endless", .millicores = 100, .node = "node-0"});
  add_gang("job", 2, {.millicores = 1000});
  start(1min);
  EXPECT_THAT(pod("job-0").message, HasSubstr("It holds room on 2 nodes until "));
  EXPECT_THAT(metrics(), HasSubstr("berth_gang_held_nodes 2"));
  world.api.put(PodModel{.name = "equal"});
  world.api.put(PodModel{.name = "higher", .priority = 1});
  world.run_for(50s);
  EXPECT_THAT(pod("equal").message, HasSubstr("2 node(s) had room that is held for a waiting gang"));
  EXPECT_NE(pod("higher").node, "");
  world.run_for(10s);
  EXPECT_NE(pod("equal").node, "");
  EXPECT_THAT(pod("job-0").message, Not(HasSubstr("holds")));
  world.run_for(1min);
  EXPECT_THAT(metrics(), HasSubstr("berth_gang_holds_total 2"));
}

TEST_F(LiveGangs, AHoldLeavesTheRoomThatTheGangDoesNotNeed) {
  add_nodes(1);
  world.api.put(PodModel{.name = "first", .millicores = 150, .node = "node-0"});
  world.api.put(
      PodModel{.name = "lone", .millicores = 100, .app = "other", .avoids = "none", .node = "node-0"});
  world.api.put(NodeModel{"large", 2000});
  world.api.put(PodModel{.name = "second", .millicores = 100, .node = "large"});
  add_gang("job", 2, {.millicores = 900, .app = "job", .avoids = "job"});
  start();
  world.api.put(PodModel{.name = "beside", .millicores = 1000});
  world.run_for(1s);
  EXPECT_EQ(pod("beside").node, "large");
  world.api.remove_pod("first");
  world.run_for(1s);
  EXPECT_EQ(bound("job"), 2);
}

TEST_F(LiveGangs, TwoGangsCannotTakeTurnsAtOneRoomForEver) {
  add_nodes(2);
  world.api.put(PodModel{.name = "endless", .millicores = 100, .node = "node-0"});
  add_gang("left", 2);
  add_gang("right", 2);
  start(1min);
  world.api.put(PodModel{.name = "small"});
  world.run_for(70s);
  EXPECT_NE(pod("small").node, "");
}

TEST_F(LiveGangs, AHoldEndsWithANodeThatTheGangCannotDoWithout) {
  ASSERT_NO_FATAL_FAILURE(hold_out_a_small_pod());
  world.api.put(NodeModel{.name = "node-0", .tainted = true});
  world.run_for(5s);
  EXPECT_EQ(pod("small").node, "node-1");
}

TEST_F(LiveGangs, AHoldEndsWithItsGang) {
  ASSERT_NO_FATAL_FAILURE(hold_out_a_small_pod());
  world.api.remove_pod("job-1");
  world.run_for(2s);
  EXPECT_NE(pod("small").node, "");
}

TEST_F(LiveGangs, AGangIsEvictedWholeOrNotAtAll) {
  add_nodes(3);
  add_gang("low", 3);
  start();
  world.api.put(PodModel{.name = "urgent", .millicores = 1000, .priority = 5});
  world.run_for(10s);
  EXPECT_NE(pod("urgent").node, "");
  EXPECT_EQ(bound("low"), 0);
}

TEST_F(LiveGangs, AThousandWaitingGangsAreRetriedAtAPace) {
  add_nodes(2);
  for (int index = 0; index < 1000; ++index) add_gang(fmt::format("job{}", index), 1, {.millicores = 2000});
  start();
  world.run_for(20s);
  const auto tries = [&] {
    const std::string text = metrics();
    const std::string name = "berth_gang_attempt_duration_seconds_count{result=\"unschedulable\"} ";
    return std::stoi(text.substr(text.find(name) + name.size()));
  };
  const int before = tries();
  for (int index = 0; index < 100; ++index) {
    world.api.put(PodModel{.name = "brief"});
    world.run_for(100ms);
    EXPECT_NE(pod("brief").node, "");
    world.api.remove_pod("brief");
  }
  EXPECT_LE(tries() - before, 6000);
}

}  // namespace
}  // namespace berth::sim
