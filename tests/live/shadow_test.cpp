// berth shadow on the simulated API server: beside bindings that a test makes, and beside a whole scheduler.
//
//   BERTH_SHADOW_SEEDS=1000 build/release/tests/live_test --gtest_filter='ShadowBurst*'
#include "live/shadow/shadow.h"

#include <gmock/gmock.h>

#include "base/format.h"
#include "base/text.h"
#include "client/url.h"
#include "live/shadow/shadow_metrics.h"
#include "live/sim/quiet_logs.h"
#include "live/sim/world.h"
#include "plugins/registry.h"

namespace berth::sim::shadowing {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

std::string spec_with(std::string_view fields, std::string_view container = R"("image":"app")") {
  return fmt::format(R"({}{}"containers":[{{"name":"app","resources":{{"requests":{{"cpu":"10m"}}}},{}}}])",
                     fields, fields.empty() ? "" : ",", container);
}

PodModel spread(std::string name, std::string app = "web", std::string_view key = "pool") {
  const std::string constraints = fmt::format(
      R"("topologySpreadConstraints":[{{"maxSkew":1,"topologyKey":"{}","whenUnsatisfiable":"DoNotSchedule",)"
      R"("labelSelector":{{"matchLabels":{{"app":"{}"}}}}}}])",
      key, app);
  return {.name = std::move(name), .app = std::move(app), .spec = spec_with(constraints)};
}

// Beside a shadow that has read two nodes, a and b, each in a pool of its name.
class Shadowed {
 public:
  explicit Shadowed(uint64_t seed = 1) : world(seed) {
    for (const char* name : {"a", "b"}) world.api.put(NodeModel{.name = name, .pool = name});
  }

  void start(ShadowOptions options = {}, Duration wait = 10s) {
    options.profiles = {default_profile()};
    shadow.emplace(loop, std::move(options));
    world.run_for(wait);
  }

  void create(PodModel pod) {
    pod.created = format_time(loop.wall_time());
    world.api.put(std::move(pod));
  }
  void change(const std::string& name, FunctionRef<void(PodModel&)> edit) {
    PodModel pod = world.api.pods().at(name);
    edit(pod);
    world.api.put(pod);
  }
  void bind(const std::string& name, const std::string& node) {
    change(name, [&](PodModel& pod) {
      pod.node = node;
      pod.scheduled = format_time(loop.wall_time());
      pod.reason.clear();
    });
  }
  void refuse(const std::string& name, const char* reason = "Unschedulable") {
    change(name, [reason](PodModel& pod) {
      pod.reason = reason;
      pod.message = "no room";
    });
  }
  void place(const PodModel& pod, const std::string& node) {
    create(pod);
    bind(pod.name, node);
  }
  void settle() { world.run_for(10s); }

  ShadowFindings finish() {
    shadow->finish();
    world.run_for(30s);
    EXPECT_EQ(shadow->phase(), Shadow::Phase::Finished);
    return shadow->findings();
  }
  // "pod on node: Plugin", for each broken rule.
  std::vector<std::string> broken() {
    std::vector<std::string> found;
    for (const ShadowDifference& each : finish().differences) {
      for (const ExplainedReason& reason : each.bound.reasons)
        found.push_back(fmt::format("{} on {}: {}", each.pod.name, each.bound.name, reason.plugin));
    }
    return found;
  }
  int64_t unsure(ShadowDoubt doubt) const { return shadow->counts().doubts.at(static_cast<size_t>(doubt)); }

  const QuietLogs quiet;
  World world;
  Replica& loop = world.replicas.emplace_back(world);
  std::optional<Shadow> shadow;
};

struct ShadowTest : testing::Test, Shadowed {};

TEST_F(ShadowTest, CountsEachVerdictAndOnlyListsAndWatches) {
  world.api.put(NodeModel{.name = "reserved", .tainted = true});
  start();
  place({.name = "first", .millicores = 500}, "a");
  place({.name = "second"}, "a");
  place({.name = "intruder"}, "reserved");
  settle();
  place({.name = "theirs", .scheduler = "other"}, "reserved");
  create({.name = "static", .node = "reserved"});

  const ShadowFindings found = finish();
  EXPECT_EQ(found.counts.bindings(), 3);
  EXPECT_EQ(found.counts.agreed, 1);
  EXPECT_EQ(found.counts.other_schedulers, 1);
  EXPECT_THAT(found.counts.broken_rules, ElementsAre(Pair("TaintToleration", 1)));
  ASSERT_EQ(found.differences.size(), 2);
  EXPECT_EQ(found.differences[0].bound.reasons.at(0).text(), "is tainted reserved:NoSchedule");
  EXPECT_EQ(found.differences[1].pod.name, "second");
  EXPECT_EQ(found.differences[1].preferred.name, "b");
  EXPECT_GT(found.differences[1].preferred.total, found.differences[1].bound.total);
  EXPECT_THAT(loop.sent, Each(testing::Field(&Request::method, Method::Get)));
  EXPECT_THAT(shadow_metrics_text(found.counts, true),
              HasSubstr("berth_shadow_broken_rules_total{plugin=\"TaintToleration\"} 1\n"));
}

TEST_F(ShadowTest, ATaintBreaksARuleOnlyIfTheSchedulerMustHaveSeenIt) {
  start();
  create({.name = "decided-before"});
  settle();
  world.api.put(NodeModel{.name = "a", .tainted = true, .pool = "a"});
  world.run_for(2s);
  place({.name = "on-a-stale-cache"}, "a");
  settle();
  bind("decided-before", "a");
  place({.name = "late"}, "a");
  EXPECT_THAT(broken(), ElementsAre("late on a: TaintToleration"));
  EXPECT_EQ(unsure(ShadowDoubt::NodeChange), 2);
}

TEST_F(ShadowTest, ANodeThatItsOwnWatchShowsLateBreaksNoRule) {
  world.api.put(NodeModel{.name = "c", .tainted = true});
  start();
  loop.stall(Kind::Node, 4s);
  world.api.put(NodeModel{.name = "c"});
  world.api.put(NodeModel{.name = "d"});
  place({.name = "one"}, "c");
  place({.name = "two"}, "d");
  EXPECT_THAT(broken(), IsEmpty());
  EXPECT_EQ(unsure(ShadowDoubt::NodeChange), 2);
}

TEST_F(ShadowTest, OvercommitIsABrokenRuleOnlyAmongPodsThatTheSchedulerKnew) {
  start();
  for (const char* name : {"one", "two", "three"}) create({.name = name, .millicores = 600});
  create({.name = "static", .millicores = 600, .node = "a"});
  bind("one", "a");
  bind("three", "b");
  bind("two", "b");
  EXPECT_THAT(broken(), ElementsAre("two on b: NodeResourcesFit"));
  EXPECT_EQ(unsure(ShadowDoubt::PodOrder), 1);
}

TEST_F(ShadowTest, ANomineeOrAPodThatGrewBreaksNoRule) {
  create({.name = "resized", .node = "b"});
  start();
  create({.name = "nominee", .millicores = 900, .nominated = "a"});
  place({.name = "one", .millicores = 600}, "a");
  create({.name = "two", .millicores = 600});
  change("resized", [](PodModel& pod) { pod.millicores = 900; });
  bind("two", "b");
  EXPECT_THAT(broken(), IsEmpty());
  EXPECT_EQ(unsure(ShadowDoubt::PodOrder), 2);
}

TEST_F(ShadowTest, AffinityMayRestOnAPodThatIsBoundLaterOrNeverOrHasGone) {
  create({.name = "gone", .app = "gone", .node = "a"});
  start();
  for (const char* app : {"later", "failed", "deleted", "elsewhere"}) create({.name = app, .app = app});
  for (const std::string app : {"later", "failed", "deleted", "elsewhere", "gone"})
    create({.name = "near-" + app, .follows = app});
  world.api.remove_pod("gone");
  world.api.remove_pod("deleted");
  refuse("failed", "SchedulerError");
  for (const std::string app : {"later", "failed", "deleted", "elsewhere", "gone"}) bind("near-" + app, "a");
  bind("elsewhere", "b");
  bind("failed", "b");
  world.run_for(1min);
  bind("later", "a");
  EXPECT_THAT(broken(), ElementsAre("near-elsewhere on a: InterPodAffinity"));
}

TEST_F(ShadowTest, AGroupThatKeepsTogetherStartsInOneDomainOnly) {
  start();
  for (const char* name : {"one", "two", "three"}) create({.name = name, .app = "db", .follows = "db"});
  bind("three", "a");
  bind("one", "b");
  bind("two", "b");
  EXPECT_THAT(broken(), ElementsAre("one on b: InterPodAffinity"));
}

TEST_F(ShadowTest, SkewCountsOnlyIfNoOrderOfTheBurstAvoidsIt) {
  start();
  for (const std::string app : {"even", "uneven"}) {
    for (const char* number : {"1", "2", "3", "4"}) create(spread(app + number, app));
  }
  for (const char* name : {"even1", "even3", "uneven1", "uneven2", "uneven3"}) bind(name, "a");
  for (const char* name : {"even2", "even4", "uneven4"}) bind(name, "b");
  EXPECT_THAT(broken(), ElementsAre("uneven3 on a: PodTopologySpread"));
}

TEST_F(ShadowTest, ANewDomainOrAPodThatLeftAnotherExplainsSkew) {
  start();
  place(spread("web1"), "a");
  place(spread("web2"), "b");
  place(spread("db1", "db"), "a");
  place(spread("db2", "db"), "b");
  settle();
  world.api.remove_pod("db2");
  place(spread("db3", "db"), "a");
  settle();
  world.api.put(NodeModel{.name = "c", .pool = "c"});
  world.run_for(1s);
  place(spread("web3"), "a");
  settle();
  place(spread("web4"), "b");
  EXPECT_THAT(broken(), ElementsAre("web4 on b: PodTopologySpread"));
}

TEST_F(ShadowTest, WhatARelistHidesIsUnsureAndJudgingResumes) {
  world.api.put(NodeModel{.name = "c", .tainted = true});
  start();
  create({.name = "hidden"});
  settle();
  loop.break_watches(status_reply(410, "too old"));
  world.run_for(1ms);
  world.api.put(NodeModel{.name = "c"});
  bind("hidden", "c");
  world.api.put(NodeModel{.name = "c", .tainted = true});
  world.run_for(20s);
  place({.name = "seen"}, "c");
  EXPECT_THAT(broken(), ElementsAre("seen on c: TaintToleration"));
  EXPECT_EQ(unsure(ShadowDoubt::Unwatched), 1);
}

TEST_F(ShadowTest, OnlyAWatchThatStaysDownIsAnInterruption) {
  world.api.put(NodeModel{.name = "c", .tainted = true});
  start();
  loop.break_watches({.failure = "timed out"});
  world.run_for(1s);
  place({.name = "after-a-timeout"}, "c");
  settle();
  EXPECT_EQ(shadow->findings().interrupted, 0s);

  world.faults.outage_until = world.now() + 20s;
  loop.break_watches({.failure = "reset"});
  settle();
  EXPECT_FALSE(shadow->is_current());
  world.run_for(25s);
  place({.name = "while-the-scheduler-recovers"}, "c");
  EXPECT_THAT(broken(), ElementsAre("after-a-timeout on c: TaintToleration"));
  EXPECT_EQ(unsure(ShadowDoubt::Unwatched), 1);
  EXPECT_GT(shadow->findings().interrupted, 20s);
}

TEST_F(ShadowTest, AnInterruptionWhilePodsWaitExcusesOnlyWhatItCouldHaveHidden) {
  world.api.put(NodeModel{.name = "c", .tainted = true});
  start();
  for (const PodModel& pod :
       {PodModel{.name = "resumed"}, {.name = "relisted"}, {.name = "near", .follows = "brief"}})
    create(pod);
  settle();
  world.faults.outage_until = world.now() + 10s;
  loop.break_watches({.failure = "reset"});
  world.run_for(1min);
  bind("resumed", "c");
  settle();

  loop.break_watches(status_reply(410, "too old"), Kind::Pod);
  world.run_for(1ms);
  create({.name = "brief", .app = "brief", .node = "a"});
  world.api.remove_pod("brief");
  settle();
  bind("relisted", "c");
  bind("near", "a");
  EXPECT_THAT(broken(), ElementsAre("resumed on c: TaintToleration", "relisted on c: TaintToleration"));
  EXPECT_EQ(unsure(ShadowDoubt::Unwatched), 1);
}

TEST_F(ShadowTest, APodThatWaitedBeforeTheStartIsJudgedOnceTheSchedulerHasPaused) {
  for (const char* name : {"under-way", "after-a-pause"}) create({.name = name});
  place({.name = "just-bound"}, "a");
  world.api.put(NodeModel{.name = "c", .tainted = true});
  start({}, 1s);
  bind("under-way", "c");
  settle();
  bind("after-a-pause", "c");
  EXPECT_THAT(broken(), ElementsAre("after-a-pause on c: TaintToleration"));
  EXPECT_EQ(unsure(ShadowDoubt::Unwatched), 1);
}

TEST_F(ShadowTest, APodThatItsOwnWatchShowsLateIsNotTakenForYoungerThanATaint) {
  start();
  place({.name = "on-time"}, "b");
  settle();
  loop.stall(Kind::Pod, 40s);
  place({.name = "delayed"}, "a");
  settle();
  world.api.put(NodeModel{.name = "a", .tainted = true, .pool = "a"});
  world.run_for(1min);
  EXPECT_THAT(broken(), IsEmpty());
  EXPECT_EQ(unsure(ShadowDoubt::NodeChange), 1);
}

TEST_F(ShadowTest, AScoreThatAnotherOrderExplainsIsUnsure) {
  start();
  create({.name = "large", .millicores = 800});
  create({.name = "small"});
  place({.name = "medium", .millicores = 300}, "a");
  world.run_for(2s);
  bind("small", "a");
  bind("large", "b");
  const ShadowFindings found = finish();
  EXPECT_EQ(found.counts.agreed, 2);
  EXPECT_EQ(unsure(ShadowDoubt::PodOrder), 1);
}

TEST_F(ShadowTest, APodWithAFieldThatBerthDoesNotKnowBreaksNoRule) {
  start();
  place({.name = "newer", .spec = spec_with(R"("workloadRef":{"name":"job","podGroup":"workers"})")}, "a");
  EXPECT_THAT(broken(), IsEmpty());
  EXPECT_EQ(unsure(ShadowDoubt::NotJudged), 1);
}

TEST_F(ShadowTest, AServerThatKeepsFailingIsGivenUp) {
  world.intercept = [](const Request& /*request*/) { return status_reply(500, "etcd is down"); };
  start({}, 2min);
  EXPECT_THAT(shadow->failure().value().cause, HasSubstr("etcd is down"));
}

TEST_F(ShadowTest, AGangsMemberMayWaitThoughItWouldFitByItself) {
  start();
  create({.name = "member", .gang = "job"});
  refuse("member");
  world.run_for(10min);
  EXPECT_EQ(finish().counts.left_pending, 0);
}

TEST_F(ShadowTest, APodLeftPendingCountsOnceAndOnlyAfterTheSchedulerHadItsChance) {
  create({.name = "blocker-a", .millicores = 600, .node = "a"});
  create({.name = "blocker-b", .millicores = 600, .node = "b"});
  start();
  create({.name = "untried"});
  for (const auto& [name, millicores] : {std::pair("stuck", 100), {"huge", 2000}, {"retried", 700}}) {
    create({.name = name, .millicores = millicores});
    refuse(name);
  }
  world.run_for(1min);
  world.api.remove_pod("blocker-a");
  world.run_for(9s);
  bind("retried", "a");
  world.run_for(10min);
  const ShadowFindings found = finish();
  EXPECT_EQ(found.counts.left_pending, 1);
  ASSERT_EQ(found.differences.size(), 1);
  EXPECT_EQ(found.differences[0].pod.name, "stuck");
  EXPECT_EQ(found.differences[0].message, "no room");
}

TEST_F(ShadowTest, ItEndsWhenTheTimeIsUpAndKeepsOnlyTheLatestDifferences) {
  world.api.put(NodeModel{.name = "c", .slots = 1000, .tainted = true});
  start({.duration = 1min});
  place({.name = "rare", .millicores = 2000}, "a");
  for (int i = 0; i < 250; ++i) place({.name = fmt::format("pod-{}", i), .millicores = 1}, "c");
  world.run_for(1min);
  ASSERT_EQ(shadow->phase(), Shadow::Phase::Finished);
  const ShadowFindings found = shadow->findings();
  EXPECT_EQ(found.counts.infeasible, 251);
  EXPECT_EQ(found.omitted_differences(), 50);
  EXPECT_THAT(broken(),
              testing::IsSupersetOf({"rare on a: NodeResourcesFit", "pod-249 on c: TaintToleration"}));
}

TEST_F(ShadowTest, ItNamesEveryRightThatItLacks) {
  world.intercept = [](const Request& request) -> std::optional<Reply> {
    const std::optional<Kind> kind = collection_of(request);
    if (kind != Kind::Node && kind != Kind::ReplicaSet) return std::nullopt;
    return status_reply(403, "forbidden");
  };
  start();
  ASSERT_EQ(shadow->phase(), Shadow::Phase::Finished);
  EXPECT_THAT(shadow->failure().value().cause, HasSubstr("may not list nodes, replicasets.apps;"));
}

TEST(ShadowMemory, HistoryIsDroppedEvenWhileAPodWaitsForever) {
  ObservedCluster observed;
  Instant now(1h);
  const auto see = [&](const std::string& name, const char* node, bool exists) {
    auto pod = std::make_shared<Pod>();
    pod->kind = Kind::Pod;
    pod->meta.name = Symbol(name);
    pod->node_name = Symbol(node);
    observed.observe(
        {.at = now, .kind = Kind::Pod, .key = pod->meta.key(), .object = exists ? pod : nullptr});
    observed.apply_next();
  };
  see("forever", "", true);
  for (int minute = 0; minute < 24 * 60; ++minute, now += 1min) {
    const std::string name = fmt::format("job-{}", minute);
    see(name, "", true);
    see(name, "a", true);
    see(name, "a", false);
    observed.trim(5s);
  }
  EXPECT_EQ(observed.pod_history().size(), 16);
  EXPECT_EQ(observed.latest_bindings().size(), 1);
  EXPECT_EQ(observed.stamp({{}, Symbol("job-0")}), nullptr);
}

PodModel mixed_pod(World& world, int number) {
  const std::string name = fmt::format("pod-{}", number);
  const std::string group = std::to_string(number / 40);
  switch (world.random.below(9)) {
    case 0:
      return {.name = name, .app = "apart" + group, .avoids = "apart" + group};
    case 1:
      return {.name = name, .millicores = 10, .follows = "apart" + group};
    case 2:
      return {.name = name, .millicores = 10, .app = "together" + group, .follows = "together" + group};
    case 3:
    case 4:
      return spread(name, "spread" + group);
    case 5:
      return {.name = name, .spec = spec_with(R"("nodeSelector":{"pool":"b"})")};
    case 6:
      return {.name = name, .spec = spec_with("", R"("ports":[{"containerPort":80,"hostPort":80}])")};
    default:
      return {.name = name, .millicores = 600, .priority = static_cast<int>(world.random.below(2))};
  }
}

// What others do meanwhile.
void disturb(Shadowed& cluster, int number) {
  World& world = cluster.world;
  const std::string node = fmt::format("spot-{}", world.random.below(3));
  const std::string pod = fmt::format("pod-{}", world.random.below(number + 1));
  switch (world.random.below(4)) {
    case 0:
      return world.api.put(NodeModel{.name = node,
                                     .millicores = world.chance(0.5) ? 500 : 1000,
                                     .tainted = world.chance(0.3),
                                     .pool = std::string(1, static_cast<char>('a' + world.random.below(3)))});
    case 1:
      if (world.api.nodes().contains(node)) world.api.remove_node(node);
      return;
    case 2:
      if (world.api.pods().contains(pod)) world.api.remove_pod(pod);
      return;
    default:
      PodModel placed = mixed_pod(world, number);
      placed.name += "-static";
      placed.node = node;
      cluster.create(placed);
  }
}

// berth schedules, perhaps less a filter. A faulty network delays, loses and refuses its calls.
ShadowCounts burst(uint64_t seed, bool faulty, std::string_view without = {}) {
  Shadowed cluster(seed);
  World& world = cluster.world;
  for (int i = 0; i < 6; ++i)
    world.api.put(NodeModel{.name = fmt::format("n{}", i), .tainted = i == 0, .pool = i == 1 ? "b" : "a"});
  Profile profile = default_profile();
  std::erase_if(profile.filters, [without](const auto& each) { return each.name == without; });
  Replica& scheduler = world.start_replica({.profiles = {{profile}}});
  cluster.start({.max_lag = faulty ? 30s : 5s});
  world.faults.rate = faulty ? 0.1 : 0;
  for (int number = 0; number < 120; ++number) {
    cluster.create(mixed_pod(world, number));
    if (world.chance(0.2)) disturb(cluster, number);
    if (world.chance(0.02)) scheduler.stall(world.chance(0.5) ? Kind::Node : Kind::Pod, 3s);
    if (world.chance(0.02)) cluster.loop.stall(Kind::Node, 3s);
    if (without.empty() && world.chance(0.01)) {
      cluster.loop.break_watches(status_reply(world.chance(0.5) ? 410 : 500, "injected"),
                                 world.chance(0.5) ? Kind::Node : Kind::Pod);
    }
    world.run_for(world.chance(0.03) ? 20s : world.up_to(5ms));
  }
  world.run_for(1min);
  return cluster.finish().counts;
}

TEST(ShadowBurst, ReorderedBindingsAndStaleCachesBreakNoRule) {
  const int64_t seeds = parse_integer(process_environment("BERTH_SHADOW_SEEDS")).value_or(8);
  int64_t agreed = 0;
  int64_t unsure = 0;
  for (int64_t seed = 1; seed <= seeds; ++seed) {
    const ShadowCounts counts = burst(static_cast<uint64_t>(seed), seed % 2 == 0);
    EXPECT_THAT(counts.broken_rules, IsEmpty()) << "seed " << seed;
    EXPECT_EQ(counts.left_pending, 0) << "seed " << seed;
    agreed += counts.agreed;
    unsure += counts.unsure();
  }
  EXPECT_GT(agreed, 0);
  EXPECT_GT(unsure, 0);
}

TEST(ShadowBurst, ASchedulerWithoutAFilterIsFoundOut) {
  for (const char* plugin : {"TaintToleration", "NodeAffinity", "NodeResourcesFit", "NodePorts",
                             "InterPodAffinity", "PodTopologySpread"})
    EXPECT_THAT(burst(1, false, plugin).broken_rules, ElementsAre(Key(plugin)));
}

}  // namespace
}  // namespace berth::sim::shadowing
