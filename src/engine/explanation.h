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
};

}  // namespace berth::engine
