// The live scheduler's writes to ResourceClaims, on the simulated clock and API server.
#include <gmock/gmock.h>

#include "live/sim/quiet_logs.h"
#include "live/sim/world.h"

namespace berth::sim {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;

// One node, with one device.
struct LiveDevices : testing::Test {
  LiveDevices() {
    world.api.put(NodeModel{"a"});
    devices.publish("a", 1);
    world.run_for(1s);
  }
  ~LiveDevices() override { EXPECT_THAT(world.api.violations(), IsEmpty()); }

  // With a claim of its name.
  void add(const std::string& name, int priority = 0) {
    devices.put({name});
    world.api.put(PodModel{.name = name, .priority = priority, .claim = name});
  }
  const PodModel& pod(const std::string& name) const { return world.api.pods().at(name); }

  QuietLogs quiet;
  World world;
  DeviceModel& devices = world.api.devices();
  Replica& replica = world.start_replica();
};

TEST_F(LiveDevices, APodIsToldNothingUntilItsClaimExists) {
  world.api.put(PodModel{.name = "early", .claim = "late"});
  world.run_for(10s);
  EXPECT_EQ(pod("early").reason, "");
  EXPECT_THAT(world.api.events(), IsEmpty());
  devices.put({"late"});
  world.run_for(1s);
  EXPECT_EQ(pod("early").node, "a");
}

TEST_F(LiveDevices, AWriteInDoubtHoldsItsDeviceEvenAfterItsPodHasGone) {
  std::optional<Request> delayed;
  world.intercept = [&](const Request& request) -> std::optional<Reply> {
    if (!request.path.ends_with("/resourceclaims/first/status")) return std::nullopt;
    delayed = request;
    world.api.remove_pod("first");
    add("second");
    return Reply{.failure = "reset"};
  };
  add("first");
  world.run_for(400ms);
  ASSERT_TRUE(delayed);
  EXPECT_EQ(pod("second").node, "");
  world.run_for(3s);
  EXPECT_EQ(pod("second").node, "a");
  EXPECT_EQ(world.api.serve(*delayed).status, kStatusConflict);
}

TEST_F(LiveDevices, ARefusedBindingGivesTheDeviceBack) {
  world.intercept = [](const Request& request) {
    return request.path.ends_with("/first/binding") ? std::optional(status_reply(403, "denied"))
                                                    : std::nullopt;
  };
  add("first");
  world.run_for(500ms);
  EXPECT_THAT(pod("first").message, HasSubstr("denied"));
  EXPECT_THAT(devices.claims().at("first").devices, IsEmpty());
}

TEST_F(LiveDevices, APreemptorEvictsOnceAndGetsTheDevice) {
  devices.publish("a", 2);
  add("low");
  add("lower", -1);
  world.run_for(1s);
  add("waiting");
  add("urgent", 10);
  world.run_for(20s);
  EXPECT_EQ(pod("urgent").node + pod("low").node + pod("waiting").node, "aa");
  EXPECT_FALSE(world.api.pods().contains("lower"));
}

TEST_F(LiveDevices, APodThatFitsNowhereGivesUpTheDeviceThatAFormerLeaderReserved) {
  world.intercept = [](const Request& request) {
    return request.path.ends_with("/binding") ? std::optional(Reply{.failure = "reset"}) : std::nullopt;
  };
  add("stranded");
  world.run_for(200ms);
  replica.kill();
  ASSERT_EQ(devices.claims().at("stranded").reserved_for.size(), 1);
  world.api.put(NodeModel{"a", 1});
  world.start_replica();
  world.run_for(40s);
  EXPECT_THAT(devices.claims().at("stranded").devices, IsEmpty());
}

TEST_F(LiveDevices, AClusterThatDoesNotServeThemIsScheduledAsBefore) {
  replica.kill();
  world.intercept = [](const Request& request) {
    return request.path.starts_with("/apis/resource.k8s.io") ? std::optional(status_reply(404, "no"))
                                                             : std::nullopt;
  };
  world.start_replica();
  add("claimant");
  world.api.put(PodModel{.name = "plain"});
  world.run_for(30s);
  EXPECT_EQ(pod("plain").node + "," + pod("claimant").node, "a,");
}

// The standby's watch of the claims lags behind the leader's last allocation.
std::vector<std::string> violations_after_failover(bool stale_lists) {
  const QuietLogs quiet;
  World world;
  world.faults.stale_lists = stale_lists;
  world.api.put(NodeModel{"a"});
  world.api.devices().publish("a", 1);
  for (const char* name : {"first", "second"}) world.api.devices().put({name});
  Replica& leader = world.start_replica();
  world.run_for(1s);
  Replica& standby = world.start_replica();
  world.run_for(1s);
  standby.stall(Kind::ResourceClaim, 30s);
  world.api.put(PodModel{.name = "first", .claim = "first"});
  world.run_for(1s);
  leader.kill();
  world.api.put(PodModel{.name = "second", .claim = "second"});
  world.run_for(1min);
  return world.api.violations();
}

TEST(DeviceFailover, OnlyALeaderThatDoesNotCatchUpGivesADeviceTwice) {
  EXPECT_THAT(violations_after_failover(false), IsEmpty());
  EXPECT_THAT(violations_after_failover(true), testing::Contains(HasSubstr("is given twice")));
}

}  // namespace
}  // namespace berth::sim
