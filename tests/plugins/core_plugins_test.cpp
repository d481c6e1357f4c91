// The rules that random recordings reach seldom or never, and the words that explain each rejection.
#include <gmock/gmock.h>

#include "support/world.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Scores = Verdict::ByNode;

std::string zoned(std::string_view name, const std::string& zone, std::string spec = "") {
  return node_yaml(name, {.labels = "topology.kubernetes.io/zone: " + zone, .spec = std::move(spec)});
}

std::string spread(const std::string& more = "") {
  return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, "
         "whenUnsatisfiable: DoNotSchedule, "
         "labelSelector: {matchLabels: {app: web}}" +
         (more.empty() ? "" : ", " + more) + "}]";
}

std::string required(const std::string& kind, const std::string& app, const std::string& more = "") {
  return "affinity: {" + kind +
         ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, " +
         "labelSelector: {matchLabels: {app: " + app + "}}" + (more.empty() ? "" : ", " + more) + "}]}}";
}

// What a pod that holds a node of 4 cpu leaves for another.
std::string cpu_left_by(PodYaml holder) {
  holder.node = "a";
  const std::string detail = World(node_yaml("a") + pod_yaml("holder", holder))
                                 .judge(pod_yaml("all", {.requests = "cpu: 5"}))
                                 .details.at("a");
  const size_t start = detail.find("has ") + 4;
  return detail.substr(start, detail.find(" of ") - start);
}

TEST(NodeResourcesFit, GivesTheArithmetic) {
  World world(node_yaml("node-a", {.allocatable = "cpu: 3910m, memory: 8Gi, pods: 1"}) +
              pod_yaml("old", {.node = "node-a", .requests = "cpu: 3500m"}));
  EXPECT_EQ(world.judge(pod_yaml("new", {.requests = "cpu: 600m, example.com/gpu: 1"})).details.at("node-a"),
            "needs 600m cpu; node-a has 410m of 3910m free; needs 1 example.com/gpu; node-a has none; holds "
            "1 of at most 1 pods");
}

TEST(NodeResourcesFit, AddsUpAPodAsKubeSchedulerDoes) {
  const std::string sidecar = "{name: side, restartPolicy: Always, resources: {requests: {cpu: 400m}}}";
  const std::string init = "{name: init, resources: {limits: {cpu: 600m}}}";
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 100m", .spec = "initContainers: [" + sidecar + ", " + init + "]"}),
            "3");
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 100m", .spec = "initContainers: [" + init + ", " + sidecar + "]"}),
            "3400m");
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 100m", .spec = "overhead: {cpu: 250m}"}), "3650m");
  EXPECT_EQ(cpu_left_by(
                {.requests = "cpu: 100m", .spec = "resources: {requests: {cpu: 1}}, overhead: {cpu: 250m}"}),
            "2750m");
  EXPECT_EQ(cpu_left_by({.spec = "resources: {limits: {cpu: 3}}"}), "1");
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 100m", .spec = "resources: {limits: {cpu: 3}}"}), "3900m");
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 1", .status = "phase: Succeeded"}), "4");
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 1", .meta = "deletionTimestamp: '2026-01-01T00:00:00Z'"}), "3");
}

TEST(NodeResourcesFit, CountsTheLargerSideOfAResizeUnlessItIsInfeasible) {
  const std::string has_two =
      "containerStatuses: [{name: main, resources: {requests: {cpu: 2}}, allocatedResources: {cpu: 1500m}}]";
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 1", .status = has_two}), "2");
  EXPECT_EQ(cpu_left_by({.requests = "cpu: 3", .status = has_two}), "1");
  EXPECT_EQ(
      cpu_left_by({.requests = "cpu: 3",
                   .status = has_two +
                             ", conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}]"}),
      "2");
}

TEST(NodeResourcesFit, LetsAPodThatAsksNothingOntoAnOvercommittedNode) {
  World world(node_yaml("a") + pod_yaml("old", {.node = "a", .requests = "cpu: 5"}));
  EXPECT_EQ(world.judge(pod_yaml("new", {.requests = "cpu: 0, memory: 1Gi"})).node, "a");
  EXPECT_EQ(world.judge(pod_yaml("new", {.requests = "cpu: 1m"})).details.at("a"),
            "needs 1m cpu; a has 0 of 4 free (overcommitted by 1)");
}

TEST(NodeResourcesFit, NeverOverflowsIntoAFit) {
  World world(node_yaml("a", {.allocatable = "cpu: 4, memory: 1e30, pods: 110"}));
  EXPECT_THAT(world.judge(pod_yaml("new", {.requests = "memory: 1e31"})).feasible, IsEmpty());
  EXPECT_THAT(world.judge(pod_yaml("new", {.requests = "cpu: '18446744073709551617m'"})).feasible, IsEmpty());
  for (const char* name : {"b", "c", "d", "e", "f", "g", "h", "i"})
    world.put(pod_yaml(name, {.node = "a", .requests = "memory: 2Ei"}));
  EXPECT_THAT(world.judge(pod_yaml("new", {.requests = "memory: 1"})).feasible, IsEmpty());
}

TEST(NodeResourcesFit, IgnoresOnlyTheExtendedResourcesThatItIsToldTo) {
  World world(node_yaml("a"), profile_of("pluginConfig: [{name: NodeResourcesFit, args: {ignoredResources: "
                                         "[x.io/one], ignoredResourceGroups: [z.io]}}]"));
  EXPECT_EQ(world.judge(pod_yaml("new", {.requests = "x.io/one: 1, z.io/any: 1"})).node, "a");
  EXPECT_EQ(world.judge(pod_yaml("new", {.requests = "x.io/two: 1"})).node, "");
}

TEST(ResourceScores, CountANominalRequestForAPodThatHasNone) {
  const Verdict verdict =
      World(node_yaml("a", {.allocatable = "cpu: 1, memory: 1000Mi, pods: 9"})).judge(pod_yaml("new"));
  EXPECT_EQ(verdict.scores.at("NodeResourcesFit"), (Scores{{"a", 85}}));
  EXPECT_FALSE(verdict.scores.contains("NodeResourcesBalancedAllocation"));
}

TEST(ResourceScores, TruncateAsGoDoes) {
  World world(node_yaml("a", {.allocatable = "cpu: 10, memory: 10Gi, pods: 9"}));
  EXPECT_EQ(world.judge(pod_yaml("new", {.requests = "cpu: 8, memory: 6Gi"}))
                .scores.at("NodeResourcesBalancedAllocation"),
            (Scores{{"a", 89}}));
}

TEST(TaintToleration, NamesTheTaintInTheDetailButNotInTheMessage) {
  World world(node_yaml("a", {.spec = "taints: [{key: team, value: pay, effect: NoSchedule}]"}));
  const Verdict verdict = world.judge(pod_yaml("new", {.spec = "tolerations: [{key: team, value: shop}]"}));
  EXPECT_THAT(verdict.message, StartsWith("0/1 nodes are available: 1 node(s) had untolerated taint(s). "));
  EXPECT_EQ(verdict.details.at("a"), "is tainted team=pay:NoSchedule");
}

TEST(NodeUnschedulable, YieldsToATolerationOfTheCordon) {
  World world(node_yaml("a", {.spec = "unschedulable: true"}));
  EXPECT_EQ(
      world
          .judge(pod_yaml(
              "new", {.spec = "tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]"}))
          .node,
      "a");
}

TEST(NodeName, AllowsOnlyThatNode) {
  EXPECT_THAT(World(node_yaml("a") + node_yaml("b")).judge(pod_yaml("new", {.node = "b"})).feasible,
              ElementsAre("b"));
}

TEST(NodeAffinity, SaysWhichLabelDiffers) {
  const Verdict verdict = World(node_yaml("a", {.labels = "disk: hdd"}) + node_yaml("b"))
                              .judge(pod_yaml("new", {.spec = "nodeSelector: {disk: ssd}"}));
  EXPECT_EQ(verdict.details.at("a"), "fails nodeSelector disk=ssd (it has \"hdd\")");
  EXPECT_EQ(verdict.details.at("b"), "fails nodeSelector disk=ssd (it has no such label)");
}

TEST(NodeAffinity, RefusesATermThatNamesTwoNodes) {
  const Verdict verdict =
      World(node_yaml("a"))
          .judge(pod_yaml(
              "new", {.spec = R"(affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
      {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}, {key: metadata.name, operator: In, values: [b]}]}]}}})"}));
  EXPECT_EQ(verdict.message, "0/1 nodes are available: pod affinity terms conflict.");
  EXPECT_THAT(verdict.feasible, IsEmpty());
}

TEST(NodePorts, KeepsAPortTakenUntilItsLastHolderGoes) {
  const std::string port = "ports: [{containerPort: 80, hostPort: 80}]";
  World world(node_yaml("a") + pod_yaml("one", {.node = "a", .container = port}) +
              pod_yaml("two", {.node = "a", .container = port}));
  world.put(pod_yaml("one", {.node = "a", .status = "phase: Failed"}));
  EXPECT_EQ(
      world.judge(pod_yaml("new", {.spec = "hostNetwork: true", .container = "ports: [{containerPort: 80}]"}))
          .details.at("a"),
      "has host port TCP 80 taken by default/two");
  EXPECT_EQ(
      world.judge(pod_yaml("new", {.container = "ports: [{containerPort: 80, hostPort: 80, protocol: UDP}]"}))
          .node,
      "a");
}

TEST(PodTopologySpread, CountsATaintedZoneAsEmptyUnlessToldToHonourTaints) {
  World world(zoned("a", "east") + zoned("b", "west", "taints: [{key: db, effect: NoSchedule}]") +
              pod_yaml("old", {.node = "a", .labels = "app: web"}));
  EXPECT_EQ(world.judge(pod_yaml("new", {.labels = "app: web", .spec = spread()})).details.at("a"),
            "is in topology.kubernetes.io/zone=east, which has 1 pod matching app=web; the emptiest domain "
            "(west) has 0, and maxSkew is 1");
  EXPECT_EQ(
      world.judge(pod_yaml("new", {.labels = "app: web", .spec = spread("nodeTaintsPolicy: Honor")})).node,
      "a");
  EXPECT_THAT(world
                  .judge(pod_yaml("new", {.labels = "app: web",
                                          .spec = spread("nodeTaintsPolicy: Honor, minDomains: 2")}))
                  .details.at("a"),
              HasSubstr("minDomains is 2"));
}

TEST(PodTopologySpread, LevelsReplicasPlacedOneAfterAnother) {
  World world(zoned("a", "east") + zoned("b", "east") + zoned("c", "east") + zoned("d", "west"));
  int in_west = 0;
  for (int i = 0; i < 10; ++i)
    in_west +=
        world.place(pod_yaml("web-" + std::to_string(i), {.labels = "app: web", .spec = spread()})).node ==
                "d"
            ? 1
            : 0;
  EXPECT_EQ(in_west, 5);
}

TEST(PodTopologySpread, SpreadsAServicesPodsByDefault) {
  World world(node_yaml("a") + node_yaml("b") + pod_yaml("old", {.node = "a", .labels = "app: web"}));
  const std::string pod = pod_yaml("new", {.labels = "app: web"});
  EXPECT_FALSE(world.judge(pod).scores.contains("PodTopologySpread"));
  world.put(object_yaml("v1", "Service", "name: web", "spec: {selector: {app: web}}"));
  EXPECT_EQ(world.judge(pod).scores.at("PodTopologySpread"), (Scores{{"a", 66}, {"b", 100}}));
}

TEST(InterPodAffinity, NamesThePodInTheWayOnEitherSide) {
  World world(
      zoned("a", "east") + zoned("b", "east") + zoned("c", "west") +
      pod_yaml("db-0", {.node = "a", .labels = "app: db", .spec = required("podAntiAffinity", "batch")}));
  const Verdict own = world.judge(pod_yaml("new", {.spec = required("podAntiAffinity", "db")}));
  EXPECT_EQ(own.details.at("b"),
            "shares topology.kubernetes.io/zone=east with default/db-0, which the pod's anti-affinity to "
            "app=db forbids");
  const Verdict theirs = world.judge(pod_yaml("new", {.labels = "app: batch"}));
  EXPECT_EQ(
      theirs.details.at("b"),
      "shares topology.kubernetes.io/zone=east with default/db-0, whose anti-affinity keeps the pod away");
  EXPECT_THAT(theirs.feasible, ElementsAre("c"));
}

TEST(InterPodAffinity, LetsOnlyTheFirstOfAGroupGoAnywhere) {
  World world(zoned("a", "east") + zoned("b", "west") + node_yaml("c"));
  const PodYaml member{.labels = "app: web", .spec = required("podAffinity", "web")};
  const Verdict first = world.place(pod_yaml("one", member));
  EXPECT_THAT(first.feasible, ElementsAre("a", "b"));
  EXPECT_THAT(world.judge(pod_yaml("two", member)).feasible, ElementsAre(first.node));
}

TEST(InterPodAffinity, FollowsANamespacesLabels) {
  World world(zoned("a", "east") +
              pod_yaml("db", {.node = "a", .labels = "app: db", .meta = "namespace: pay"}));
  const std::string pod = pod_yaml(
      "new", {.spec = required("podAffinity", "db", "namespaceSelector: {matchLabels: {tier: prod}}")});
  EXPECT_EQ(world.judge(pod).details.at("a"),
            "is in topology.kubernetes.io/zone=east, which has no pod matching app=db");
  world.put(object_yaml("v1", "Namespace", "name: pay, labels: {tier: prod}"));
  EXPECT_EQ(world.judge(pod).node, "a");
}

TEST(ImageLocality, ScalesAnImageByTheShareOfNodesThatHoldItNow) {
  const NodeYaml holder{.status = "images: [{names: ['app:latest'], sizeBytes: 1048576000}]"};
  World world(node_yaml("a", holder) + node_yaml("b"));
  EXPECT_EQ(world.judge(pod_yaml("new")).scores.at("ImageLocality"), (Scores{{"a", 48}, {"b", 0}}));
  world.put(node_yaml("b", holder));
  EXPECT_EQ(world.judge(pod_yaml("new")).scores.at("ImageLocality"), (Scores{{"a", 100}, {"b", 100}}));
}

}  // namespace
}  // namespace berth
