// The scenarios. Each is a short function on the harness, which halts it at the first thing that is amiss.
#pragma once

#include "verify/room.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace berth::verify {

class Harness;

struct VerifyScenario {
  // Whether the plugin decides where a pod may go, or where it had better go.
  enum class Tests : uint8_t { Rule, Score };

  std::string_view name;
  std::string_view summary;
  std::string_view plugin;
  Tests tests = Tests::Rule;
  void (*play)(Harness&) = nullptr;
  // What it does to the cluster beyond labels and small pods, for whoever is asked to allow that.
  std::string_view change;
  // What else it needs of the run.
  enum class Needs : uint8_t { Nothing, HostPorts, PriorityClasses } needs = Needs::Nothing;
  // Whether it tests the nodeSelector by which every scenario's pods are kept to the selected nodes.
  bool tests_confinement = false;

  // Whether stock kube-scheduler has the plugin.
  bool is_default() const;
};

// In the order in which they run.
std::span<const VerifyScenario> all_scenarios();

// The parts of that table.
std::span<const VerifyScenario> resource_scenarios();
std::span<const VerifyScenario> placement_scenarios();
std::span<const VerifyScenario> scoring_scenarios();
std::span<const VerifyScenario> gang_scenarios();

}  // namespace berth::verify
