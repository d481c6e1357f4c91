// Scenarios on the rules that say where a pod may go.
#include "verify/harness.h"

namespace berth::verify {
namespace {

constexpr std::string_view kWrongLabels = "node(s) didn't match Pod's node affinity/selector";

void by_node_selector(Harness& h) {
  const ArenaNode node = h.take_one();
  h.expect_refused({.role = "mismatched", .on = "elsewhere"}, kWrongLabels);
  h.expect_bound({.role = "control", .on = node.side}, node);
}

void required_node_affinity(Harness& h) {
  constexpr std::string_view kAffinity = R"(
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: verify.berth/side, operator: $, values: [a]}]}])";
  const auto [a, b] = h.take_two();
  h.expect_refused({.role = "mismatched", .on = b.side, .spec = filled(kAffinity, "In")}, kWrongLabels);
  h.expect_refused({.role = "excluded", .on = a.side, .spec = filled(kAffinity, "NotIn")}, kWrongLabels);
  h.expect_bound({.role = "in", .spec = filled(kAffinity, "In")}, a);
  h.expect_bound({.role = "not-in", .spec = filled(kAffinity, "NotIn")}, b);
}

void no_schedule_taints(Harness& h) {
  constexpr std::string_view kToleration = "tolerations: [{key: verify.berth/side, value: $}]";
  constexpr std::string_view kTainted = "node(s) had untolerated taint";
  const ArenaNode node = h.take_one(NodeExtra::NoScheduleTaint);
  h.expect_refused({.role = "intolerant"}, kTainted);
  h.expect_refused({.role = "wrong-value", .spec = filled(kToleration, "other")}, kTainted);
  h.expect_bound({.role = "control", .spec = filled(kToleration, node.side)}, node);
}

// An address of loopback that nothing uses, so that no traffic of the node's own is diverted.
void host_port_clash(Harness& h) {
  constexpr std::string_view kPort = "ports: [{containerPort: 80, hostIP: 127.83.0.1, $}]";
  const ArenaNode node = h.take_one();
  h.place({.role = "holder", .container = filled(kPort, "hostPort: 64583")}, node);
  h.expect_refused({.role = "same-port", .container = filled(kPort, "hostPort: 64583")},
                   "node(s) didn't have free ports");
  h.expect_bound({.role = "other-port", .container = filled(kPort, "hostPort: 64584")}, node);
  h.expect_bound({.role = "other-protocol", .container = filled(kPort, "hostPort: 64583, protocol: UDP")},
                 node);
}

constexpr std::string_view kTermOnAnchor = R"(
    affinity:
      $:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {labelSelector: {matchLabels: {group: anchor}}, topologyKey: verify.berth/side})";

void required_pod_affinity(Harness& h) {
  const auto [a, b] = h.take_two();
  const std::string near = filled(kTermOnAnchor, "podAffinity");
  h.place({.role = "anchor", .group = "anchor"}, a);
  h.expect_refused({.role = "apart", .on = b.side, .spec = near}, "node(s) didn't match pod affinity rules");
  h.expect_bound({.role = "control", .spec = near}, a);
}

void required_pod_anti_affinity(Harness& h) {
  const auto [a, b] = h.take_two();
  const std::string away = filled(kTermOnAnchor, "podAntiAffinity");
  h.place({.role = "anchor", .group = "anchor"}, a);
  h.expect_refused({.role = "beside", .on = a.side, .spec = away},
                   "node(s) didn't match pod anti-affinity rules");
  h.place({.role = "loner", .spec = away}, b);
  h.expect_refused({.role = "unwanted", .on = b.side, .group = "anchor"},
                   "node(s) didn't satisfy existing pods anti-affinity rules");
  h.expect_bound({.role = "control", .group = "anchor"}, a);
}

void required_spread(Harness& h) {
  const std::string spread = R"(
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: verify.berth/side, whenUnsatisfiable: DoNotSchedule,
       labelSelector: {matchLabels: {group: spread}}, nodeAffinityPolicy: Ignore})";
  const auto [a, b] = h.take_two();
  h.place({.role = "first", .group = "spread"}, a);
  h.expect_refused({.role = "skewed", .on = a.side, .group = "spread", .spec = spread},
                   "node(s) didn't match pod topology spread constraints");
  h.expect_bound({.role = "control", .group = "spread", .spec = spread}, b);
}

void scheduling_gates(Harness& h) {
  const ArenaNode node = h.take_one();
  h.expect_gated({.role = "gated", .spec = "schedulingGates: [{name: verify.berth/wait}]"}, node);
}

}  // namespace

std::span<const VerifyScenario> placement_scenarios() {
  static constexpr auto kScenarios = std::to_array<VerifyScenario>({
      {.name = "node-selector",
       .summary = "A pod goes only where its nodeSelector matches",
       .plugin = "NodeAffinity",
       .play = by_node_selector,
       .tests_confinement = true},
      {.name = "required-node-affinity",
       .summary = "A pod goes only where its required node affinity matches",
       .plugin = "NodeAffinity",
       .play = required_node_affinity,
       .tests_confinement = true},
      {.name = "taints",
       .summary = "A NoSchedule taint keeps out the pods that do not tolerate it",
       .plugin = "TaintToleration",
       .play = no_schedule_taints,
       .change = "taint one node NoSchedule, which keeps others' new pods off it for a moment"},
      {.name = "host-ports",
       .summary = "Two pods cannot have one host port",
       .plugin = "NodePorts",
       .play = host_port_clash,
       .change = "take two host ports on a loopback address, in a namespace labelled privileged for that",
       .needs = VerifyScenario::Needs::HostPorts},
      {.name = "pod-affinity",
       .summary = "A pod goes only beside the pod that it requires",
       .plugin = "InterPodAffinity",
       .play = required_pod_affinity},
      {.name = "pod-anti-affinity",
       .summary = "Required anti-affinity keeps pods apart, whichever of them has it",
       .plugin = "InterPodAffinity",
       .play = required_pod_anti_affinity},
      {.name = "required-spread",
       .summary = "A pod does not go where it would exceed maxSkew",
       .plugin = "PodTopologySpread",
       .play = required_spread},
      {.name = "scheduling-gates",
       .summary = "A gated pod is not tried until its gate is removed",
       .plugin = "SchedulingGates",
       .play = scheduling_gates},
  });
  return kScenarios;
}

}  // namespace berth::verify
