// A decision with every node's verdict and score.
#pragma once

#include "engine/decision.h"
#include "engine/filtering.h"
#include "engine/scoring.h"

namespace berth::engine {

struct NodeVerdict {
  Symbol name;
  std::vector<ExplainedReason> reasons;  // of every failing plugin
  std::vector<PluginScore> scores;       // if feasible; a plugin that skipped the pod is absent
  int64_t total = 0;
  int stands_for = 1;  // itself, and the nodes like it that a summary leaves out

  bool feasible() const { return reasons.empty(); }
};

struct ScoredNode {
  Symbol node;
  std::vector<PluginScore> scores;
};

// The gist of one, which takes about as long as the decision did.
struct Reasoning {
  Tally rejections;
  std::vector<ScoredNode> best;  // the winner, then others by falling total
};

struct Explanation {
  Decision decision;
  std::vector<NodeVerdict> nodes;  // by name
  int further_off = 0;             // the nodes that a summary leaves out with their whole group
  int node_count = 0;
  int feasible_count = 0;
};

// How many nodes an explanation has verdicts on.
struct Summary {
  // Of those that the pod does not fit: the nearest few of the nearest groups.
  static constexpr size_t kGroups = 12;
  static constexpr size_t kInEachGroup = 6;
  // Of those that it fits: the first few with each of the best totals.
  static constexpr size_t kTotals = 4;
  static constexpr size_t kWithEachTotal = 4;

  Symbol with;  // a node that it has in any case, if the pod fits there
};

}  // namespace berth::engine
