// The rules of Kubernetes 1.9 that the recordings do not reach.
#include <gmock/gmock.h>

#include "config/loading.h"
#include "support/world.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using ByNode = Verdict::ByNode;

const std::string kWebService = object_yaml("v1", "Service", "name: web", "spec: {selector: {app: web}}");
const std::string kWebPod = pod_yaml("p", {.labels = "app: web"});

Profile policy(const std::string& predicates, const std::string& priorities = "", ConfigFlags flags = {}) {
  flags.feature_gates = {kLimitsGate};
  return valid("{predicates: [" + predicates + "], priorities: [" + priorities + "]}", flags)
      .profiles.front();
}

ByNode scores(const std::string& name, const std::string& cluster, const std::string& pod,
              const std::string& argument = "null") {
  return World(cluster, policy("", "{name: " + name + ", weight: 1, argument: " + argument + "}"))
      .judge(pod)
      .scores.at(name);
}

std::string web_on(const std::string& node, const std::string& name) {
  return pod_yaml(name, {.node = node, .labels = "app: web"});
}

TEST(PolicyScores, ResourcesCountRegularContainersOnlyAndRunToTen) {
  const std::string cluster =
      node_yaml("a") + node_yaml("small", {.allocatable = "cpu: 1, memory: 100Mi, pods: 9"}) +
      pod_yaml("old", {.node = "a",
                       .requests = "cpu: 1",
                       .spec = "initContainers: [{name: i, resources: {requests: {cpu: 3}}}]"});
  const std::string pod = pod_yaml("p", {.requests = "cpu: 500m"});
  EXPECT_EQ(scores("LeastRequestedPriority", cluster, pod),
            (ByNode{{"a", (6 + 9) / 2}, {"small", (5 + 0) / 2}}));
  EXPECT_EQ(scores("MostRequestedPriority", cluster, pod),
            (ByNode{{"a", (3 + 0) / 2}, {"small", (5 + 0) / 2}}));
  EXPECT_EQ(scores("BalancedResourceAllocation", cluster, pod), (ByNode{{"a", 6}, {"small", 0}}));
  EXPECT_EQ(scores("RequestedToCapacityRatioPriority", cluster, pod), (ByNode{{"a", 9}, {"small", 5}}));
  EXPECT_EQ(scores("Packing", cluster, pod,
                   "{requestedToCapacityRatioArguments: {shape: [{utilization: 0, score: 0}, {utilization: "
                   "100, score: 10}], "
                   "resources: [{name: cpu, weight: 4}, {name: memory}]}}"),
            (ByNode{{"a", 3}, {"small", 6}}));
}

TEST(PolicyScores, ResourceLimitsGivesOnePointForEitherLimit) {
  const std::string cluster = node_yaml("cpu", {.allocatable = "cpu: 2, memory: 1Gi, pods: 9"}) +
                              node_yaml("memory", {.allocatable = "cpu: 1, memory: 2Gi, pods: 9"}) +
                              node_yaml("neither", {.allocatable = "cpu: 1, memory: 1Gi, pods: 9"});
  const std::string pod = object_yaml("v1", "Pod", "name: p",
                                      "spec: {containers: [&c {name: c, resources: {requests: {cpu: 0, "
                                      "memory: 0}, limits: {cpu: 1, memory: 1Gi}}}, *c]}");
  EXPECT_EQ(scores("ResourceLimitsPriority", cluster, pod),
            (ByNode{{"cpu", 1}, {"memory", 1}, {"neither", 0}}));
  EXPECT_EQ(scores("ResourceLimitsPriority", cluster, kWebPod),
            (ByNode{{"cpu", 0}, {"memory", 0}, {"neither", 0}}));
}

TEST(PolicyScores, SpreadingWeighsZonesTwiceAsMuchAsNodes) {
  const std::string zone = "failure-domain.beta.kubernetes.io/zone: ";
  const std::string nodes = node_yaml("a", {.labels = zone + "x"}) + node_yaml("b", {.labels = zone + "x"}) +
                            node_yaml("c", {.labels = "topology.kubernetes.io/zone: z"}) + node_yaml("d") +
                            web_on("a", "w1") + web_on("a", "w2") + web_on("c", "w3") + web_on("d", "w4");
  const std::string owner =
      object_yaml("apps/v1", "ReplicaSet", "name: web", "spec: {selector: {matchLabels: {app: web}}}");
  const ByNode spread{{"a", 0}, {"b", 3}, {"c", 5}, {"d", 5}};
  EXPECT_EQ(scores("SelectorSpreadPriority", nodes + owner, kWebPod), spread);
  EXPECT_EQ(scores("ServiceSpreadingPriority", nodes + kWebService, kWebPod), spread);
  EXPECT_EQ(scores("ServiceSpreadingPriority", nodes + owner, kWebPod),
            (ByNode{{"a", 10}, {"b", 10}, {"c", 10}, {"d", 10}}));
}

TEST(PolicyScores, ServiceAntiAffinityCountsAllPodsButOnlyFeasibleNodesOfADomain) {
  const std::string cluster = kWebService + node_yaml("a", {.labels = "zone: x"}) +
                              node_yaml("b", {.labels = "zone: z"}) + node_yaml("c") +
                              node_yaml("cordoned", {.labels = "zone: z", .spec = "unschedulable: true"}) +
                              web_on("a", "w1") + web_on("a", "w2") + web_on("cordoned", "w3");
  const std::string argument = "{serviceAntiAffinity: {label: zone}}";
  EXPECT_EQ(scores("Zone", cluster, kWebPod, argument), (ByNode{{"a", 3}, {"b", 10}, {"c", 0}}));
  EXPECT_EQ(scores("Zone", cluster, pod_yaml("p"), argument), (ByNode{{"a", 10}, {"b", 10}, {"c", 0}}));
  EXPECT_EQ(scores("Zoned", cluster, kWebPod, "{labelPreference: {label: zone, presence: false}}"),
            (ByNode{{"a", 0}, {"b", 0}, {"c", 10}}));
}

TEST(PolicyScores, AnImageCountsUnderItsExactNameHoweverRare) {
  const std::string cluster =
      node_yaml("a", {.status = "images: [{names: [app], sizeBytes: 262144000}]"}) +
      node_yaml("b", {.status = "images: [{names: ['app:latest'], sizeBytes: 262144000}]"});
  EXPECT_EQ(scores("ImageLocalityPriority", cluster, kWebPod), (ByNode{{"a", 3}, {"b", 0}}));
}

TEST(PolicyFilters, ConditionsKeepPodsOutWhateverTheyTolerate) {
  const auto with = [](const std::string& name, const std::string& type, const std::string& status) {
    return node_yaml(name, {.status = "conditions: [{type: " + type + ", status: '" + status + "'}]"});
  };
  World world(with("disk", "DiskPressure", "True") + with("memory", "MemoryPressure", "True") +
                  with("net", "NetworkUnavailable", "Unknown") + with("pid", "PIDPressure", "True") +
                  node_yaml("cordoned", {.spec = "unschedulable: true"}),
              policy("{name: CheckNodeMemoryPressure}, {name: CheckNodeDiskPressure}"));
  const Verdict best_effort = world.judge(pod_yaml("p", {.spec = "tolerations: [{operator: Exists}]"}));
  EXPECT_THAT(best_effort.feasible, ElementsAre("pid"));
  EXPECT_EQ(best_effort.details.at("memory"),
            "has the condition MemoryPressure=True, and the pod is BestEffort");
  EXPECT_THAT(world.judge(pod_yaml("p", {.requests = "cpu: 1m"})).feasible, ElementsAre("memory", "pid"));
}

TEST(PolicyFilters, AServicesPodsFollowTheFirstUnlessTheirSelectorSaysOtherwise) {
  World world(kWebService + node_yaml("a", {.labels = "region: x"}) +
                  node_yaml("b", {.labels = "region: z"}) + node_yaml("c"),
              policy("{name: Region, argument: {serviceAffinity: {labels: [region]}}}"));
  EXPECT_THAT(world.judge(kWebPod).feasible, ElementsAre("a", "b", "c"));
  world.put(web_on("b", "w1"));
  EXPECT_THAT(world.judge(kWebPod).feasible, ElementsAre("b"));
  EXPECT_EQ(world.judge(kWebPod).details.at("a"), "is not in region=z, as b is, where its Service has a pod");
  EXPECT_THAT(
      world.judge(pod_yaml("p", {.labels = "app: web", .spec = "nodeSelector: {region: x}"})).feasible,
      ElementsAre("a"));
}

TEST(PolicyFilters, DisksCountOnceAndPreemptionCanFreeOne) {
  const auto disk = [](const std::string& id) {
    return "volumes: [{name: v, azureDisk: {diskName: " + id + "}}]";
  };
  World world(node_yaml("a") + pod_yaml("old", {.node = "a", .spec = disk("d1")}),
              policy("{name: MaxAzureDiskVolumeCount}", "", {.max_pd_volumes = "1"}));
  EXPECT_EQ(world.judge(pod_yaml("p", {.spec = disk("d1")})).node, "a");
  const Verdict second = world.judge(pod_yaml("p", {.spec = disk("d2") + ", priority: 1"}));
  EXPECT_EQ(second.details.at("a"), "would hold 2 disks of kubernetes.io/azure-disk, and may hold 1");
  EXPECT_THAT(second.victims, ElementsAre("old"));
}

TEST(PolicyFilters, AnOvercommittedNodeTakesOnlyPodsThatRequestNothing) {
  World world(node_yaml("a") + pod_yaml("old", {.node = "a", .requests = "memory: 9Gi"}), policy(""));
  EXPECT_EQ(world.judge(pod_yaml("p", {.requests = "cpu: 1m"})).details.at("a"),
            "is overcommitted by 1Gi memory");
  EXPECT_EQ(world.judge(pod_yaml("p")).node, "a");
}

TEST(PolicyFilters, ASpreadConstraintIsEnforcedThoughThePolicyPredatesIt) {
  const std::string pod = pod_yaml(
      "p",
      {.spec =
           "topologySpreadConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule}]"});
  EXPECT_THAT(World(node_yaml("a"), policy("")).judge(pod).feasible, IsEmpty());
}

}  // namespace
}  // namespace berth
