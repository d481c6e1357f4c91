// DynamicResources and DevicePacking, on the nodes a and b.
#include <gmock/gmock.h>

#include "cluster/cluster.h"
#include "config/loading.h"
#include "engine/engine.h"
#include "support/devices_yaml.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

const std::string kGpuNodes = node_yaml("a") + node_yaml("b") + device_class_yaml("gpu");

Profile device_profile(const std::string& gates = "", bool stock = false) {
  return load_with_own_plugins(kHead, {.feature_gates = {gates}, .stock = stock}).value().profiles.front();
}

std::string claimant(std::string_view claim, int priority = 0, std::string_view status = "") {
  return pod_yaml(
      "user-of-" + std::string(claim),
      {.spec = fmt::format("priority: {}, {}", priority, uses_claim(claim)), .status = std::string(status)});
}

std::string allocated_to(std::string_view pool, std::string_view device, std::string_view consumers) {
  return fmt::format(
      "allocation: {{devices: {{results: [{{request: gpu, driver: gpu.example.com, pool: {0}, device: "
      "{1}}}]}}, "
      "nodeSelector: {{nodeSelectorTerms: [{{matchFields: [{{key: metadata.name, operator: In, values: "
      "[{0}]}}]}}]}}}}, "
      "reservedFor: [{2}]",
      pool, device, consumers);
}

// A running pod, and its claim of the same name.
std::string holder(const std::string& name, const std::string& node, int gpu, int priority = 0) {
  return pod_yaml(name, {.node = node,
                         .labels = "app: low",
                         .spec = fmt::format("priority: {}, {}", priority, uses_claim(name))}) +
         device_claim_yaml(name, wants_gpus(1),
                           allocated_to(node, fmt::format("gpu-{}", gpu), "{name: " + name + "}"));
}

std::vector<std::string> devices_for(World& world, const std::string& pod) {
  std::vector<std::string> names;
  for (const DeviceChoice& choice : world.engine().decide(pod_of(pod)).placement.devices) {
    for (const AllocatedDevice& result : choice.allocation->results)
      names.push_back(fmt::format("{}/{}", result.device.pool, result.device.name));
  }
  return names;
}

TEST(Devices, APodWaitsForItsClaimsWithoutBeingTried) {
  const std::string owner = "ownerReferences: [{kind: Pod, name: other, controller: true}]";
  World world(
      kGpuNodes + object_yaml(kResourceApi, "ResourceClaim", "name: theirs, " + owner) +
      object_yaml(kResourceApi, "ResourceClaim", "name: going, deletionTimestamp: '2026-01-01T00:00:00Z'"));
  const auto templated = [](const char* status) {
    return pod_yaml(
        "p", {.spec = "resourceClaims: [{name: main, resourceClaimTemplateName: t}]", .status = status});
  };
  EXPECT_EQ(world.judge(claimant("none")).message, R"(could not find ResourceClaim "default/none")");
  EXPECT_EQ(world.judge(claimant("going")).message, R"(resourceclaim "going" is being deleted)");
  EXPECT_EQ(world.judge(templated("")).message, R"(pod "default/p": ResourceClaim not created yet)");
  EXPECT_EQ(
      world.judge(templated("resourceClaimStatuses: [{name: main, resourceClaimName: theirs}]")).message,
      "ResourceClaim default/theirs was not created for pod default/p (pod is not owner)");
  EXPECT_THAT(world.judge(templated("resourceClaimStatuses: [{name: main}]")).feasible,
              ElementsAre("a", "b"));
}

TEST(Devices, PodsShareAClaimFromTheMomentThatTheFirstIsAssumed) {
  World world(kGpuNodes + slice_yaml("a", gpus_yaml(1)) + slice_yaml("b", gpus_yaml(1)) +
              device_claim_yaml("shared", wants_gpus(1)));
  const std::string node = world.place(claimant("shared")).node;
  for (int count = 2; count <= 256; ++count) {
    world.put(node_yaml(node, {.allocatable = "pods: 999"}));
    ASSERT_THAT(world.place(pod_yaml(fmt::format("p{}", count), {.spec = uses_claim("shared")})).feasible,
                ElementsAre(node));
  }
  EXPECT_THAT(world.judge(pod_yaml("p257", {.spec = uses_claim("shared")})).message,
              HasSubstr("resourceclaim in use"));
}

TEST(Devices, TheDetailNamesTheRequestTheSelectorAndTheHolders) {
  const std::string selector =
      "selectors: [{cel: {expression: \"device.attributes['gpu.example.com'].index < 3\"}}]";
  World world(
      kGpuNodes + slice_yaml("a", gpus_yaml(4)) + holder("old", "a", 0) +
      device_claim_yaml("three", wants_gpus(3, selector)) +
      device_claim_yaml("alike", wants_gpus(2) + ", constraints: [{matchAttribute: gpu.example.com/index}]"));
  const Verdict verdict = world.judge(claimant("three"));
  EXPECT_EQ(verdict.details.at("a"),
            "claim main: request gpu needs 3 devices of class gpu; of the node's 4, 3 matched and 2 are "
            "free: 1 ruled out by "
            "selector #0 `device.attributes['gpu.example.com'].index < 3`, 1 held by pod default/old");
  EXPECT_EQ(verdict.details.at("b"),
            "claim main: request gpu needs 3 devices of class gpu, and the node reaches none");
  EXPECT_THAT(world.judge(claimant("alike")).details.at("a"),
              HasSubstr("constraint #0, matchAttribute gpu.example.com/index"));
}

TEST(Devices, ASelectorsErrorCountsOnlyIfTheSearchMeetsIt) {
  const std::string selector =
      "selectors: [{cel: {expression: \"device.attributes['gpu.example.com'].index >= 0\"}}]";
  World world(kGpuNodes + slice_yaml("a", gpus_yaml(1) + "{name: bare}") +
              device_claim_yaml("one", wants_gpus(1, selector)) +
              device_claim_yaml("two", wants_gpus(2, selector)) + device_claim_yaml("many", wants_gpus(33)));
  EXPECT_EQ(world.judge(claimant("one")).node, "a");
  const std::string prefix = R"(running "DynamicResources" filter plugin: claim default/)";
  EXPECT_EQ(world.judge(claimant("two")).message,
            prefix + "two: selector #0: CEL runtime error: no such key: index");
  EXPECT_EQ(world.judge(claimant("many")).message,
            prefix + "many: number of requested devices 33 exceeds the claim limit of 32");
  world.put(slice_yaml("b", gpus_yaml(1) + gpus_yaml(1)));
  EXPECT_THAT(world.judge(claimant("one")).message,
              HasSubstr("pool b is invalid: duplicate device name gpu-0"));
}

TEST(Devices, TooManyIsRefusedByCounting) {
  std::string singles;
  for (int request = 0; request < 17; ++request)
    singles += fmt::format("{{name: r{}, exactly: {{deviceClassName: gpu}}}}, ", request);
  World world(kGpuNodes + slice_yaml("a", gpus_yaml(16)) + device_claim_yaml("twenty", wants_gpus(20)) +
              device_claim_yaml("singles", "requests: [" + singles + "]"));
  for (const char* claim : {"twenty", "singles"}) {
    const uint64_t before = world.cluster().work().steps();
    EXPECT_THAT(world.engine().decide(pod_of(claimant(claim))).message(),
                HasSubstr("2 cannot allocate all claims"));
    EXPECT_LT(world.cluster().work().steps() - before, 2000U);
  }
}

TEST(Devices, ASearchThatPassesItsBudgetFailsThatPodAlone) {
  // Any 20 of the 40 partitions fit, and no 21.
  std::string devices;
  for (int index = 0; index < 40; ++index)
    devices += fmt::format(
        "{{name: p{}, consumesCounters: [{{counterSet: s, counters: {{c: {{value: 1}}}}}}]}}, ", index);
  World world(
      kGpuNodes +
          slice_yaml("a", devices, "nodeName: a, sharedCounters: [{name: s, counters: {c: {value: 20}}}]") +
          device_claim_yaml("hard", wants_gpus(21)) + device_claim_yaml("easy", wants_gpus(20)),
      device_profile("DRAPartitionableDevices=true"));
  EXPECT_THAT(world.engine().decide(pod_of(claimant("hard")), Effort::Brief).message(),
              HasSubstr("the search for the pod's devices takes more than the scheduler's limit"));
  EXPECT_EQ(world.judge(claimant("easy")).node, "a");
}

TEST(Devices, AClassServesAnExtendedResourceWhereTheNodeOffersNone) {
  const std::string cluster =
      node_yaml("a") + node_yaml("b", {.allocatable = "pods: 9, example.com/gpu: 1"}) + node_yaml("c") +
      device_class_yaml("gpu", "extendedResourceName: example.com/gpu") + slice_yaml("a", gpus_yaml(2));
  const auto asking = [](int count) {
    return pod_yaml("p", {.requests = fmt::format("example.com/gpu: {}", count)});
  };
  EXPECT_THAT(World(cluster).judge(asking(1)).feasible, ElementsAre("b"));
  World world(cluster, device_profile("DRAExtendedResource=true"));
  EXPECT_THAT(world.judge(asking(1)).feasible, ElementsAre("a", "b"));
  EXPECT_THAT(devices_for(world, asking(2)), ElementsAre("a/gpu-0", "a/gpu-1"));
  EXPECT_THAT(world.judge(asking(3)).message,
              HasSubstr("1 Insufficient example.com/gpu, 2 cannot allocate all claims"));
}

TEST(Devices, WhatWasSearchedIsForgottenWhenAnUpgradeChangesTheRules) {
  World world(kGpuNodes + slice_yaml("a", "{name: gpu-0, taints: [{key: broken, effect: NoSchedule}]}") +
              device_claim_yaml("one", wants_gpus(1)));
  EXPECT_EQ(world.judge(claimant("one")).node, "a");
  const Profile with_taints = device_profile("DRADeviceTaints=true");
  Engine upgraded(world.cluster(), with_taints, 0);
  EXPECT_TRUE(upgraded.decide(pod_of(claimant("one"))).placement.node.empty());
}

TEST(Devices, ADeviceThatFailedToBindIsGivenUp) {
  const std::string status =
      "allocation: {devices: {results: [{request: gpu, driver: d, pool: p, device: x, bindingConditions: "
      "[Up], "
      "bindingFailureConditions: [Down]}]}}, devices: [{driver: d, pool: p, device: x, conditions: [{type: "
      "Down, status: 'True'}]}]";
  World world(
      kGpuNodes + device_claim_yaml("failed", wants_gpus(1), status) +
          device_claim_yaml("new", wants_gpus(1)) +
          slice_yaml(
              "a", "{name: slow, bindingConditions: [Up], bindingFailureConditions: [Down]}, {name: ready}"),
      device_profile("DRADeviceBindingConditions=true"));
  EXPECT_THAT(world.judge(claimant("failed")).message, HasSubstr("deallocation of ResourceClaim completed"));
  EXPECT_THAT(devices_for(world, claimant("new")), ElementsAre("a/ready"));
}

TEST(DevicePacking, TheSmallestDeviceThatServesIsTakenUnlessStock) {
  const std::string small = slice_yaml("b", gpus_yaml(1, "80Gi") + gpus_yaml(1, "16Gi", 1)) +
                            device_claim_yaml("one", wants_gpus(1));
  World world(kGpuNodes + slice_yaml("a", gpus_yaml(2, "40Gi")) + small, device_profile());
  EXPECT_THAT(devices_for(world, claimant("one")), ElementsAre("b/gpu-1"));
  World stock(kGpuNodes + small);
  EXPECT_THAT(devices_for(stock, claimant("one")), ElementsAre("b/gpu-0"));
}

TEST(DevicePacking, AFirstChoiceAndAPodsOwnPreferencesComeBeforePacking) {
  const std::string choices =
      "requests: [{name: gpu, firstAvailable: [{name: two, deviceClassName: gpu, count: 2}, {name: one, "
      "deviceClassName: gpu}]}]";
  World world(kGpuNodes + slice_yaml("a", gpus_yaml(2)) + slice_yaml("b", gpus_yaml(2)) +
                  holder("old", "a", 0) + device_claim_yaml("one", wants_gpus(1)) +
                  device_claim_yaml("choosy", choices),
              device_profile());
  EXPECT_EQ(world.judge(claimant("one")).node, "a");
  EXPECT_EQ(world.judge(claimant("choosy")).node, "b");
  const std::string prefers_b =
      ", affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: "
      "{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [b]}]}}]}}";
  EXPECT_EQ(world.judge(pod_yaml("p", {.spec = uses_claim("one") + prefers_b})).node, "b");
}

const std::string kFullNode =
    node_yaml("a") + device_class_yaml("gpu") + slice_yaml("a", gpus_yaml(3)) + holder("low", "a", 0, 1) +
    holder("lower", "a", 1, 0) + holder("high", "a", 2, 9) + pod_yaml("idle", {.node = "a"}) +
    device_claim_yaml("one", wants_gpus(1)) + device_claim_yaml("two", wants_gpus(2)) +
    device_claim_yaml("three", wants_gpus(3));

TEST(DevicePreemption, ItEvictsOnlyTheLeastImportantHolders) {
  World world(kFullNode, device_profile());
  EXPECT_THAT(world.judge(claimant("one", 5)).victims, ElementsAre("lower"));
  EXPECT_THAT(world.judge(claimant("two", 5)).victims, UnorderedElementsAre("low", "lower"));
  EXPECT_THAT(world.judge(claimant("three", 5)).message, HasSubstr("1 Preemption is not helpful"));
  EXPECT_THAT(World(kFullNode).judge(claimant("one", 5)).victims, IsEmpty());
}

TEST(DevicePreemption, ItBreaksNoDisruptionBudget) {
  World world(
      kFullNode + object_yaml("policy/v1", "PodDisruptionBudget", "name: keep",
                              "spec: {selector: {matchLabels: {app: low}}}, status: {disruptionsAllowed: 1}"),
      device_profile());
  EXPECT_EQ(world.judge(claimant("one", 5)).victims.size(), 1U);
  const Verdict verdict = world.judge(claimant("two", 5));
  EXPECT_THAT(verdict.victims, IsEmpty());
  EXPECT_THAT(verdict.message, HasSubstr("disruption budget"));
}

TEST(DevicePreemption, ItSparesASharedClaimsPodsAndThoseOfNetworkDevices) {
  World world(kFullNode + device_claim_yaml("lower", wants_gpus(1),
                                            allocated_to("a", "gpu-1", "{name: lower}, {name: high}")),
              device_profile());
  EXPECT_THAT(world.judge(claimant("one", 5)).victims, ElementsAre("low"));
  world.put(slice_yaml("a", gpus_yaml(3), "allNodes: true"));
  EXPECT_THAT(world.judge(claimant("one", 5)).victims, IsEmpty());
}

TEST(DevicePreemption, TheFreedDevicesAreKeptForThePreemptorWhichEvictsNoMore) {
  World world(kFullNode, device_profile());
  const std::string preemptor = claimant("one", 5, "nominatedNodeName: a");
  world.cluster().nominate(pod_of(preemptor), Symbol("a"));
  world.cluster().erase(Kind::Pod, {Symbol("default"), Symbol("lower")});
  EXPECT_THAT(world.judge(preemptor).message, HasSubstr("not eligible due to a terminating pod"));
  world.put(device_claim_yaml("lower", wants_gpus(1)));
  EXPECT_THAT(world.judge(claimant("lower")).details.at("a"), HasSubstr("1 kept for a nominated pod"));
  EXPECT_THAT(devices_for(world, preemptor), ElementsAre("a/gpu-1"));
}

}  // namespace
}  // namespace berth
