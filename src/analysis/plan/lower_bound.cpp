#include "analysis/plan/lower_bound.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/plan/mix_model.h"

namespace berth::analysis {
namespace {

std::optional<double> bound_under(const Inventory& inventory, const MixModel::Terms& terms) {
  std::vector<double> prices;
  for (const NodeChoice& each : inventory.choices) prices.push_back(each.price);
  const std::optional<std::vector<double>> counts = MixModel(inventory, terms).optimum(prices);
  if (!counts) return std::nullopt;
  const double sum = std::inner_product(counts->begin(), counts->end(), prices.begin(), 0.0);
  // The solver's tolerance shows from the seventh digit.
  const double scale = sum > 0 ? std::pow(10, 5 - std::floor(std::log10(sum))) : 1;
  return std::round(sum * scale) / scale;
}

}  // namespace

void add_lower_bound(Plan& plan, const Inventory& inventory) {
  using Terms = MixModel::Terms;
  constexpr double kLeastShare = 0.002;
  // Where pods stay as they are, they may be spread otherwise than their rules would place them.
  const Terms all{.survive = plan.survive, .spread = plan.holds_from_scratch};
  const std::optional<double> bound = bound_under(inventory, all);
  if (!bound) return;
  plan.lower_bound = std::min(*bound, plan.cost);

  const auto add = [&](std::string_view code, std::string cause, const Terms& terms) {
    const double amount = *bound - bound_under(inventory, terms).value_or(*bound);
    if (amount > kLeastShare * *bound) plan.factors.push_back({code, std::move(cause), amount});
  };
  const auto without = [&](bool Terms::* term) {
    Terms terms = all;
    terms.*term = false;
    return terms;
  };
  add("DaemonSets", "DaemonSets take room on every node", without(&Terms::daemons));
  add("PodSlots", "nodes run out of pod slots", without(&Terms::pod_slots));
  add("ZoneSpread", "spread rules want room in each zone", without(&Terms::spread));
  add("AntiAffinity", "anti-affinity or host ports want a node for each pod", without(&Terms::anti_affinity));
  add("PoolMinimum", "pools have a min", without(&Terms::pool_minimums));
  add("StayingNodes", "some nodes may not be removed", without(&Terms::staying_nodes));
  add("Survival", "it must hold after a loss", {.spread = all.spread});
  std::ranges::stable_sort(plan.factors, std::greater(), &CostFactor::amount);
}

}  // namespace berth::analysis
