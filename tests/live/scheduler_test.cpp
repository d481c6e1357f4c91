// The whole live scheduler, on the simulated clock and API server.
//
//   BERTH_SIM_SEEDS=10000 build/release/tests/live_test --gtest_filter='*Simulation*'
//   BERTH_SIM_FIRST_SEED=4711 BERTH_SIM_SEEDS=1 ...    repeats one run, with its logs
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "client/url.h"
#include "live/sim/chaos.h"
#include "live/sim/quiet_logs.h"
#include "plugins/registry.h"

namespace berth::sim {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

int64_t setting(const char* name, int64_t otherwise) {
  return parse_integer(process_environment(name)).value_or(otherwise);
}

constexpr int kShards = 4;
// A run takes some twenty times as long under a sanitizer.
#ifdef NDEBUG
constexpr int kUsualSeeds = 400;
#else
constexpr int kUsualSeeds = 24;
#endif

struct Simulation : testing::TestWithParam<int> {};

TEST_P(Simulation, NoFaultBreaksARuleOrStrandsAPod) {
  const int64_t first = setting("BERTH_SIM_FIRST_SEED", 1);
  const int64_t count = setting("BERTH_SIM_SEEDS", kUsualSeeds);
  std::optional<QuietLogs> quiet;
  if (count > 1) quiet.emplace();
  for (int64_t seed = first + GetParam(); seed < first + count; seed += kShards) {
    SCOPED_TRACE(fmt::format("BERTH_SIM_FIRST_SEED={} BERTH_SIM_SEEDS=1", seed));
    World world(static_cast<uint64_t>(seed));
    ASSERT_NO_THROW(run_chaos(world));
    ASSERT_THAT(audit(world), IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(Shard, Simulation, testing::Range(0, kShards));

TEST(SimulationItself, CatchesTheOvercommitOfALeaderThatDoesNotCatchUp) {
  const QuietLogs quiet;
  std::vector<std::string> found;
  for (uint64_t seed = 1; seed <= 1000 && !testing::Value(found, Contains(HasSubstr("overcommits")));
       ++seed) {
    World world(seed);
    world.faults.stale_lists = true;
    run_chaos(world);
    found = world.api.violations();
  }
  EXPECT_THAT(found, Contains(HasSubstr("overcommits")));
}

TEST(SimulationItself, RepeatsARunExactly) {
  const QuietLogs quiet;
  const auto requests = [] {
    World world(7);
    run_chaos(world);
    std::vector<std::string> all;
    for (const Replica& replica : world.replicas) {
      for (const Request& request : replica.sent) all.push_back(request.path + request.body);
    }
    return all;
  };
  EXPECT_TRUE(requests() == requests());
}

struct Live : testing::Test {
  ~Live() override { EXPECT_THAT(world.api.violations(), IsEmpty()); }

  void add(const PodModel& pod) { world.api.put(pod); }
  void add_many(PodModel pod, int count) {
    const std::string stem = pod.name;
    for (int each = 0; each < count; ++each) {
      pod.name = fmt::format("{}-{}", stem, each);
      add(pod);
    }
  }
  void add_node(const std::string& name, int millicores = 1000) {
    world.api.put(NodeModel{name, millicores});
  }
  const PodModel& pod(const std::string& name) const { return world.api.pods().at(name); }
  int64_t bound() const {
    return std::ranges::count_if(world.api.pods(),
                                 [](const auto& each) { return !each.second.node.empty(); });
  }
  std::vector<std::string> events_of(const std::string& name) const {
    std::vector<std::string> found;
    for (const auto& [id, event] : world.api.events()) {
      if (event.pod == name)
        found.push_back(fmt::format("{} x{}: {}", event.reason, event.count, event.note));
    }
    return found;
  }
  void answer(std::string_view path_end, const Reply& reply) {
    world.intercept = [path_end, reply](const Request& request) {
      return request.path.ends_with(path_end) ? std::optional(reply) : std::nullopt;
    };
  }
  static int64_t calls(const Replica& replica, std::string_view path_end) {
    return std::ranges::count_if(replica.sent,
                                 [&](const Request& each) { return each.path.ends_with(path_end); });
  }
  static int64_t decisions(const Replica& replica) {
    const std::string text = replica.metrics.text();
    const std::string_view name = "\nscheduler_scheduling_algorithm_duration_seconds_count ";
    return std::stoll(text.substr(text.find(name) + name.size()));
  }

  QuietLogs quiet;
  World world;
};

TEST_F(Live, APodThatFitsCostsOneBindingAndOneEvent) {
  add_node("a");
  add({"web"});
  const Replica& replica = world.start_replica();
  world.run_for(1min);
  EXPECT_THAT(events_of("web"), ElementsAre("Scheduled x1: Successfully assigned default/web to a"));
  EXPECT_EQ(calls(replica, "/binding"), 1);
  EXPECT_EQ(calls(replica, "/status"), 0);
}

TEST_F(Live, AnUnchangedFailureIsPatchedOnceAndCountedInASeries) {
  add_node("a");
  add({"huge", 5000});
  const Replica& replica = world.start_replica();
  world.run_for(32min);
  EXPECT_EQ(calls(replica, "/status"), 1);
  EXPECT_THAT(events_of("huge"),
              ElementsAre(HasSubstr("FailedScheduling x2: 0/1 nodes are available: 1 Insufficient cpu.")));
  world.api.remove_pod("huge");
  world.run_for(8min);
  EXPECT_THAT(events_of("huge"), ElementsAre(HasSubstr("FailedScheduling x7:")));
}

TEST_F(Live, FreedRoomGoesToTheHighestPriorityAtOnce) {
  add_node("a");
  add({.name = "blocker", .millicores = 1000, .priority = 9, .node = "a"});
  add({"low", 1000, 1});
  world.start_replica();
  world.run_for(20s);
  add({"high", 1000, 2});
  world.run_for(500ms);
  world.api.remove_pod("blocker");
  world.run_for(100ms);
  EXPECT_EQ(pod("high").node, "a");
}

TEST_F(Live, AFloodOfReplicasIsRetriedOnlyAsFarAsThereIsRoom) {
  add_node("a");
  add_many({.name = "running", .millicores = 500, .node = "a"}, 2);
  add_many({"waiting", 250}, 100);
  const Replica& replica = world.start_replica();
  world.run_for(20s);
  const int64_t before = decisions(replica);
  world.api.remove_pod("running-0");
  world.run_for(20s);
  EXPECT_EQ(bound(), 3);
  EXPECT_EQ(decisions(replica) - before, 3);
}

TEST_F(Live, RoomTooSmallForAPodDoesNotWakeIt) {
  add_node("a");
  add_many({.name = "running", .millicores = 500, .node = "a"}, 2);
  for (int size = 501; size < 550; ++size) add({fmt::format("waiting-{}", size), size});
  const Replica& replica = world.start_replica();
  world.run_for(20s);
  const int64_t before = decisions(replica);
  world.api.remove_pod("running-0");
  world.run_for(20s);
  EXPECT_EQ(decisions(replica), before);
}

const std::string kPlainContainer = R"("containers":[{"name":"app"}])";

TEST_F(Live, NodesThatAWaitingPodDoesNotSelectOrTolerateDoNotWakeIt) {
  add_node("a");
  const std::string selector = kPlainContainer + R"(,"nodeSelector":{"pool":"fast"})";
  add({.name = "picky", .spec = selector});
  const Replica& replica = world.start_replica();
  world.run_for(20s);
  const int64_t before = decisions(replica);
  for (int i = 0; i < 100; ++i) add_node(fmt::format("slow-{}", i));
  world.api.put(NodeModel{.name = "reserved", .tainted = true, .pool = "fast"});
  world.run_for(20s);
  EXPECT_EQ(decisions(replica), before);
  world.api.put(NodeModel{.name = "reserved", .pool = "fast"});
  world.run_for(200ms);
  EXPECT_EQ(pod("picky").node, "reserved");
}

TEST_F(Live, ARetryThatFailsForTheSameReasonsWritesNothing) {
  add_node("a");
  add({.name = "follower", .follows = "absent"});
  const Replica& replica = world.start_replica();
  world.run_for(20s);
  add_node("b");
  world.run_for(20s);
  EXPECT_EQ(decisions(replica), 2);
  EXPECT_EQ(calls(replica, "/status"), 1);
  world.run_for(5min);
  EXPECT_THAT(pod("follower").message, HasSubstr("0/2 nodes"));
}

// Each term is held against every pod.
std::string shy_spec(int terms, int variant) {
  std::vector<std::string> list;
  for (int i = 0; i < terms; ++i) {
    list.push_back(
        fmt::format(R"({{"weight":1,"podAffinityTerm":{{"topologyKey":"host","labelSelector":)"
                    R"({{"matchExpressions":[{{"key":"app","operator":"NotIn","values":["v{}-{}"]}}]}}}}}})",
                    variant, i));
  }
  return kPlainContainer +
         R"(,"affinity":{"podAntiAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[)" +
         join(list, ",") + "]}}";
}

TEST_F(Live, CostlyPodsTakeTurnsAndLetOthersPass) {
  // With one node, nothing would be scored.
  for (const char* node : {"a", "b"}) world.api.put(NodeModel{node, 1000000, 1000});
  add_many({.name = "running", .node = "a"}, 300);
  for (int i = 0; i < 3; ++i)
    add({.name = fmt::format("costly-{}", i), .priority = 5, .spec = shy_spec(6000, i)});
  add({"plain"});
  world.start_replica();
  while (pod("plain").node.empty()) world.run_for(10ms);
  EXPECT_LE(bound(), 300 + 2);
  world.run_for(10s);
  EXPECT_EQ(bound(), 300 + 4);
}

TEST_F(Live, ALeaderThatIsStuckGivesWay) {
  add_node("a");
  bool stuck = false;
  const Replica& first =
      world.start_replica({.election = ElectionOptions{.is_stuck = [&stuck] { return stuck; }}});
  world.run_for(1s);
  const Replica& second = world.start_replica();
  world.run_for(1min);
  EXPECT_EQ(world.leader(), &first);
  stuck = true;
  world.run_for(20s);
  EXPECT_EQ(world.leader(), &second);
}

TEST_F(Live, ANewPodDoesNotWaitForTheConditionsOfAFlood) {
  add_node("a");
  add_many({"huge", 5000}, 100);
  world.start_replica({.rate = {5, 1}});
  world.run_for(2s);
  add({"small"});
  world.run_for(500ms);
  EXPECT_EQ(pod("small").node, "a");
  EXPECT_EQ(pod("huge-99").reason, "");
}

TEST_F(Live, ARefusedBindingIsReportedAndBacksOff) {
  add_node("a");
  add({"web"});
  answer("/binding", status_reply(403, "denied by policy"));
  const Replica& replica = world.start_replica();
  world.run_for(30s);
  EXPECT_EQ(pod("web").reason, "SchedulerError");
  EXPECT_EQ(pod("web").message, "running Bind plugin \"DefaultBinder\": denied by policy");
  EXPECT_EQ(calls(replica, "/binding"), 6);  // after 0, 1, 3, 7, 15 and 25 s
}

TEST_F(Live, ABindingInDoubtKeepsItsRoomUntilItIsFencedOff) {
  add_node("a");
  add({"first", 1000});
  world.intercept = [](const Request& request) {
    return request.path.find("/first/") == std::string::npos ? std::nullopt
                                                             : std::optional(Reply{.failure = "reset"});
  };
  world.start_replica();
  world.run_for(1s);
  add({"second", 1000});
  world.run_for(2min);
  EXPECT_EQ(bound(), 0);
  answer("first/binding", {.failure = "reset"});
  world.run_for(10s);
  EXPECT_EQ(pod("second").node, "a");
}

TEST_F(Live, AStoppedLeaderDropsUnsentBindingsAndFreesTheLease) {
  add_node("a", 100000);
  add_many({"web"}, 50);
  Replica& replica = world.start_replica({.rate = {5, 1}});
  world.run_for(2s);
  const int64_t sent = calls(replica, "/binding");
  replica.scheduler->stop();
  world.run_for(1s);
  EXPECT_FALSE(replica.is_alive());
  EXPECT_EQ(world.api.holder(), "");
  EXPECT_EQ(bound(), sent);
  EXPECT_LT(sent, 50);
}

TEST_F(Live, AStoppedLeaderWithABindingInDoubtLeavesTheLeaseToRunOut) {
  add_node("a");
  add({"web"});
  world.intercept = [](const Request& request) {
    return request.path.find("/web/") == std::string::npos ? std::nullopt
                                                           : std::optional(Reply{.failure = "reset"});
  };
  Replica& replica = world.start_replica();
  world.run_for(1s);
  replica.scheduler->stop();
  world.run_for(20s);
  EXPECT_FALSE(replica.is_alive());
  EXPECT_EQ(world.api.holder(), replica.identity);
}

TEST_F(Live, ALeaderThatCannotRenewStopsBindingAndLaterLeadsAgain) {
  add_node("a");
  const Replica& replica = world.start_replica();
  world.run_for(1s);
  answer("/leases/kube-scheduler", status_reply(500, "down"));
  world.run_for(10s);
  add({"web"});
  world.run_for(1min);
  EXPECT_EQ(calls(replica, "/binding"), 0);
  world.intercept = {};
  world.run_for(5s);
  EXPECT_EQ(pod("web").node, "a");
}

TEST_F(Live, AnUnreadablePodClosesItsNodeAndNoOther) {
  add_node("a", 2000);
  add_node("b");
  add({.name = "mystery", .unreadable = true, .node = "a"});
  add({.name = "pending-mystery", .unreadable = true});
  add_many({"web", 1000}, 2);
  world.start_replica();
  world.run_for(10s);
  EXPECT_EQ(pod("web-0").node + "," + pod("web-1").node, "b,");
  world.api.remove_pod("mystery");
  world.run_for(1s);
  EXPECT_EQ(pod("web-1").node, "a");
}

TEST_F(Live, APodThatBecomesUnreadableKeepsItsRoom) {
  add_node("a");
  add({.name = "old", .millicores = 600, .node = "a"});
  world.start_replica();
  world.run_for(1s);
  PodModel old = pod("old");
  old.unreadable = true;
  add(old);
  add({"large", 600});
  add({"small", 400});
  world.run_for(10s);
  EXPECT_EQ(pod("large").node + "," + pod("small").node, ",a");
}

TEST_F(Live, APreemptorChoosesVictimsOnceHoweverLateTheWatchIs) {
  for (const char* node : {"a", "b", "c"}) {
    add_node(node);
    add({.name = fmt::format("victim-{}", node), .millicores = 1000, .node = node});
  }
  Replica& replica = world.start_replica();
  world.run_for(1s);
  add({"urgent", 1000, 10});
  replica.stall(Kind::Pod, 30s);
  world.run_for(2min);
  EXPECT_NE(pod("urgent").node, "");
  EXPECT_EQ(world.api.pods().size(), 3);
  EXPECT_THAT(events_of("victim-" + pod("urgent").node),
              ElementsAre(HasSubstr("Preempted x1: Preempted by pod " + pod("urgent").uid)));
}

TEST_F(Live, EachProfileServesItsNameAndProfilesCanBeReplaced) {
  const auto named = [](const char* name) {
    Profile profile = default_profile();
    profile.scheduler_name = name;
    return LiveProfile{profile};
  };
  add_node("a");
  for (const char* name : {"one", "two", "three"}) add({.name = name, .scheduler = name});
  Replica& replica = world.start_replica({.profiles = {named("one"), named("two")}});
  world.run_for(1s);
  EXPECT_EQ(pod("one").node + pod("two").node + pod("three").node, "aa");
  replica.scheduler->set_profiles({named("three")});
  add({.name = "late", .scheduler = "one"});
  world.run_for(1s);
  EXPECT_EQ(pod("three").node + "," + pod("late").node, "a,");
}

}  // namespace
}  // namespace berth::sim
