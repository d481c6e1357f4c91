#include "verify/attempts.h"

#include "base/format.h"
#include "verify/trials.h"

namespace berth::verify {
namespace {

// No new attempt starts after this.
constexpr Duration kLongestScenario = std::chrono::seconds(45);

std::optional<Halt> play_once(const VerifyScenario& scenario, Harness& harness) try {
  scenario.play(harness);
  return std::nullopt;
} catch (const Halt& halt) {
  return halt;
}

}  // namespace

bool AttemptTally::add(const std::optional<Halt>& halt, ScenarioEvidence evidence) {
  const bool is_wrong = halt && halt->kind == Halt::Kind::Wrong;
  result_.evidence.attempts.push_back(!halt ? "right"
                                            : (is_wrong ? "wrong: " : "cut short: ") + halt->reason);
  if (!is_wrong && wrong_ > 0) return halt ? halt->kind == Halt::Kind::Disturbed : ++right_since_ < 2;
  evidence.attempts = std::move(result_.evidence.attempts);
  result_.evidence = std::move(evidence);
  if (!halt) return conclude(Conformance::Passed, {});
  if (is_wrong && ++wrong_ == 2) return conclude(Conformance::Failed, halt->reason);
  result_.reason = (is_wrong ? "no other attempt confirmed that " : "") + halt->reason;
  return is_wrong || halt->kind == Halt::Kind::Disturbed;
}

bool AttemptTally::conclude(Conformance conformance, std::string reason) {
  result_.result = conformance;
  result_.reason = std::move(reason);
  return false;
}

void attempt_until_conclusive(const RunParts& run, ScenarioResult& result) {
  const Instant start = run.api.now();
  AttemptTally tally(result);
  for (int retries = 0; retries < kMostAttempts; ++retries) {
    Harness harness(run, *result.scenario, retries);
    const std::optional<Halt> halt = play_once(*result.scenario, harness);
    const bool again = tally.add(halt, std::move(harness.evidence()));
    result.duration = run.api.now() - start;
    if (halt && halt->kind == Halt::Kind::Aborted) throw *halt;
    harness.tear_down();
    if (!again || (halt && halt->kind == Halt::Kind::Disturbed && result.duration > kLongestScenario)) return;
    if (!halt || halt->kind != Halt::Kind::Disturbed) continue;
    for (const ArenaNode& node : harness.nodes()) run.picker.distrust(node.name);
  }
}

}  // namespace berth::verify
