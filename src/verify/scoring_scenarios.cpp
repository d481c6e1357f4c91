// Scenarios on where a pod had better go.
#include "verify/balance.h"
#include "verify/node_room.h"
#include "verify/trials.h"

namespace berth::verify {
namespace {

void preferred_node_affinity(Harness& h) {
  constexpr std::string_view kAffinity = R"(
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, preference: {matchExpressions: [{key: verify.berth/side, operator: In, values: [$]}]}})";
  h.take_two();
  balance(h);
  expect_preference(h, [&](const ArenaNode& liked, const ArenaNode& /*other*/) {
    return TestPod{.role = "prefers-" + liked.side, .spec = filled(kAffinity, liked.side)};
  });
}

// Each node has a taint of its own.
void tolerated_taints(Harness& h) {
  constexpr std::string_view kToleration = "tolerations: [{key: verify.berth/side, value: $}]";
  h.take_two(NodeExtra::PreferNoScheduleTaint);
  balance(h);
  expect_preference(h, [&](const ArenaNode& tolerated, const ArenaNode& /*other*/) {
    return TestPod{.role = "tolerates-" + tolerated.side, .spec = filled(kToleration, tolerated.side)};
  });
}

// Each node holds two pods of a group of its own.
void preferred_spread(Harness& h) {
  constexpr std::string_view kSpread = R"(
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: verify.berth/side, whenUnsatisfiable: ScheduleAnyway,
       labelSelector: {matchLabels: {group: $}}})";
  const auto [a, b] = h.take_two();
  for (const ArenaNode& node : {a, a, b, b}) h.place({.role = "crowd", .group = node.side}, node);
  balance(h);
  expect_preference(h, [&](const ArenaNode& /*empty*/, const ArenaNode& crowded) {
    return TestPod{
        .role = "of-group-" + crowded.side, .group = crowded.side, .spec = filled(kSpread, crowded.side)};
  });
}

// Each node wards off a controller of its own. As no server has that apiVersion, the garbage collector cannot
// find the owner missing, and no real ReplicaSet is needed that would scale the pods away.
void prefer_avoid_pods(Harness& h) {
  constexpr std::string_view kOwner =
      "ownerReferences: [{apiVersion: verify.berth/v1, kind: ReplicaSet, name: $, uid: $, controller: true}]";
  h.take_two(NodeExtra::AvoidAnnotation);
  balance(h);
  expect_preference(h, [&](const ArenaNode& /*other*/, const ArenaNode& avoided) {
    return TestPod{.role = "avoids-" + avoided.side,
                   .metadata = filled(kOwner, avoided_controller(avoided.side))};
  });
}

// The plugin gives a point to a node that is large enough for either limit.
void limits_priority(Harness& h) {
  std::vector<ArenaNode> nodes = h.take({.least = 2, .unequal = true});
  const auto size_of = [&h](const ArenaNode& node) {
    return NodeRoom(h.run().mirror.cluster(), node.name).size();
  };
  std::ranges::sort(nodes, std::greater(), size_of);
  const auto [cpu, memory] = size_of(nodes[0]);
  const auto [less_cpu, other_memory] = size_of(nodes[1]);
  const PodSize beyond_both{2 * cpu, 2 * std::max(memory, other_memory)};
  const PodSize within_one =
      cpu > less_cpu ? PodSize{cpu, beyond_both.memory} : PodSize{beyond_both.cpu, memory};
  balance(h);
  expect_tie_break(h, {.role = "limit-fits-one", .limits = within_one},
                   {.role = "limit-fits-neither", .limits = beyond_both}, nodes[0], nodes[1]);
}

void burst_without_requests(Harness& h) {
  h.take_two();
  balance(h);
  expect_sharing(h, {.role = "no-requests", .resources = TestPod::Resources::None}, {.role = "control"});
}

}  // namespace

std::span<const VerifyScenario> scoring_scenarios() {
  constexpr auto kScore = VerifyScenario::Tests::Score;
  static constexpr auto kScenarios = std::to_array<VerifyScenario>({
      {.name = "preferred-node-affinity",
       .summary = "A pod goes to the node that it prefers",
       .plugin = "NodeAffinity",
       .tests = kScore,
       .play = preferred_node_affinity,
       .tests_confinement = true},
      {"tolerated-taints", "A pod goes to the node whose PreferNoSchedule taint it tolerates",
       "TaintToleration", kScore, tolerated_taints, "taint two nodes PreferNoSchedule"},
      {"preferred-spread", "A pod goes where its group is spread more evenly", "PodTopologySpread", kScore,
       preferred_spread},
      {"prefer-avoid-pods", "A pod avoids the node whose preferAvoidPods annotation names its controller",
       "NodePreferAvoidPods", kScore, prefer_avoid_pods,
       "add to the preferAvoidPods annotation of two nodes"},
      {"limits-priority", "Of two equal nodes, a pod goes to the one that is large enough for its limit",
       "NodeResourceLimits", kScore, limits_priority},
      {"burst", "Short-lived pods without requests do not all go to the emptiest node", "PodDensity", kScore,
       burst_without_requests},
  });
  return kScenarios;
}

}  // namespace berth::verify
