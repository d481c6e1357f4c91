#include <gmock/gmock.h>

#include "base/format.h"
#include "cluster/cluster.h"
#include "config/loading.h"
#include "engine/engine.h"
#include "support/world.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

const Time kNoon = parse_time("2026-01-01T12:00:00Z").value_or(Time());
const PodYaml kBothRequests{.requests = "cpu: 1, memory: 1Gi"};

Profile own_profile(const std::string& fields = "") {
  return load_with_own_plugins(kHead + "profiles: [{" + fields + "}]").value().profiles.front();
}

Profile policy_profile(const std::string& provider) {
  return load_configuration({.algorithm_provider = provider}).value().profiles.front();
}

// As in OpenShift's bug 1485464: one node is crowded, and one much emptier than the rest.
std::string lopsided_cluster() {
  std::string yaml;
  for (int node = 0; node < 100; ++node) {
    const std::string name = fmt::format("node-{}", node);
    yaml += node_yaml(name, {.allocatable = "cpu: 4, memory: 16Gi, pods: 250"});
    const int pods = node < 2 ? std::array{198, 14}.at(node) : 31 + node % 3;
    for (int i = 0; i < pods; ++i)
      yaml += pod_yaml(fmt::format("{}-{}", name, i), {.node = name, .status = "phase: Running"});
  }
  return yaml;
}

enum class Life : uint8_t { Long, Short };

std::map<std::string, int> burst(const Profile& profile, Life life, const PodYaml& parts = {}) {
  static const std::vector<ObjectPtr> objects = objects_of(lopsided_cluster());
  World world("", profile);
  for (const ObjectPtr& object : objects) world.cluster().put(object);
  std::map<std::string, int> counts;
  for (int i = 0; i < 40; ++i) {
    const Decision decision = world.engine().decide(pod_of(pod_yaml(fmt::format("new-{}", i), parts)));
    world.cluster().assume(decision.placement);
    ++counts[decision.placement.node.str()];
    if (life == Life::Short) world.cluster().erase(Kind::Pod, decision.placement.pod->meta.key());
  }
  return counts;
}

int most(const std::map<std::string, int>& counts) {
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->second;
}

std::string ended_pod(const std::string& name, const std::string& placed) {
  return pod_yaml(name, {.node = "a",
                         .status = "phase: Succeeded, conditions: [{type: PodScheduled, status: 'True', "
                                   "lastTransitionTime: '2026-01-01T" +
                                   placed + "Z'}]"});
}

int64_t score_of_a(World& world) { return world.judge(pod_yaml("probe")).scores.at("PodDensity").at("a"); }

TEST(PodDensity, ABurstOfPodsWithoutRequestsSpreadsOutAndAvoidsTheCrowdedNode) {
  for (const Profile& profile : {own_profile(), policy_profile("DefaultProvider")}) {
    const auto lasting = burst(profile, Life::Long);
    EXPECT_LE(most(lasting), 2);
    EXPECT_FALSE(lasting.contains("node-0"));
    EXPECT_LE(most(burst(profile, Life::Short)), 3);
  }
}

TEST(PodDensity, WithoutItTheEmptiestNodeTakesEveryShortLivedPod) {
  EXPECT_EQ(burst(profile_of(), Life::Short).at("node-1"), 40);
}

TEST(PodDensity, ItYieldsToTheWeakestPreferredAffinity) {
  const PodYaml prefers{
      .spec =
          "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: "
          "1, preference: {matchFields: [{key: metadata.name, operator: In, values: [node-7]}]}}]}}"};
  EXPECT_EQ(burst(own_profile(), Life::Long, prefers).at("node-7"), 40);
}

TEST(PodDensity, ItDoesNotTipTheBalanceBetweenAPreferenceAndTheDefaultSpread) {
  const auto replicas_on_a = [](const Profile& profile, const std::string& affinity) {
    std::string cluster =
        object_yaml("v1", "Service", "name: web", "spec: {selector: {app: web}}") +
        pod_yaml("friend", {.node = "a", .labels = "app: friend", .status = "phase: Running"});
    for (const std::string name : {"a", "b", "c"})
      cluster += node_yaml(name, {.labels = "topology.kubernetes.io/zone: " + name});
    World world(cluster, profile);
    const PodYaml web{.labels = "app: web", .spec = "affinity: {" + affinity + "}"};
    int count = 0;
    for (int i = 0; i < 10; ++i)
      count += world.place(pod_yaml(fmt::format("web-{}", i), web)).node == "a" ? 1 : 0;
    return count;
  };
  const std::string weakly = "Affinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, ";
  for (const std::string& affinity :
       {"node" + weakly + "preference: {matchFields: [{key: metadata.name, operator: In, values: [a]}]}}]}",
        "pod" + weakly +
            "podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: "
            "friend}}}}]}"})
    EXPECT_GE(replicas_on_a(own_profile(), affinity), replicas_on_a(profile_of(), affinity)) << affinity;
}

TEST(PodDensity, ABurstSpreadsOverTheNodesThatItPrefers) {
  const PodYaml prefers{
      .spec =
          "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, "
          "preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1, "
          "node-3]}]}}]}}"};
  const auto counts = burst(own_profile(), Life::Short, prefers);
  EXPECT_EQ(counts.size(), 2);
  EXPECT_LE(most(counts), 21);
}

TEST(PodDensity, ALongBurstOnAFewNodesStaysSpread) {
  World world(node_yaml("a", {.allocatable = "cpu: 64, memory: 256Gi, pods: 110"}) +
                  node_yaml("b", {.allocatable = "cpu: 200m, memory: 1Gi, pods: 110"}),
              own_profile());
  int on_a = 0;
  for (int i = 0; i < 100; ++i) {
    const std::string name = fmt::format("job-{}", i);
    on_a += world.place(pod_yaml(name)).node == "a" ? 1 : 0;
    world.cluster().erase(Kind::Pod, pod_of(pod_yaml(name))->meta.key());
  }
  EXPECT_NEAR(on_a, 50, 1);
}

TEST(PodDensity, APodThatHasEndedCountsOnceAndForFiveMinutes) {
  World world(node_yaml("a") + node_yaml("b"), own_profile());
  world.cluster().advance(kNoon);
  world.put(ended_pod("old", "11:50:00") + ended_pod("new", "11:58:00") + ended_pod("new", "11:58:00"));
  EXPECT_EQ(score_of_a(world), 70);
  world.cluster().advance(kNoon + 2min + 50s);
  EXPECT_EQ(score_of_a(world), 70);
  world.cluster().advance(kNoon + 3min);
  EXPECT_EQ(score_of_a(world), 100);
}

TEST(PodDensity, AClockThatIsSetBackLeavesNoArrivalsBehind) {
  World world(node_yaml("a") + node_yaml("b"), own_profile());
  world.cluster().advance(kNoon);
  world.put(ended_pod("new", "12:00:00"));
  world.cluster().advance(kNoon - 24h);
  EXPECT_EQ(score_of_a(world), 100);
}

TEST(PodDensity, APodCountsUntilItHasStarted) {
  World world(node_yaml("a") + node_yaml("b") + pod_yaml("slow", {.node = "a"}), own_profile());
  EXPECT_EQ(score_of_a(world), 70);
  world.put(pod_yaml("slow", {.node = "a", .status = "phase: Running"}));
  EXPECT_EQ(score_of_a(world), 100);
}

TEST(PodDensity, ItScoresAPodWithBothRequestsOnlyIfItsScopeIsAll) {
  const auto scores = [](const PodYaml& pod, const std::string& profile = "") {
    return World(node_yaml("a"), own_profile(profile))
        .judge(pod_yaml("p", pod))
        .scores.contains("PodDensity");
  };
  EXPECT_FALSE(scores(kBothRequests));
  EXPECT_FALSE(scores({.spec = "resources: {requests: {cpu: 1, memory: 1Gi}}"}));
  EXPECT_TRUE(scores({.requests = "cpu: 1"}));
  EXPECT_TRUE(scores({.requests = "cpu: 0, memory: 1Gi"}));
  EXPECT_TRUE(scores({.spec = "overhead: {cpu: 100m, memory: 100Mi}"}));
  EXPECT_TRUE(scores(kBothRequests, "pluginConfig: [{name: PodDensity, args: {scope: All}}]"));
}

TEST(PodDensity, AProfileThatPacksHasItOnlyByNamingIt) {
  const auto fit = [](const std::string& strategy) {
    return "pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {" + strategy + "}}}]";
  };
  const auto curve = [&](int first, int last) {
    return fit(
        fmt::format("type: RequestedToCapacityRatio, requestedToCapacityRatio: {{shape: ["
                    "{{utilization: 0, score: {}}}, {{utilization: 100, score: {}}}]}}",
                    first, last));
  };
  const auto has_it = HasSubstr("PodDensity=1");
  EXPECT_THAT(scorers_of(own_profile(curve(10, 0))), has_it);
  EXPECT_THAT(scorers_of(own_profile(curve(0, 10))), Not(has_it));
  EXPECT_THAT(scorers_of(own_profile(fit("type: MostAllocated"))), Not(has_it));
  EXPECT_THAT(scorers_of(policy_profile("ClusterAutoscalerProvider")), Not(has_it));
  EXPECT_THAT(scorers_of(own_profile("plugins: {score: {enabled: [{name: PodDensity}]}}, " +
                                     fit("type: MostAllocated"))),
              has_it);
}

}  // namespace
}  // namespace berth
