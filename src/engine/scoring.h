// Runs a profile's scorers, and finds the best of all feasible nodes.
#pragma once

#include "engine/local_scores.h"
#include "engine/profile.h"

namespace berth::engine {

struct PluginScore {
  std::string plugin;
  int64_t score = 0;  // before the weight
  int64_t weight = 1;
};

int64_t total_of(const std::vector<PluginScore>& scores);

class Scoring {
 public:
  Scoring(const Cluster& cluster, const Profile& profile);

  // All the feasible nodes that have the highest total. Valid until the next call.
  const NodeSet& best(const PodInfo& pod, const NodeSet& feasible);
  // The same for some of those feasible nodes, whose scores stand.
  const NodeSet& best_among(const NodeSet& nodes);
  // The parts of one feasible node's total in the last call, in the profile's order.
  std::vector<PluginScore> explain(NodeId node) const;

 private:
  struct Normalized {
    size_t position = 0;
    int64_t weight = 1;
    std::unique_ptr<NormalizedScorer> scorer;
    std::optional<int64_t> same_everywhere;
    bool scored = false;  // into the levels
    Levels scores;
  };

  // A normalised score that tells the feasible nodes apart.
  struct Step {
    const Normalized* plugin;
    int64_t most_after = 0;  // that the later steps and the local sum can add
  };

  void search(size_t depth, const NodeSet& nodes, int64_t so_far);

  std::vector<PluginScore> plugins_;
  LocalScores local_;
  std::vector<Normalized> normalized_;

  std::vector<Step> steps_;
  std::vector<NodeSet> narrowed_;  // one for each step
  NodeSet leaders_;                // of one combination of levels
  NodeSet best_;
  int64_t best_total_ = 0;
};

}  // namespace berth::engine
