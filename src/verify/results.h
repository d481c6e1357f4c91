// What a run found, with the evidence. Plain values.
#pragma once

#include <array>

#include "base/error.h"
#include "engine/explanation.h"
#include "verify/scenario.h"

namespace berth::verify {

// A node as an attempt found it, before any pod of its own. Each pod counts once.
struct NodeFigures {
  Symbol name;
  std::string side;      // empty if the attempt did not use it
  std::string obstacle;  // why it could not be used
  Amounts allocatable;
  Amounts requested;
  Amounts added;  // by the pods that the attempt then left on it
};

// One pod, or several that were alike and fared alike.
struct PodRecord {
  std::string role;
  Symbol name;  // of the first
  int count = 1;
  Amounts requests;  // as the API server stored it
  std::string expected;
  Symbol node;
  std::string message;  // the scheduler's, if it gave no node
  std::string disturbance;
  std::vector<NodeVerdict> explanation;  // the engine's, of the attempt's nodes
};

struct EventRecord {
  std::string pod;
  std::string reason;
  std::string message;
};

struct ScenarioEvidence {
  std::string pod_prefix;  // starts the name of each of the attempt's pods
  std::vector<NodeFigures> nodes;
  std::vector<PodRecord> pods;
  std::vector<EventRecord> events;
  // Of a scoring scenario that passed: the trials that told, and how likely at most a scheduler without the
  // plugin is to pass.
  int trials = 0;
  double chance = 0;
  // How each attempt ended. The rest is of the one that decided.
  std::vector<std::string> attempts;
};

enum class Conformance : uint8_t { Passed, Failed, Inconclusive, Skipped };

inline std::string_view conformance_name(Conformance result) {
  constexpr std::array<std::string_view, 4> kNames = {"passed", "failed", "inconclusive", "skipped"};
  return kNames.at(static_cast<size_t>(result));
}

struct ScenarioResult {
  const VerifyScenario* scenario = nullptr;
  Conformance result = Conformance::Skipped;
  std::string reason;
  Duration duration{};
  ScenarioEvidence evidence;
};

struct Verification {
  std::string scheduler_name;
  std::vector<ScenarioResult> scenarios;
  // What could not be removed afterwards.
  std::vector<Error> leftovers;

  int64_t count(Conformance result) const {
    return std::ranges::count(scenarios, result, &ScenarioResult::result);
  }
};

}  // namespace berth::verify
