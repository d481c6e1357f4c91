#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/engine.h"
#include "support/world.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string avoiding(int terms, const std::string& key = "kubernetes.io/hostname") {
  std::vector<std::string> list;
  for (int i = 0; i < terms; ++i) {
    list.push_back(
        fmt::format("{{weight: 1, podAffinityTerm: {{topologyKey: {}, labelSelector: "
                    "{{matchExpressions: [{{key: app, operator: NotIn, values: [v{}]}}]}}}}}}",
                    fmt::format(fmt::runtime(key), i), i));
  }
  return "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [" + join(list, ",") +
         "]}}";
}

std::string limits_of_unknown_resources(int count) {
  std::vector<std::string> list;
  for (int i = 0; i < count; ++i) list.push_back(fmt::format("example.com/r{}: 1", i));
  return join(list, ",");
}

TEST(Budget, AHeavyPodWithinItIsPlacedExactly) {
  World world(node_yaml("a") + node_yaml("b") + pod_yaml("other", {.node = "a"}));
  const Verdict verdict = world.judge(pod_yaml("shy", {.spec = avoiding(500)}));
  EXPECT_EQ(verdict.node, "b");
  EXPECT_EQ(verdict.scores.at("InterPodAffinity"), (Verdict::ByNode{{"a", 0}, {"b", 100}}));
}

TEST(Budget, APodPastItFailsWithTheLimitAndLeavesTheEngineWhole) {
  std::string cluster;
  for (int i = 0; i < 200; ++i) cluster += node_yaml(fmt::format("node-{}", i));
  World world(cluster);
  const Verdict verdict = world.judge(pod_yaml("greedy", {.requests = limits_of_unknown_resources(4000)}));
  EXPECT_EQ(verdict.node, "");
  EXPECT_THAT(verdict.message, HasSubstr("limit of 40000000 steps for one pod"));
  EXPECT_EQ(world.judge(pod_yaml("plain")).feasible.size(), 200);
}

TEST(Budget, AnAttemptThatWasCutShortLeavesNoWrongCounts) {
  std::string cluster = node_yaml("a") + node_yaml("b");
  for (int i = 0; i < 100; ++i) cluster += pod_yaml(fmt::format("other-{}", i), {.node = "a"});
  World world(cluster);
  const std::string shy = pod_yaml("shy", {.spec = avoiding(5000)});
  EXPECT_TRUE(world.engine().decide(pod_of(shy), Effort::Brief).failure.value().over_budget);
  EXPECT_EQ(world.judge(shy).scores.at("InterPodAffinity"), (Verdict::ByNode{{"a", 0}, {"b", 100}}));
}

TEST(Budget, TheTermsOfAHeavyPlacedPodCountInFullAndCostOthersLittle) {
  World world(node_yaml("a") + node_yaml("b") + node_yaml("c") +
              pod_yaml("shy", {.node = "a", .spec = avoiding(400)}) +
              pod_yaml("less-shy", {.node = "b", .spec = avoiding(100)}) +
              pod_yaml("odd", {.node = "c", .spec = avoiding(400, "absent-{}")}));
  EXPECT_EQ(world.judge(pod_yaml("first")).scores.at("InterPodAffinity"),
            (Verdict::ByNode{{"a", 0}, {"b", 75}, {"c", 100}}));
  const uint64_t before = world.cluster().work().steps();
  EXPECT_EQ(world.engine().decide(pod_of(pod_yaml("second"))).placement.node, "c");
  EXPECT_LT(world.cluster().work().steps() - before, 100);
}

TEST(UnofferedResource, IsCountedOnceANodeOffersIt) {
  World world(node_yaml("a") + pod_yaml("early", {.node = "a", .requests = "example.com/gpu: 1"}));
  const std::string wanting = pod_yaml("late", {.requests = "example.com/gpu: 1", .spec = "priority: 9"});
  EXPECT_EQ(world.judge(wanting).nominated, "");
  world.put(node_yaml("a", {.allocatable = "cpu: 4, pods: 9, example.com/gpu: 1"}));
  EXPECT_THAT(world.judge(wanting).victims, ElementsAre("early"));
}

}  // namespace
}  // namespace berth
