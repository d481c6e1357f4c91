// Replaces nodes in steps, as the upgrade of a pool does. For the cluster's thread.
#pragma once

#include "analysis/census.h"
#include "analysis/what_if/what_if.h"

namespace berth::analysis {

// The values of the flags.
struct RollOrder {
  std::vector<std::string> nodes;  // each a node's name or a label selector
  int64_t surge = 1;
  int64_t max_unavailable = 0;
  std::string type;  // empty for each node's own
  bool searches_fixes = true;
};

struct RollStep {
  std::vector<Symbol> added;
  std::vector<Symbol> drained;
  int64_t evicted = 0;
};

struct RollFix {
  std::string summary;
  std::vector<std::string> commands;
};

struct Roll {
  WhatIf what_if;
  int64_t nodes = 0;  // that are to be replaced
  // If it does not finish, the last is the one in which it sticks.
  std::vector<RollStep> steps;
  Symbol blocked_at;
  bool was_given_up = false;  // there, for all the Pending pods
  // Alternatives, each proven by rolling again.
  std::vector<RollFix> fixes;
  bool fixes_searched = false;
  Census after;

  bool finished() const { return blocked_at.empty(); }
  bool is_bad_news() const { return !finished() || what_if.is_bad_news(); }
};

// The manifests and the scenario, which may neither drain nor lose, take effect first and for good. An error
// is a flag's.
Result<Roll> roll(const Setup& setup, std::span<const Manifest> manifests, const Scenario& scenario,
                  const RollOrder& order);

}  // namespace berth::analysis
