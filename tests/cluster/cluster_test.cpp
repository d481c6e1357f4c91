#include "cluster/cluster.h"

#include <gtest/gtest.h>

#include "base/format.h"
#include "engine/engine.h"
#include "support/world.h"

namespace berth {
namespace {

const ObjectKey web{Symbol("default"), Symbol("web")};

int64_t cpu_requested(const Cluster& cluster, std::string_view node) {
  return cluster.usage()[resource::cpu()].requested.at(cluster.nodes().find(Symbol(node)));
}

TEST(Cluster, CountsAPodThatWasSeenBeforeItsNodeAndAgainWhenTheNodeReturns) {
  World world(pod_yaml("web", {.node = "a", .requests = "cpu: 1"}) + node_yaml("a"));
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 1000);
  world.cluster().erase(Kind::Node, {{}, Symbol("a")});
  world.put(node_yaml("b"));
  EXPECT_EQ(cpu_requested(world.cluster(), "b"), 0);
  world.put(node_yaml("a"));
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 1000);
}

TEST(Cluster, CountsAPodOnceHoweverOftenItIsSeen) {
  World world(node_yaml("a"));
  world.place(pod_yaml("web", {.requests = "cpu: 100m"}));
  for (int i = 0; i < 42; ++i) world.put(pod_yaml("web", {.node = "a", .requests = "cpu: 100m"}));
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 100);
}

TEST(Cluster, KeepsAnAssumptionUntilItIsForgottenOrThePodIsAnother) {
  World world(node_yaml("a"));
  const std::string pod = pod_yaml("web", {.requests = "cpu: 1", .meta = "uid: first"});
  world.place(pod);
  world.put(pod);
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 1000);
  world.cluster().forget(web);
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 0);
  world.place(pod);
  world.put(pod_yaml("web", {.requests = "cpu: 1", .meta = "uid: second"}));
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 0);
}

TEST(Cluster, NeverForgetsAPodThatWasSeenBound) {
  World world(node_yaml("a"));
  world.place(pod_yaml("web", {.requests = "cpu: 1"}));
  world.put(pod_yaml("web", {.node = "a", .requests = "cpu: 1"}));
  world.cluster().forget(web);
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 1000);
}

TEST(Cluster, RecoversFromASumThatWasCapped) {
  World world(node_yaml("a") + pod_yaml("web", {.node = "a", .requests = "cpu: 1e30"}) +
              pod_yaml("db", {.node = "a", .requests = "cpu: 1"}));
  world.cluster().erase(Kind::Pod, web);
  EXPECT_EQ(cpu_requested(world.cluster(), "a"), 1000);
}

TEST(Cluster, HoldsBoundedMemoryUnderEverNewNames) {
  World world(node_yaml("a"));
  const auto churn = [&world](int from, int to) {
    for (int i = from; i < to; ++i) {
      const std::string rule =
          fmt::format("topologyKey: key-{0}, labelSelector: {{matchLabels: {{label-{0}: value-{0}}}}}", i);
      const PodPtr pod = pod_of(pod_yaml(
          "web", {.labels = fmt::format("label-{0}: value-{0}", i),
                  .requests = fmt::format("cpu: {}m", i % 3000),
                  .spec = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" +
                          rule + "}]}}"}));
      world.cluster().assume(world.engine().decide(pod).placement);
      world.cluster().erase(Kind::Pod, web);
    }
    return InternTable::population();
  };
  const int64_t warm = churn(0, 2500);
  // A leak would add at least one value a pod. Unused counters are dropped in batches, hence the margin.
  EXPECT_LT(churn(2500, 7500), warm + 4000);
}

TEST(Transaction, KeepsWhatItCommitsUnlessOneFurtherOutUndoesIt) {
  World world(node_yaml("a"));
  Cluster& cluster = world.cluster();
  const auto place_and_commit = [&](const char* pod) {
    Cluster::Transaction inner(cluster);
    world.put(pod_yaml(pod, {.node = "a"}));
    inner.commit();
  };
  place_and_commit("kept");
  {
    const Cluster::Transaction outer(cluster);
    place_and_commit("undone");
    EXPECT_EQ(cluster.pods().size(), 2);
  }
  EXPECT_EQ(cluster.pods().size(), 1);
  EXPECT_NE(cluster.pods().find({Symbol("default"), Symbol("kept")}), nullptr);
}

}  // namespace
}  // namespace berth
