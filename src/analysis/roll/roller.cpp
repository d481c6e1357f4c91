#include "analysis/roll/roller.h"

#include <algorithm>
#include <deque>
#include <set>

#include "analysis/roll/node_drains.h"
#include "analysis/what_if/leaving.h"
#include "base/format.h"
#include "simulation/pools/offerings.h"

namespace berth::analysis {
namespace {

// No real pool can have such a name.
constexpr std::string_view kExtraPool = "(extra)";

void relax_budget(Cluster& cluster, const ObjectKey& key, int32_t max_unavailable) {
  if (max_unavailable == 0) return cluster.erase(Kind::PodDisruptionBudget, key);
  const auto budget =
      std::make_shared<PodDisruptionBudget>(*cluster.objects().find<PodDisruptionBudget>(key));
  budget->min_available.reset();
  budget->max_unavailable = IntOrPercent{max_unavailable};
  budget->has_status = false;
  cluster.put(budget);
}

class Roller {
 public:
  Roller(const RollStart& start, const RollTerms& terms)
      : start_(start),
        cluster_(start.setup.snapshot.cluster()),
        terms_(terms),
        result_{.needed = terms},
        pools_(pools_during_roll()),
        drains_(start.setup, start.evictions,
                {.pools = &pools_, .unbounded = Symbol(terms.takes_nodes ? kExtraPool : "")},
                result_.roll.what_if) {}

  RollRun run() {
    Roll& roll = result_.roll;
    const GangWatch gangs(cluster_);
    for (const auto& [key, max_unavailable] : terms_.budgets) relax_budget(cluster_, key, max_unavailable);
    if (!terms_.budgets.empty()) drains_.recount_budgets();
    for (const Offering& each : terms_.extra)
      drains_.add(each, free_name(each.pool.empty() ? Symbol("extra") : each.pool));
    drains_.place(start_.waiting);
    roll.nodes = std::ssize(start_.nodes);
    const auto at_a_time = static_cast<size_t>(terms_.surge + terms_.max_unavailable);
    for (std::span<const Symbol> left = start_.nodes; !left.empty() && roll.finished();) {
      start_.setup.meter("Replacing nodes", roll.nodes - std::ssize(left), roll.nodes);
      roll.was_given_up = drains_.has_given_up();
      const size_t count = std::min(at_a_time, left.size());
      roll.blocked_at = roll.was_given_up ? left.front() : replace(left.first(count));
      left = left.subspan(count);
    }
    drains_.finish();
    note_broken_gangs(gangs);
    note_extra_nodes();
    roll.what_if.nodes = measure_nodes(cluster_);
    roll.what_if.simulation.groups = sum_placed(start_.setup.snapshot, roll.what_if.simulation);
    roll.after = take_census(cluster_);
    return std::move(result_);
  }

 private:
  // In its node's zone.
  Offering replacement_for(const Symbol& name) const {
    const Node& node = cluster_.nodes()[cluster_.nodes().find(name)];
    const NodePool* pool = start_.setup.snapshot.pools().pool_of(node);
    NodeTemplate from = NodeTemplate::like(cluster_, node);
    if (terms_.type) from = with_type(cluster_, std::move(from), *terms_.type);
    return offering_of(pool != nullptr ? pool->name : Symbol(), std::move(from), std::nullopt);
  }

  // A pool that changes its type grows by the new one.
  NodePools pools_during_roll() {
    NodePools pools = start_.setup.snapshot.pools();
    if (!terms_.type && !terms_.takes_nodes) return pools;
    std::set<std::tuple<Symbol, Symbol, Symbol>> seen;
    for (const Symbol& name : start_.nodes) {
      Offering each = replacement_for(name);
      if (seen.emplace(each.pool, each.type, each.zone).second) distinct_.push_back(std::move(each));
    }
    for (NodePool& pool : pools.all) {
      if (!terms_.type || std::ranges::count(distinct_, pool.name, &Offering::pool) == 0) continue;
      pool.offerings.clear();
      std::ranges::copy_if(distinct_, std::back_inserter(pool.offerings),
                           [&](const Offering& each) { return each.pool == pool.name; });
    }
    if (!terms_.takes_nodes) return pools;
    NodePool& extra = pools.all.emplace_back(NodePool{.name = Symbol(kExtraPool)});
    for (const Offering& each : distinct_)
      extra.offerings.push_back(offering_of(extra.name, each.from, std::nullopt));
    return pools;
  }

  // In the end every member has moved. What counts is how many were away at one time.
  void note_broken_gangs(const GangWatch& gangs) {
    WhatIf& result = result_.roll.what_if;
    Map<GangKey, int> preempted;
    for (const Outcome& each : result.simulation.pods) {
      for (const Victim& victim : each.victims) ++preempted[gang_of(*victim.pod)];
    }
    for (BrokenGang each : gangs.broken()) {
      each.lost =
          std::min(std::max(drains_.tally().most_away(each.gang), preempted[each.gang]), each.members);
      if (!each.is_whole_again || each.lost > each.spare) result.broken_gangs.push_back(each);
    }
  }

  void note_extra_nodes() {
    for (const AddedNode& added : drains_.autoscaler().added()) {
      if (added.pool != kExtraPool) continue;
      const auto is_its = [&](const Offering& each) {
        return each.type == instance_type(*added.node) && each.zone == zone_name(*added.node);
      };
      result_.needed.extra.push_back(*std::ranges::find_if(distinct_, is_its));
    }
  }

  // A name that a deleted node had is not used again.
  Symbol free_name(const Symbol& stem) {
    while (true) {
      Symbol name(fmt::format("{}-new-{}", stem, ++numbers_[stem]));
      if (cluster_.nodes().find(name) == kNoNode && !std::ranges::binary_search(start_.nodes, name))
        return name;
    }
  }

  // Returns whether any budget could give more.
  bool take_budgets() {
    constexpr int32_t kMostUnavailable = 8;
    const std::vector<Blockage>& blockages = result_.roll.what_if.blockages;
    for (const Blockage& each : blockages) {
      const ObjectKey& key = each.budgets.back();
      const auto* budget = cluster_.objects().find<PodDisruptionBudget>(key);
      if (budget == nullptr) continue;
      int32_t& count = result_.needed.budgets[key];
      count = each.budgets.size() > 1 || count >= kMostUnavailable ? 0 : count + 1;
      relax_budget(cluster_, key, count);
    }
    drains_.recount_budgets();
    return !blockages.empty();
  }

  // The first few have their replacements beforehand. Each of the others gets its own once it is gone, which
  // may let a budget give way for the rest. Returns the node at which it sticks, if any.
  Symbol replace(std::span<const Symbol> nodes) {
    RollStep& step = result_.roll.steps.emplace_back();
    Map<Symbol, const Offering*> later;
    const auto add = [&](const Symbol& old, const Offering& offering) {
      drains_.add(offering, step.added.emplace_back(free_name(offering.pool.empty() ? old : offering.pool)));
    };
    for (const Symbol& name : nodes) {
      const Offering& offering = replacements_.emplace_back(replacement_for(name));
      if (std::ssize(step.added) < terms_.surge) {
        add(name, offering);
      } else {
        later[name] = &offering;
      }
      drains_.cordon(name);
    }
    const int64_t before = drains_.evictions();
    std::vector<Symbol> left(nodes.begin(), nodes.end());
    while (!left.empty()) {
      drains_.place({});
      const std::vector<Symbol> emptied = drains_.drain(left);
      if (emptied.empty() && !(terms_.takes_budgets && take_budgets())) break;
      for (const Symbol& name : emptied) {
        if (const auto* offering = lookup(later, name)) add(name, **offering);
        step.drained.push_back(name);
      }
      std::erase_if(left, [&](const Symbol& name) { return std::ranges::binary_search(emptied, name); });
    }
    if (!later.empty()) drains_.place({});
    step.evicted = drains_.evictions() - before;
    return left.empty() ? Symbol() : left.front();
  }

  const RollStart& start_;
  Cluster& cluster_;
  const RollTerms& terms_;
  RollRun result_;
  std::vector<Offering> distinct_;  // of the replacements
  NodePools pools_;
  std::deque<Offering> replacements_;
  Map<Symbol, int64_t> numbers_;
  NodeDrains drains_;
};

}  // namespace

RollRun run_roll(const RollStart& start, const RollTerms& terms) {
  const Cluster::Transaction transaction(start.setup.snapshot.cluster());
  return Roller(start, terms).run();
}

std::vector<NodeType> types_for(const ClusterSnapshot& snapshot, std::span<const Symbol> nodes,
                                bool of_any_pool) {
  const Cluster& cluster = snapshot.cluster();
  std::set<const NodePool*> own;
  for (const Symbol& name : nodes)
    own.insert(snapshot.pools().pool_of(cluster.nodes()[cluster.nodes().find(name)]));
  std::map<Symbol, NodeType> types;
  for (const bool is_own : {true, false}) {
    for (const NodePool& pool : snapshot.pools().all) {
      if (own.contains(&pool) != is_own || (!is_own && !of_any_pool)) continue;
      for (const Offering& each : pool.offerings) {
        NodeType type = type_shown_by(each.sample);
        if (const NodeType* listed = pool.type_of(*each.sample)) type.labels.fill_in(listed->labels);
        if (!each.from.slices.empty())
          type.model = cluster.nodes().object(cluster.nodes().find(each.from.slices.front()->reach.node));
        types.try_emplace(each.type, std::move(type));
      }
    }
  }
  for (const NodeId id : of_any_pool ? cluster.nodes().present() : NodeSet()) {
    if (const Symbol name = instance_type(cluster.nodes()[id]); !types.contains(name))
      types.emplace(name, type_shown_by(cluster.nodes().object(id)));
  }
  types.erase(Symbol());
  std::vector<NodeType> all;
  all.reserve(types.size());
  for (auto& [name, type] : types) all.push_back(std::move(type));
  std::ranges::stable_sort(all, {}, [](const NodeType& each) { return size_of(each.allocatable); });
  return all;
}

}  // namespace berth::analysis
