// Any tenant can write a pod. What it costs the scheduler and the webhook must follow its size, and never the
// product of two of its lists.
//
//   BERTH_LARGE_POD_SIZE=2000 build/release/tests/large_pods_test
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "client/url.h"
#include "input/documents.h"
#include "large_pods/allocations.h"
#include "large_pods/shapes.h"
#include "live/sim/quiet_logs.h"
#include "live/sim/world.h"
#include "support/world.h"
#include "webhook/judge.h"

namespace berth {
namespace {

using namespace std::chrono_literals;

constexpr int kNodes = 6;
constexpr int kGrowth = 8;
constexpr int kMixtures = 8;
// For each byte of the pod's JSON.
constexpr int64_t kMostBytes = 200;

struct Cost {
  Allocations memory;
  uint64_t steps = 0;
};

// One copy is on a node already. Another has to preempt, and a plain pod comes after it.
Cost cost_to_schedule(const LargePod& large) {
  const sim::QuietLogs quiet;
  allocations() = {};
  sim::World world;
  for (int i = 0; i < kNodes; ++i) {
    const std::string node = fmt::format("node-{}", i);
    world.api.put(sim::NodeModel{node, 1000});
    for (int j = 0; j < 3; ++j)
      world.api.put({.name = fmt::format("{}-{}", node, j), .millicores = 300, .node = node});
  }
  world.api.put(sim::NodeModel{"spare", 100});
  sim::PodModel pod{.name = "placed",
                    .millicores = 0,
                    .app = "large",
                    .node = "node-0",
                    .labels = large.labels,
                    .spec = large.spec};
  world.api.put(pod);
  const sim::Replica& replica = world.start_replica();
  world.run_for(1s);
  pod.name = "waiting";
  pod.node.clear();
  pod.priority = 10;
  world.api.put(pod);
  world.api.put(sim::PodModel{"next"});
  world.run_for(20s);

  const sim::PodModel& outcome = world.api.pods().at("waiting");
  const bool gated = large.spec.find("gate-") != std::string::npos;
  EXPECT_TRUE(gated || !outcome.node.empty() || !outcome.reason.empty());
  EXPECT_NE(world.api.pods().at("next").node, "");
  world.api.remove_pod("waiting");
  world.run_for(1s);
  return {allocations(), replica.scheduler->cluster().work().steps()};
}

Cost cost_to_review(const LargePod& large) {
  std::string cluster = object_yaml("v1", "Namespace", "name: default") +
                        object_yaml("v1", "LimitRange", "name: defaults, namespace: default",
                                    "spec: {limits: [{type: Container, default: {memory: 1Ki}}]}") +
                        object_yaml("v1", "ResourceQuota", "name: all, namespace: default",
                                    "spec: {hard: {memory: 1Gi}}, status: {used: {memory: 0}}");
  for (int i = 0; i < kNodes; ++i)
    cluster += node_yaml(fmt::format("node-{}", i), {fmt::format("host: node-{}", i)});
  ClusterSnapshot snapshot;
  for (const ObjectPtr& object : objects_of(cluster)) snapshot.add(object);
  const WebhookRules rules{.profiles = {profile_of()}};
  const std::string review = fmt::format(
      R"({{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{{"uid":"u","namespace":"default",)"
      R"("operation":"CREATE","object":{{"apiVersion":"apps/v1","kind":"Deployment","metadata":{{"name":"large"}},)"
      R"("spec":{{"replicas":2,"selector":{{"matchLabels":{{"app":"large"}}}},)"
      R"("template":{{"metadata":{{"labels":{{"app":"large"{}{}}}}},"spec":{{{}}}}}}}}}}}}})",
      large.labels.empty() ? "" : ",", large.labels, large.spec);

  allocations() = {};
  const Result<std::vector<Document>> documents = parse_documents(review, "review");
  const ReviewAnswer answer =
      judge_review(snapshot, rules, read_review(documents.value().at(0).root()).value());
  EXPECT_THAT(answer.refusals, testing::IsEmpty()) << "the pod is meant to be valid";
  return {allocations(), snapshot.cluster().work().steps()};
}

// Each shape alone, and then seeded mixtures of three.
struct LargePods : testing::TestWithParam<size_t> {
  static void expect_linear(Cost (*cost_of)(const LargePod&)) {
    Random random(GetParam());
    std::vector<size_t> shapes = {GetParam() < shape_count() ? GetParam() : random.below(shape_count())};
    while (GetParam() >= shape_count() && shapes.size() < 3) shapes.push_back(random.below(shape_count()));
    const auto size =
        static_cast<int>(parse_integer(process_environment("BERTH_LARGE_POD_SIZE")).value_or(100));
    const LargePod pod = large_pod(shapes, kGrowth * size, random);
    const Cost small = cost_of(large_pod(shapes, size, random));
    const Cost large = cost_of(pod);

    // Tables grow by doubling, and a product would give kGrowth times as much again.
    EXPECT_LE(large.memory.calls, 2 * kGrowth * small.memory.calls);
    EXPECT_LE(large.memory.bytes, 2 * kGrowth * small.memory.bytes);
    // The large one may have been cut short once, and decided again.
    EXPECT_LE(large.steps, 2 * kGrowth * (small.steps + 100 * size) + steps_for(Effort::Brief, Cluster()));
    EXPECT_LE(large.memory.peak, (1 << 20) + kMostBytes * std::ssize(pod.labels + pod.spec));
  }
};

TEST_P(LargePods, CostTheSchedulerNoMoreThanTheirSize) { expect_linear(cost_to_schedule); }

TEST_P(LargePods, CostTheWebhookNoMoreThanTheirSize) { expect_linear(cost_to_review); }

INSTANTIATE_TEST_SUITE_P(Shape, LargePods, testing::Range<size_t>(0, shape_count() + kMixtures));

}  // namespace
}  // namespace berth
