// A score for each of a set of nodes, held as the few distinct values and the nodes that have each. Taints,
// affinity, images and spread tell nodes apart in only a few ways, so this costs a few set operations and not
// a pass per node. To raise some nodes is to split each level in two, and to merge those that become equal.
//
// Invariant: no level is empty, their values fall strictly, and no node is in two.
#pragma once

#include <span>

#include "base/function_ref.h"
#include "cluster/node_set.h"
#include "engine/room.h"

namespace berth::cluster {
class DomainCounts;
}  // namespace berth::cluster

namespace berth::engine {

class Levels {
 public:
  struct Level {
    double value = 0;
    NodeSet nodes;
  };

  // By falling value.
  std::span<const Level> levels() const { return std::span(pool_).first(size_); }
  // Both are 0 if there are no nodes.
  double highest() const { return size_ == 0 ? 0 : pool_.front().value; }
  double lowest() const { return size_ == 0 ? 0 : pool_[size_ - 1].value; }

  // For a WorkMeter: what it takes to add one set of nodes.
  uint64_t steps_to_add() const { return size_ == 0 ? 1 : size_ * (2 + pool_.front().nodes.size() / 1024); }

  // Starts again with these nodes, all at 0.
  void reset(const NodeSet& nodes);
  // Starts again with what another has for these nodes.
  void assign(const Levels& other, const NodeSet& nodes);
  // Brings in nodes that it does not hold yet.
  void include(const NodeSet& nodes, double value);
  // Raises those of the nodes that it holds.
  void add(const NodeSet& nodes, double amount);
  // Raises each of the nodes by amount(the count of its domain). They must include all whose count is not 0.
  void add(const DomainCounts& counts, const NodeSet& nodes, FunctionRef<double(int)> amount);
  void transform(FunctionRef<double(double)> change);

 private:
  Level& spare();
  // Returns whether that was the whole level, which is then raised where it stands.
  bool split_off(size_t level, const NodeSet& nodes, double amount);
  // Restores the invariant.
  void tidy();
  bool holds_invariant() const;

  std::vector<Level> pool_;  // the sets past size_ are kept for their memory
  size_t size_ = 0;
};

// The usual ways to bring raw scores into [0, top]: in proportion to the highest, or the reverse of that.
void scale_to_highest(Levels& scores, int64_t top);
void scale_reversed(Levels& scores, int64_t top);

}  // namespace berth::engine
