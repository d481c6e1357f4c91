#include "verify/harness.h"

namespace berth::verify {
namespace {

void whole_gangs(Harness& h) {
  const ArenaNode node = h.take_one();
  h.expect_all_or_none({.role = "member", .cpu = h.share_of_free_cpu(node, 40)}, 2, node);
  h.expect_no_lone_member({.role = "lone"}, node);
}

}  // namespace

std::span<const VerifyScenario> gang_scenarios() {
  static constexpr auto kScenarios = std::to_array<VerifyScenario>({
      {.name = "gangs",
       .summary = "A gang's pods are all bound, or none is",
       .plugin = "GangScheduling",
       .play = whole_gangs,
       .change = "create PodGroups, and fill most of one node's free cpu"},
  });
  return kScenarios;
}

}  // namespace berth::verify
