// From attempts to a result. A pass needs one clean attempt and no wrong one. A failure needs two wrong ones,
// since a scheduler that lags can be wrong once. Anything else is inconclusive.
#pragma once

#include "verify/harness.h"

namespace berth::verify {

class AttemptTally {
 public:
  // The result must be inconclusive. It keeps the evidence of the last wrong attempt, or else of the last.
  explicit AttemptTally(ScenarioResult& result) : result_(result) {}

  // Nothing stands for an attempt in which all was right. Returns whether another is called for.
  bool add(const std::optional<Halt>& halt, ScenarioEvidence evidence);

 private:
  bool conclude(Conformance conformance, std::string reason);

  ScenarioResult& result_;
  int wrong_ = 0;
  int right_since_ = 0;
};

// Fills in the result as it goes, so that it keeps its evidence if this throws Halt to abort the run.
void attempt_until_conclusive(const RunParts& run, ScenarioResult& result);

}  // namespace berth::verify
