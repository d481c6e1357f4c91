#include "simulation/pools/usage_counter.h"

namespace berth::simulation {
namespace {

void take_out(PoolUsage& usage, const Node& node) {
  --usage.nodes;
  --usage.in_zone[zone_name(node)];
  for (const auto& [name, amount] : counted_capacity(node)) usage.capacity[name] -= amount;
}

}  // namespace

const std::map<Symbol, PoolUsage>& UsageCounter::count() {
  const auto pool_of = [this](const NodePtr& node) { return node ? pools_.pool_of(*node) : nullptr; };
  counted_.resize(cluster_.nodes().capacity());
  for (NodeId id = 0; id < counted_.size(); ++id) {
    const NodePtr& now = cluster_.nodes().object(id);
    if (now == counted_[id]) continue;
    if (const NodePool* pool = pool_of(counted_[id])) take_out(usage_[pool->name], *counted_[id]);
    if (const NodePool* pool = pool_of(now)) usage_[pool->name].add(*now);
    counted_[id] = now;
  }
  return usage_;
}

}  // namespace berth::simulation
