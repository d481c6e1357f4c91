#include "engine/scoring.h"

#include <cassert>

namespace berth::engine {

int64_t total_of(const std::vector<PluginScore>& scores) {
  int64_t total = 0;
  for (const PluginScore& part : scores) total += part.score * part.weight;
  return total;
}

Scoring::Scoring(const Cluster& cluster, const Profile& profile) : local_(cluster) {
  for (const Profile::ScoreEntry& entry : profile.scorers) {
    if (entry.make_local) {
      local_.add({plugins_.size(), static_cast<uint32_t>(entry.weight), entry.make_local(cluster)});
    } else {
      normalized_.push_back({plugins_.size(), entry.weight, entry.make_normalized(cluster)});
    }
    plugins_.push_back({entry.name, 0, entry.weight});
  }
  narrowed_.resize(normalized_.size());
}

const NodeSet& Scoring::best(const PodInfo& pod, const NodeSet& feasible) {
  steps_.clear();
  for (Normalized& plugin : normalized_) {
    plugin.same_everywhere = plugin.scorer->same_everywhere();
    plugin.scored = !plugin.same_everywhere && plugin.scorer->score(pod, feasible, plugin.scores);
    if (plugin.scored && plugin.scores.levels().size() > 1) steps_.push_back({&plugin});
  }
  local_.start(pod, feasible);
  return best_among(feasible);
}

const NodeSet& Scoring::best_among(const NodeSet& nodes) {
  auto most = static_cast<int64_t>(local_.highest_among(nodes, best_));
  if (steps_.empty()) return best_;

  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    step->most_after = most;
    most += step->plugin->weight * static_cast<int64_t>(step->plugin->scores.highest());
  }
  best_total_ = std::numeric_limits<int64_t>::min();
  search(0, nodes, 0);
  assert(best_.empty() == nodes.empty());
  return best_;
}

// Branch and bound: tries each plugin's levels from the top, and stops where no node could still win or tie.
void Scoring::search(size_t depth, const NodeSet& nodes, int64_t so_far) {
  const Step& step = steps_[depth];
  NodeSet& here = narrowed_[depth];
  for (const Levels::Level& level : step.plugin->scores.levels()) {
    int64_t total = so_far + step.plugin->weight * static_cast<int64_t>(level.value);
    if (total + step.most_after < best_total_) return;
    if (!here.assign_common(nodes, level.nodes)) continue;
    if (depth + 1 < steps_.size()) {
      search(depth + 1, here, total);
      continue;
    }
    total += static_cast<int64_t>(local_.highest_among(here, leaders_));
    if (total == best_total_) best_ |= leaders_;
    if (total > best_total_) {
      best_total_ = total;
      std::swap(best_, leaders_);
    }
  }
}

std::vector<PluginScore> Scoring::explain(NodeId node) const {
  std::vector<std::optional<int64_t>> scores(plugins_.size());
  for (const LocalScores::Entry* entry : local_.active())
    scores[entry->position] = entry->scorer->score(node);
  for (const Normalized& plugin : normalized_) {
    scores[plugin.position] = plugin.same_everywhere;
    for (const Levels::Level& level : plugin.scores.levels()) {
      if (plugin.scored && level.nodes.contains(node))
        scores[plugin.position] = static_cast<int64_t>(level.value);
    }
  }
  std::vector<PluginScore> parts;
  for (size_t i = 0; i < plugins_.size(); ++i) {
    if (const std::optional<int64_t>& score = scores[i])
      parts.push_back({plugins_[i].plugin, *score, plugins_[i].weight});
  }
  return parts;
}

}  // namespace berth::engine
