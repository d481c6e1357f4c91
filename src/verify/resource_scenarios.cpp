// Scenarios on what a pod takes from its node.
#include "verify/harness.h"

namespace berth::verify {
namespace {

constexpr std::string_view kNoCpu = "Insufficient cpu";

// Half of the most that any node had free is more than any has left.
void resource_limits(Harness& h) {
  const std::vector<ArenaNode>& nodes = h.take({.all = true});
  for (const ArenaNode& node : nodes) h.place({.role = "filler", .cpu = h.share_of_free_cpu(node, 70)}, node);
  const ArenaNode& roomiest = *std::ranges::max_element(nodes, {}, &ArenaNode::free_cpu);
  h.expect_refused({.role = "extra", .cpu = h.share_of_free_cpu(roomiest, 50)}, kNoCpu);
  for (const ArenaNode& node : nodes)
    h.expect_bound({.role = "control", .on = node.side, .cpu = h.share_of_free_cpu(node, 20)}, node);
}

void limit_only_pod(Harness& h) {
  const ArenaNode node = h.take_one();
  const auto limited = [&](const char* role, int64_t percent) {
    return TestPod{
        .role = role, .cpu = h.share_of_free_cpu(node, percent), .resources = TestPod::Resources::LimitsOnly};
  };
  h.place(limited("filler", 60), node);
  h.expect_refused(limited("extra", 60), kNoCpu);
  h.expect_bound(limited("control", 20), node);
}

// A pod needs its largest init container or its containers, not both; but a sidecar runs beside them.
void init_containers(Harness& h) {
  const ArenaNode node = h.take_one();
  const int64_t most = h.share_of_free_cpu(node, 60);
  h.expect_refused({.role = "large-init", .init = {{2 * most}}}, kNoCpu);
  h.expect_refused({.role = "sidecar", .cpu = most, .init = {{.cpu = most, .sidecar = true}}}, kNoCpu);
  h.expect_bound({.role = "control", .cpu = most, .init = {{most}, {most}}}, node);
}

void pod_overhead(Harness& h) {
  const ArenaNode node = h.take_one();
  const std::string heavy =
      "runtimeClassName: " + h.run().workspace.create_runtime_class(node.free_cpu * 6 / 10);
  const int64_t most = h.share_of_free_cpu(node, 60);
  h.expect_refused({.role = "with-overhead", .cpu = most, .spec = heavy}, kNoCpu);
  h.expect_bound({.role = "without-overhead", .cpu = most}, node);
  h.expect_bound({.role = "small-with-overhead", .spec = heavy}, node);
}

void preemption_by_priority(Harness& h) {
  const ArenaNode node = h.take_one();
  const int64_t most = h.share_of_free_cpu(node, 60);
  const PodPtr victim = h.place({.role = "victim", .cpu = most, .rank = PodRank::Victim}, node);
  const PodPtr bystander = h.place({.role = "bystander", .rank = PodRank::Victim}, node);
  h.expect_refused({.role = "never-preempts", .cpu = most}, kNoCpu);
  h.expect_preemption({.role = "preemptor", .cpu = most, .rank = PodRank::Preemptor}, victim, bystander);
}

}  // namespace

std::span<const VerifyScenario> resource_scenarios() {
  static constexpr auto kScenarios = std::to_array<VerifyScenario>({
      {.name = "resource-limits",
       .summary = "On nodes filled to 70% of their free cpu, one more large pod stays Pending",
       .plugin = "NodeResourcesFit",
       .play = resource_limits,
       .change = "request up to 90% of the free cpu of all those nodes"},
      {.name = "limit-only-pod",
       .summary = "A pod that sets only limits takes that much",
       .plugin = "NodeResourcesFit",
       .play = limit_only_pod},
      {.name = "init-containers",
       .summary = "The largest init container counts, and sidecars add up",
       .plugin = "NodeResourcesFit",
       .play = init_containers},
      {.name = "pod-overhead",
       .summary = "A RuntimeClass's overhead counts",
       .plugin = "NodeResourcesFit",
       .play = pod_overhead,
       .change = "create a RuntimeClass"},
      {.name = "preemption",
       .summary = "A pod evicts the one pod of lower priority that is in its way",
       .plugin = "DefaultPreemption",
       .play = preemption_by_priority,
       .change = "create two more PriorityClasses, and have one of its own pods preempt another",
       .needs = VerifyScenario::Needs::PriorityClasses},
  });
  return kScenarios;
}

}  // namespace berth::verify
