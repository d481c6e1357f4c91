#include "verify/trials.h"

#include <deque>

#include "base/format.h"
#include "verify/balance.h"
#include "verify/node_room.h"

namespace berth::verify {
namespace {

constexpr int kMostTrials = 200;
// A scheduler may first make up for pods that one of the nodes was given before the burst.
constexpr int kLongestBurst = 400;
// Of so many pods in a row, each node must get a quarter.
constexpr int64_t kBurstWindow = 24;

using LeadRule = std::function<bool(const ScoreLead&)>;

Premise lead_premise(Harness& harness, const ArenaNode& node, const ArenaNode& other, LeadRule is_right) {
  return [&harness, node, other, rule = std::move(is_right)](const PodPtr& pod) -> Complaint {
    const Result<ScoreLead> lead = harness.predictor().lead(pod, node.name, other.name);
    if (!lead) return lead.error().cause;
    if (rule(*lead)) return std::nullopt;
    return fmt::format(
        "the scores are not as they were set up: {} leads {} by {} from the plugin and {} from others",
        node.name, other.name, lead->by_plugin, lead->by_others);
  };
}

bool holds_now(const Probe& probe) { return !probe.premise(probe.admitted); }

// Both premises hold before the coin is tossed, so that it alone chooses.
size_t toss(Harness& harness, const std::array<Probe, 2>& probes) {
  for (const Probe& probe : probes) harness.await_premise(probe);
  return harness.run().random.below(probes.size());
}

// The pod has been removed. It has no node only if it was disturbed.
Landing run_trial(Harness& harness, const Probe& probe) {
  Landing landing = harness.submit(probe);
  if (landing.node.empty() && !landing.disturbance) harness.blame(probe, landing);
  harness.remove(landing.pod);
  return landing;
}

void note_luck(Harness& harness) {
  harness.evidence().trials = kTellingTrials;
  harness.evidence().chance = kChanceOfLuck;
}

[[noreturn]] void halt_on_other_scores(Halt::Kind kind, const ArenaNode& node) {
  throw Halt{kind,
             fmt::format("the scheduler likes {} better than the engine expects; give its configuration "
                         "with --config",
                         node.name)};
}

// One point can tell only if the scheduler sees the tie that the engine sees.
void confirm_tie(Harness& harness, const Probe& control, const ArenaNode& favoured, const ArenaNode& other) {
  const Result<ScoreLead> lead = harness.predictor().lead(control.admitted, favoured.name, other.name);
  if (!lead || lead->by_others != 0) return;
  for (int trial = 0; trial < kTellingTrials; ++trial) {
    if (run_trial(harness, control).node == favoured.name) return;
  }
  halt_on_other_scores(Halt::Kind::Disturbed, other);
}

void confirm_lead(Harness& harness, const Probe& control, const ArenaNode& other) {
  for (int trial = 0, telling = 0; telling < kTellingTrials; ++trial) {
    const Landing landing = run_trial(harness, control);
    if (landing.disturbance && (trial == kMostTrials || landing.node == other.name))
      throw Halt{Halt::Kind::Disturbed, *landing.disturbance};
    if (landing.node == other.name) halt_on_other_scores(Halt::Kind::Disturbed, other);
    if (!landing.disturbance) ++telling;
  }
}

}  // namespace

void expect_preference(Harness& harness, FunctionRef<TestPod(const ArenaNode&, const ArenaNode&)> pod_for) {
  const std::vector<ArenaNode>& nodes = harness.nodes();
  const auto probe_for = [&](const ArenaNode& node, const ArenaNode& other) {
    const auto decides = [](const ScoreLead& lead) { return lead.by_plugin > std::abs(lead.by_others); };
    return harness.prepare(pod_for(node, other), "bound to " + node.name.str(),
                           lead_premise(harness, node, other, decides));
  };
  const std::array probes{probe_for(nodes[0], nodes[1]), probe_for(nodes[1], nodes[0])};
  for (int trial = 0, telling = 0; trial < kMostTrials; ++trial) {
    const size_t side = toss(harness, probes);
    const Landing landing = run_trial(harness, probes[side]);
    if (landing.node == nodes[1 - side].name) harness.blame(probes[side], landing);
    if (!landing.disturbance && ++telling == kTellingTrials) return note_luck(harness);
  }
  throw Halt{Halt::Kind::Disturbed, "too few trials went undisturbed"};
}

void expect_tie_break(Harness& harness, const TestPod& steered, const TestPod& control,
                      const ArenaNode& favoured, const ArenaNode& other) {
  const auto tips = [](const ScoreLead& lead) {
    return lead.by_others <= 0 && lead.by_plugin > -lead.by_others;
  };
  const auto is_silent = [](const ScoreLead& lead) { return lead.by_others <= 0 && lead.by_plugin == 0; };
  const std::array probes{
      harness.prepare(steered, "bound to " + favoured.name.str(),
                      lead_premise(harness, favoured, other, tips)),
      harness.prepare(control, "bound to either node", lead_premise(harness, favoured, other, is_silent))};
  tilt(harness, [&] { return std::ranges::all_of(probes, holds_now); });
  for (int trial = 0, telling = 0; trial < kMostTrials; ++trial) {
    const Probe& probe = probes[toss(harness, probes)];
    const Landing landing = run_trial(harness, probe);
    if (landing.node != other.name) continue;
    if (&probe == &probes.front()) {
      if (!landing.disturbance) confirm_tie(harness, probes.back(), favoured, other);
      harness.blame(probe, landing);
    }
    if (!landing.disturbance && ++telling == kTellingTrials) return note_luck(harness);
  }
  halt_on_other_scores(Halt::Kind::Disturbed, favoured);
}

void expect_sharing(Harness& harness, const TestPod& pod, const TestPod& control) {
  // Pods that are still starting may rightly keep the burst off their node, which must not help the favoured
  // one.
  std::vector<ArenaNode> nodes = harness.nodes();
  std::ranges::stable_sort(nodes, std::greater(), [&](const ArenaNode& node) {
    return NodeRoom(harness.run().mirror.cluster(), node.name).starting_pods();
  });
  const ArenaNode& favoured = nodes[0];
  const ArenaNode& other = nodes[1];
  const int64_t tenth = (harness.run().plan.options.profile.is_policy ? 10 : kMaxNodeScore) / 10;
  const auto leads_by = [&](int64_t least, int64_t most) {
    return lead_premise(harness, favoured, other, [=](const ScoreLead& lead) {
      return lead.by_others >= least && lead.by_others <= most;
    });
  };
  const Probe burst = harness.prepare(pod, "one of a burst that both nodes share", leads_by(1, 3 * tenth));
  const Probe proof = harness.prepare(control, "bound to " + favoured.name.str(), leads_by(1, kMaxNodeScore));
  if (amount_of(demand_of(*burst.admitted).requested, resource::cpu()) > 0 &&
      amount_of(demand_of(*burst.admitted).requested, resource::memory()) > 0)
    throw Halt{Halt::Kind::Impossible, "admission gives every pod requests"};
  tilt(harness, [&] { return !leads_by(tenth, 2 * tenth)(burst.admitted) && holds_now(proof); });
  confirm_lead(harness, proof, other);

  std::deque<Symbol> latest;
  const auto has_its_share = [&latest](const ArenaNode& node) {
    return std::ranges::count(latest, node.name) >= kBurstWindow / 4;
  };
  for (int trial = 1;; ++trial) {
    const Landing landing = run_trial(harness, burst);
    if (!landing.disturbance) latest.push_back(landing.node);
    if (std::ssize(latest) > kBurstWindow) latest.pop_front();
    if (has_its_share(favoured) && has_its_share(other)) return note_luck(harness);
    if (trial < kLongestBurst) continue;
    if (!has_its_share(other)) harness.blame(burst, landing);
    throw Halt{Halt::Kind::Disturbed,
               fmt::format("the scheduler keeps the whole burst off {}", favoured.name)};
  }
}

}  // namespace berth::verify
