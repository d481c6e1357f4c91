#include "analysis/plan/mix_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace berth::analysis {
namespace {

constexpr double kSlack = 1e-7;
// The pods of other sets still count wherever a set contains theirs.
constexpr size_t kMostSets = 48;

bool is_within(Bitset part, const Bitset& whole) { return (part -= whole).empty(); }

}  // namespace

MixModel::MixModel(const Inventory& inventory, const Terms& terms) : inventory_(inventory), terms_(terms) {
  std::set<Symbol> zones;
  std::vector<const NodePool*> pools;
  for (const NodeChoice& each : inventory.choices) {
    least_.push_back(terms.staying_nodes ? each.least : 0);
    if (!each.zone.empty()) zones.insert(each.zone);
    if (each.pool != nullptr && std::ranges::count(pools, each.pool) == 0) pools.push_back(each.pool);
  }
  measure_room();
  add_rows(needs_at_rest(), terms.survive == Survive::Node);
  if (terms.survive == Survive::Zone) {
    for (const Symbol& zone : zones) add_rows(needs_without(zone), false);
  }
  for (const NodePool* pool : pools) add_pool_rows(*pool);
}

// A node's waste is counted in the mean of the pods' amounts, each weighed by itself.
void MixModel::measure_room() {
  std::vector<double> waste(inventory_.resources.size());
  for (size_t i = 0; i < waste.size(); ++i) {
    double sum = 0;
    for (const PodClass& each : inventory_.classes) {
      sum += static_cast<double>(each.count) * each.amounts[i];
      waste[i] += static_cast<double>(each.count) * each.amounts[i] * each.amounts[i];
    }
    waste[i] *= sum > 0 && resource::is_cpu_or_memory(inventory_.resources[i]) ? terms_.waste / sum : 0;
  }
  for (const NodeChoice& each : inventory_.choices) {
    std::vector<double>& room = room_.emplace_back(terms_.daemons ? each.room : each.allocatable);
    for (size_t i = 0; i < room.size(); ++i) room[i] = std::max(room[i] - waste[i], room[i] / 2);
  }
}

Bitset MixModel::in_zone(Bitset choices, const Symbol& zone, bool is_in) const {
  for (size_t i = 0; i < inventory_.choices.size(); ++i) {
    if ((inventory_.choices[i].zone == zone) != is_in) choices.erase(i);
  }
  return choices;
}

void MixModel::add_need(Needs& needs, Bitset choices, const PodClass& pods, double count, double nodes) {
  if (choices.empty()) return;
  Need& need = needs
                   .try_emplace({choices.words().begin(), choices.words().end()},
                                Need{choices, std::vector<double>(pods.amounts.size())})
                   .first->second;
  for (size_t i = 0; i < need.amounts.size(); ++i) need.amounts[i] += count * pods.amounts[i];
  need.nodes = std::max(need.nodes, nodes);
}

MixModel::Needs MixModel::needs_at_rest() const {
  Needs needs;
  for (const PodClass& pods : inventory_.classes) {
    const auto count = static_cast<double>(pods.count);
    const auto zones = static_cast<double>(pods.zones.size());
    const bool is_apart = pods.one_for_each_node && terms_.anti_affinity && !pods.has_staying_pods;
    const bool is_spread = pods.zone_skew > 0 && terms_.spread;
    // A zone with no node would not count, which no one who wrote the rule has meant.
    const size_t needed_zones = is_spread && (count >= zones || terms_.picks_zones)
                                    ? std::min<size_t>(std::max<int64_t>(pods.count, 2), pods.zones.size())
                                    : 0;
    double share = is_spread && pods.spreads_alone && zones > 0
                       ? std::max(std::ceil((count - (zones - 1) * pods.zone_skew) / zones), 0.0)
                       : 0;
    if (terms_.even_zones && zones > 0) share = std::max(share, count / zones);
    for (size_t i = 0; i < pods.zones.size() && (share > 0 || i < needed_zones); ++i)
      add_need(needs, in_zone(pods.choices, pods.zones[i], true), pods, share,
               std::max(is_apart ? share : 0, i < needed_zones ? 1.0 : 0.0));
    const double spare = terms_.survive == Survive::Node && pods.exposure.empty() ? 1 : 0;
    add_need(needs, pods.choices, pods, count - share * zones,
             (is_apart    ? count
              : is_spread ? std::min(count, zones) - spare
                          : 1) +
                 spare);
  }
  return needs;
}

// The pods that do not come back still take their share of the other zones.
MixModel::Needs MixModel::needs_without(const Symbol& zone) const {
  Needs needs;
  for (const PodClass& pods : inventory_.classes) {
    const auto count = static_cast<double>(pods.count);
    const Bitset left = in_zone(pods.choices, zone, false);
    if (pods.exposure.empty() || left == pods.choices) {
      add_need(needs, left, pods, count,
               pods.one_for_each_node && terms_.anti_affinity && !pods.has_staying_pods ? count : 1);
    } else if (terms_.even_zones || (pods.spreads_alone && terms_.spread)) {
      const auto zones = static_cast<double>(pods.zones.size());
      add_need(needs, left, pods,
               std::max(count - std::floor((count + (zones - 1) * pods.zone_skew) / zones), 0.0), 0);
    }
  }
  return needs;
}

void MixModel::add_rows(const Needs& needs, bool spares_a_node) {
  std::vector<Need> sets = {{Bitset(inventory_.choices.size())}};
  for (const auto& [words, need] : needs) {
    sets.front().choices |= need.choices;
    sets.push_back(need);
  }
  std::stable_sort(sets.begin() + 1, sets.end(), [](const Need& a, const Need& b) {
    return std::tie(a.nodes, a.amounts) > std::tie(b.nodes, b.amounts);
  });
  sets.resize(std::min(sets.size(), kMostSets));
  for (const Need& set : sets) {
    std::vector<double> asked(inventory_.resources.size());
    for (const auto& [words, need] : needs) {
      if (is_within(need.choices, set.choices))
        std::ranges::transform(asked, need.amounts, asked.begin(), std::plus());
    }
    std::vector<double> factors(inventory_.choices.size());
    for (const uint32_t choice : set.choices) factors[choice] = 1;
    add_row(factors, set.nodes);
    for (size_t i = 0; i < asked.size(); ++i) {
      if (!terms_.pod_slots && inventory_.resources[i] == resource::pods()) continue;
      double smallest = HUGE_VAL;
      for (const uint32_t choice : set.choices)
        smallest = std::min(smallest, factors[choice] = room_[choice][i]);
      const bool all_come_back =
          std::ranges::all_of(inventory_.classes, &std::string::empty, &PodClass::exposure);
      add_row(
          factors,
          asked[i] + (spares_a_node && all_come_back && &set == sets.data() && asked[i] > 0 ? smallest : 0),
          true);
    }
  }
}

void MixModel::add_row(std::vector<double> factors, double least, bool is_of_amounts) {
  if (std::abs(least) < kSlack) return;
  for (double& each : factors) each /= std::abs(least);
  rows_.push_back({{std::move(factors), least > 0 ? 1.0 : -1.0}, is_of_amounts});
}

// A bound gives way to the nodes that may not be removed, and to a pool that cannot add any.
void MixModel::add_pool_rows(const NodePool& pool) {
  const auto factors_of = [&](FunctionRef<double(const NodeChoice&)> factor) {
    std::vector<double> factors;
    for (const NodeChoice& each : inventory_.choices)
      factors.push_back(each.pool == &pool ? factor(each) : 0);
    return factors;
  };
  const auto add_maximum = [&](double most, FunctionRef<double(const NodeChoice&)> factor) {
    const std::vector<double> factors = factors_of([&](const NodeChoice& each) { return -factor(each); });
    // Above 0, so that the row can be scaled.
    add_row(factors, std::min({-most, std::inner_product(factors.begin(), factors.end(), least_.begin(), 0.0),
                               -1e-3}));
  };
  if (pool.max) add_maximum(static_cast<double>(*pool.max), [](const NodeChoice& /*each*/) { return 1.0; });
  for (const auto& bound : pool.max_in_zone)
    add_maximum(static_cast<double>(bound.second),
                [&](const NodeChoice& each) { return each.zone == bound.first ? 1.0 : 0.0; });
  for (const auto& limit : pool.limits) {
    add_maximum(static_cast<double>(limit.second.millis()), [&](const NodeChoice& each) {
      return static_cast<double>(counted_capacity(*each.sample).get(limit.first).millis());
    });
  }
  if (!pool.min || !terms_.pool_minimums) return;
  const std::vector<double> most =
      factors_of([](const NodeChoice& each) { return static_cast<double>(each.most); });
  add_row(factors_of([](const NodeChoice& /*each*/) { return 1.0; }),
          std::min(static_cast<double>(*pool.min), std::reduce(most.begin(), most.end())));
}

std::vector<double> MixModel::sums(const Mix& counts) const {
  std::vector<double> all(rows_.size());
  for (size_t choice = 0; choice < counts.size(); ++choice) {
    for (size_t row = 0; counts[choice] > 0 && row < rows_.size(); ++row)
      all[row] += counts[choice] * rows_[row].factors[choice];
  }
  return all;
}

// The variables are the nodes beyond the least. A choice gets a row for its most once an optimum exceeds
// that.
std::optional<std::vector<double>> MixModel::optimum(std::span<const double> costs, double scale) const {
  const std::vector<double> given = sums(least_);
  std::vector<Inequality> rows;
  rows.reserve(rows_.size());
  for (size_t row = 0; row < rows_.size(); ++row)
    rows.push_back({rows_[row].factors, rows_[row].wanted(scale) - given[row] - kSlack / 2});
  std::vector<bool> is_capped(costs.size());
  for (size_t before = 0;;) {
    std::optional<std::vector<double>> counts = minimize(costs, rows);
    if (!counts) return std::nullopt;
    const bool is_first = std::exchange(before, rows.size()) == 0;
    for (size_t i = 0; i < costs.size(); ++i) {
      const NodeChoice& choice = inventory_.choices[i];
      (*counts)[i] += least_[i];
      if (is_capped[i] || ((*counts)[i] <= choice.most + kSlack && !(is_first && choice.offering == nullptr)))
        continue;
      is_capped[i] = true;
      rows.emplace_back(
              Inequality{std::vector<double>(costs.size()), static_cast<double>(least_[i] - choice.most)})
          .factors[i] = -1;
    }
    if (rows.size() == before) return counts;
  }
}

// The one that makes up most of what is lacking, for its cost.
std::optional<size_t> MixModel::best_addition(const Mix& counts, std::span<const double> costs,
                                              double scale) const {
  const std::vector<double> have = sums(counts);
  std::optional<size_t> best;
  double best_worth = 0;
  for (size_t choice = 0; choice < counts.size(); ++choice) {
    double gain = counts[choice] < inventory_.choices[choice].most ? 0 : -HUGE_VAL;
    for (size_t row = 0; row < rows_.size(); ++row) {
      const double factor = rows_[row].factors[choice];
      const double lack = rows_[row].wanted(scale) - have[row] - kSlack;
      gain += factor >= 0 ? std::clamp(lack, 0.0, factor) : lack > factor ? -HUGE_VAL : 0;
    }
    if (gain / costs[choice] <= best_worth) continue;
    best = choice;
    best_worth = gain / costs[choice];
  }
  return best;
}

std::optional<Mix> MixModel::rounded_optimum(std::span<const double> costs, double scale) const {
  const std::optional<std::vector<double>> exact = optimum(costs, scale);
  if (!exact) return std::nullopt;
  Mix counts;
  for (const double each : *exact) counts.push_back(static_cast<int32_t>(each + 1e-3));
  while (const std::optional<size_t> choice = best_addition(counts, costs, scale)) ++counts[*choice];
  // A later node may have made an earlier one needless.
  const double wanted = std::min(scale, margin(counts));
  for (size_t choice = counts.size(); wanted > 0 && choice-- > 0;) {
    if (counts[choice] <= least_[choice]) continue;
    --counts[choice];
    if (margin(counts) < wanted - kSlack) ++counts[choice];
  }
  return counts;
}

bool MixModel::is_below_maximums(const Mix& counts) const {
  const std::vector<double> have = sums(counts);
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].least < 0 && have[row] < -1 - kSlack) return false;
  }
  return true;
}

double MixModel::margin(const Mix& counts) const {
  const std::vector<double> have = sums(counts);
  double least = HUGE_VAL;
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].is_of_amounts) least = std::min(least, have[row] + kSlack);
    if (!rows_[row].is_of_amounts && have[row] < rows_[row].least - kSlack) return 0;
  }
  return least;
}

}  // namespace berth::analysis
