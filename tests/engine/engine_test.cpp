#include "engine/engine.h"

#include <gmock/gmock.h>

#include "cluster/cluster.h"
#include "support/world.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

std::string identical_nodes(int count) {
  std::string yaml;
  for (int i = 0; i < count; ++i) yaml += node_yaml("node-" + std::to_string(i));
  return yaml;
}

// A pod of 2 cpu; each node has 4.
std::string half(std::string_view name, std::string node, int priority, PodYaml parts = {}) {
  parts.node = std::move(node);
  parts.requests = "cpu: 2";
  parts.spec += (parts.spec.empty() ? "priority: " : ", priority: ") + std::to_string(priority);
  return pod_yaml(name, parts);
}

std::string budget(int allowed) {
  return object_yaml("policy/v1", "PodDisruptionBudget", "name: keep",
                     "spec: {selector: {matchLabels: {app: db}}}, status: {disruptionsAllowed: " +
                         std::to_string(allowed) + "}");
}

TEST(Ties, SpreadEvenlyOverIdenticalNodes) {
  constexpr int kEqualNodes = 70;  // more than one word of a set
  constexpr int kDrawsPerNode = 100;
  World world(identical_nodes(kEqualNodes));
  const PodPtr pod = pod_of(pod_yaml("web", {.requests = "cpu: 1"}));
  std::map<Symbol, int> wins;
  for (int i = 0; i < kEqualNodes * kDrawsPerNode; ++i) ++wins[world.engine().decide(pod).placement.node];
  ASSERT_EQ(wins.size(), kEqualNodes);
  double chi_squared = 0;
  for (const auto& [node, count] : wins)
    chi_squared += (count - kDrawsPerNode) * (count - kDrawsPerNode) / double{kDrawsPerNode};
  // With 69 degrees of freedom, a fair draw is outside these once in a thousand times. Taking turns gives 0.
  EXPECT_THAT(chi_squared, testing::AllOf(testing::Gt(36), testing::Lt(115)));
}

TEST(Ties, FallTheSameWayForTheSameSeed) {
  const auto draws = [](uint64_t seed) {
    World world(identical_nodes(9), profile_of(), seed);
    std::string nodes;
    for (int i = 0; i < 10; ++i) nodes += world.judge(pod_yaml("web")).node;
    return nodes;
  };
  EXPECT_EQ(draws(1), draws(1));
  EXPECT_NE(draws(1), draws(2));
}

TEST(Engine, FindsTheOneBestNodeAmongHundreds) {
  World world(identical_nodes(300) + node_yaml("large", {.allocatable = "cpu: 8, memory: 16Gi, pods: 110"}));
  EXPECT_EQ(world.judge(pod_yaml("web", {.requests = "cpu: 1, memory: 2Gi"})).node, "large");
}

TEST(Engine, SaysSoWhenThereAreNoNodes) {
  EXPECT_EQ(World("").judge(pod_yaml("web")).message, "no nodes available to schedule pods");
}

TEST(Engine, LeavesAGatedPodWaiting) {
  const Verdict verdict =
      World(node_yaml("a"))
          .judge(pod_yaml("web", {.spec = "schedulingGates: [{name: quota}, {name: scan}]"}));
  EXPECT_EQ(verdict.node, "");
  EXPECT_EQ(verdict.message, "waiting for scheduling gates: [quota scan]");
}

TEST(Engine, CountsEachNodesFirstFailureButExplainsThemAll) {
  World world(identical_nodes(10) + node_yaml("x", {.spec = "unschedulable: true"}) +
              node_yaml("z", {.spec = "unschedulable: true"}));
  const Verdict verdict = world.judge(pod_yaml("web", {.requests = "cpu: 5"}));
  EXPECT_EQ(verdict.message,
            "0/12 nodes are available: 10 Insufficient cpu, 2 node(s) were unschedulable. "
            "preemption: 0/12 nodes are available: 12 Preemption is not helpful for scheduling.");
  EXPECT_EQ(verdict.details.at("x"), "is cordoned; needs 5 cpu; x has 4 of 4 free");
}

TEST(Preemption, FindsNoVictimAmongPodsOfEqualPriority) {
  World world(node_yaml("a") + half("one", "a", 5) + half("two", "a", 5));
  EXPECT_THAT(
      world.judge(half("new", "", 5)).message,
      EndsWith("preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod."));
}

TEST(Preemption, EvictsNoMoreThanItMustAndTheLeastImportant) {
  World world(node_yaml("a") + node_yaml("b") + half("a1", "a", 3) + half("a2", "a", 2) + half("b1", "b", 4) +
              half("b2", "b", 1));
  const Verdict verdict = world.judge(half("new", "", 9));
  EXPECT_EQ(verdict.nominated, "b");
  EXPECT_THAT(verdict.victims, ElementsAre("b2"));
  EXPECT_EQ(verdict.message, "0/2 nodes are available: 2 Insufficient cpu.");
}

TEST(Preemption, SparesTheOlderOfTwoEqualPods) {
  World world(node_yaml("a") + half("young", "a", 1, {.status = "startTime: '2026-02-01T00:00:00Z'"}) +
              half("old", "a", 1, {.status = "startTime: '2026-01-01T00:00:00Z'"}));
  EXPECT_THAT(world.judge(half("new", "", 9)).victims, ElementsAre("young"));
}

TEST(Preemption, BreaksABudgetOnlyAsALastResort) {
  World world(node_yaml("a") + half("db", "a", 1, {.labels = "app: db"}) + half("web", "a", 5) + budget(0));
  EXPECT_THAT(world.judge(half("new", "", 9)).victims, ElementsAre("web"));
  const Decision forced = world.engine().decide(pod_of(half("new", "", 3)));
  ASSERT_EQ(forced.failure->preemption.victims.size(), 1);
  EXPECT_THAT(forced.failure->preemption.victims[0].broken_budgets, ElementsAre(Symbol("keep")));
  world.put(budget(1));
  EXPECT_THAT(world.judge(half("new", "", 9)).victims, ElementsAre("db"));
}

TEST(Preemption, IsNotTriedForAPodThatForbidsIt) {
  World world(node_yaml("a") + half("one", "a", 1) + half("two", "a", 1));
  const Verdict verdict = world.judge(half("new", "", 9, {.spec = "preemptionPolicy: Never"}));
  EXPECT_THAT(verdict.victims, IsEmpty());
  EXPECT_THAT(verdict.message, EndsWith("preemption: not eligible due to preemptionPolicy=Never."));
}

TEST(Preemption, WaitsForItsVictimsAndKeepsItsNomination) {
  World world(
      node_yaml("a") + half("one", "a", 1) +
      half("two", "a", 1,
           {.status = "conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]",
            .meta = "deletionTimestamp: '2026-01-01T00:00:00Z'"}));
  const Decision decision =
      world.engine().decide(pod_of(half("new", "", 9, {.status = "nominatedNodeName: a"})));
  EXPECT_THAT(decision.message(), EndsWith("not eligible due to a terminating pod on the nominated node."));
  EXPECT_EQ(decision.nomination(), std::nullopt);
}

TEST(Nomination, KeepsRoomFromPodsOfNoHigherPriority) {
  World world(node_yaml("a") + half("one", "a", 9));
  world.cluster().nominate(pod_of(half("nominee", "", 5)), Symbol("a"));
  const Verdict equal = world.judge(half("new", "", 5));
  EXPECT_EQ(equal.node, "");
  EXPECT_THAT(equal.details.at("a"), HasSubstr("counting 1 pod nominated for it"));
  EXPECT_EQ(world.judge(half("new", "", 6)).node, "a");
  EXPECT_EQ(world.judge(half("nominee", "", 5)).node, "a");
}

TEST(Nomination, WinsOverABetterNode) {
  World world(node_yaml("a") + node_yaml("b") + half("one", "a", 0));
  EXPECT_EQ(world.judge(half("new", "", 0)).node, "b");
  EXPECT_EQ(world.judge(half("new", "", 0, {.status = "nominatedNodeName: a"})).node, "a");
}

TEST(Nomination, DoesNotSatisfyAnotherPodsAffinity) {
  World world(node_yaml("a"));
  world.cluster().nominate(pod_of(pod_yaml("db", {.labels = "app: db"})), Symbol("a"));
  const Verdict verdict = world.judge(
      pod_yaml("web", {.spec = R"(affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
      [{labelSelector: {matchLabels: {app: db}}, topologyKey: kubernetes.io/hostname}]}})"}));
  EXPECT_THAT(verdict.feasible, IsEmpty());
}

TEST(Nomination, OfALowerPriorityIsDisplacedByPreemption) {
  World world(node_yaml("a") + half("one", "a", 1) + half("two", "a", 1));
  world.cluster().nominate(pod_of(half("nominee", "", 5)), Symbol("a"));
  const Decision decision = world.engine().decide(pod_of(half("new", "", 9)));
  ASSERT_EQ(decision.failure->preemption.displaced.size(), 1);
  EXPECT_EQ(decision.failure->preemption.displaced[0]->meta.name, "nominee");
}

}  // namespace
}  // namespace berth
