// What a run would do, worked out without writing anything, so that it can be shown first.
#pragma once

#include "client/endpoint.h"
#include "config/plan.h"
#include "verify/results.h"

namespace berth::verify {

struct VerifyOptions {
  Endpoint endpoint;
  std::string node_selector;
  std::string image;
  // How long the scheduler may say nothing of a pod.
  Duration timeout{};
  // What the scheduler is believed to run. It has the scheduler's name, and tells the engine how the other
  // plugins filter and score.
  ProfilePlan profile;
  Features features;
};

struct PlannedScenario {
  const VerifyScenario* scenario = nullptr;
  std::string skipped;  // why, if it is
};

struct VerifyPlan {
  VerifyOptions options;
  std::vector<PlannedScenario> scenarios;
  std::string run;  // an id
  Symbol ns;
  // The only nodes that the run may touch, the best first, out of so many selected.
  std::vector<Symbol> nodes;
  size_t selected = 0;
  // Of the run's pods. Its victims have one less.
  int32_t priority = 0;

  bool needs(VerifyScenario::Needs what) const;
};

// An error for a name in `only` that no scenario has.
Result<std::vector<PlannedScenario>> choose_scenarios(std::span<const std::string> only,
                                                      const ProfilePlan& profile);
Result<VerifyPlan> plan_verification(VerifyOptions options, std::vector<PlannedScenario> scenarios);

}  // namespace berth::verify
