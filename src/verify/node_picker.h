// Chooses the nodes of each attempt from those that the plan allows, and learns which to stay away from.
#pragma once

#include "base/random.h"
#include "verify/mirror.h"
#include "verify/node_marks.h"

namespace berth::verify {

struct NodesWanted {
  size_t least = 1;
  // As many as can be used. Each retry takes fewer, since fewer are less often disturbed.
  bool all = false;
  // Two that differ in allocatable cpu or memory.
  bool unequal = false;
  NodeExtra extra = NodeExtra::None;
};

class NodePicker {
 public:
  using Obstacle = FunctionRef<Complaint(const Symbol& node)>;

  NodePicker(ApiSession& api, const Cluster& cluster, Random& random, std::span<const Symbol> nodes)
      : api_(api), cluster_(cluster), random_(random), nodes_(nodes) {}

  // Waits a while for obstacles to go. The error says what is in the way.
  Result<std::vector<Symbol>> pick(const NodesWanted& wanted, int retries, Obstacle obstacle);
  // Later attempts prefer other nodes.
  void distrust(const Symbol& node) { ++disturbances_[node]; }
  // For the rest of the run.
  void exclude(const Symbol& node, std::string why) { excluded_[node] = std::move(why); }
  Complaint obstacle_of(const Symbol& node, Obstacle obstacle) const;

 private:
  // Empty if they cannot be had now.
  std::vector<Symbol> choose(const NodesWanted& wanted, int retries, Obstacle obstacle);
  std::vector<Symbol> unequal_pair(std::span<const Symbol> nodes) const;
  std::string shortage_text(const NodesWanted& wanted, Obstacle obstacle) const;

  ApiSession& api_;
  const Cluster& cluster_;
  Random& random_;
  std::span<const Symbol> nodes_;
  Map<Symbol, int> disturbances_;
  Map<Symbol, std::string> excluded_;
  // By the number wanted, so that a lasting shortage is waited for once and not in every scenario.
  std::map<size_t, Instant> short_since_;
};

}  // namespace berth::verify
