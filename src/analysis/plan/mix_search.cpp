#include "analysis/plan/mix_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simulation/pools/pool_fit.h"

namespace berth::analysis {
namespace {

// The scheduler spreads pods, so each node ends with a gap of about half a large pod.
constexpr double kGap = 0.5;
// How much dearer a recipe takes the types to be that are not its own.
constexpr double kOffRecipe = 1.6;
constexpr size_t kMostFavouredTypes = 16;
constexpr size_t kMostPairedTypes = 8;

// Empty for a zone that the failure does not depend on.
std::vector<Symbol> zones_to_try(const PodClass& pods, const Symbol& lost) {
  std::vector<Symbol> zones = pods.zones;
  std::erase(zones, lost);
  return zones.empty() ? std::vector{Symbol()} : zones;
}

}  // namespace

MixSearch::MixSearch(const Inventory& inventory, MixTrials& trials, std::vector<MixTest> tests,
                     Survive survive, int64_t most_work, Meter meter)
    : inventory_(inventory),
      trials_(trials),
      tests_(std::move(tests)),
      most_work_(most_work),
      meter_(std::move(meter)),
      strict_(inventory, {.survive = survive, .picks_zones = true}),
      plain_(inventory, {.survive = survive, .picks_zones = true, .waste = kGap}),
      even_(inventory, {.survive = survive, .picks_zones = true, .even_zones = true, .waste = kGap}),
      favoured_(inventory.choices.size()) {
  for (const NodeChoice& each : inventory.choices) costs_.push_back(each.cost);
  std::iota(favoured_.begin(), favoured_.end(), 0);
  if (const auto counts = strict_.optimum(costs_))
    bound_ = std::inner_product(counts->begin(), counts->end(), costs_.begin(), 0.0);
  for (const PodClass& each : inventory.classes)
    size_of_pods_ += static_cast<double>(each.count) * size_of(demand_of(*each.first));
}

bool MixSearch::has_work_left(double share) const {
  return unmovable_.empty() && static_cast<double>(trials_.work() - first_work_ + trade_work_) <
                                   share * static_cast<double>(most_work_);
}

double MixSearch::best_cost() const { return best_ ? inventory_.cost_of(*best_) : HUGE_VAL; }

MixOutcome MixSearch::test(const Mix& counts) {
  tried_.insert(counts);
  meter_("Trying sets of nodes", std::min(trials_.work() - first_work_, most_work_), most_work_);
  tests_run_ = 0;
  for (auto each = tests_.begin(); each != tests_.end(); ++each) {
    ++tests_run_;
    MixOutcome outcome = trials_.run(counts, *each);
    if (outcome.passes()) continue;
    std::rotate(tests_.begin(), each, each + 1);
    if (!outcome.unmovable.empty()) unmovable_ = outcome.unmovable;
    if (!best_ && (!nearest_ || outcome.shortfall < nearest_->second.shortfall)) nearest_ = {counts, outcome};
    if (best_ && !outcome.pending.empty() && (!nearest_miss_ || outcome.shortfall < nearest_miss_->shortfall))
      nearest_miss_ = outcome;
    return outcome;
  }
  if (inventory_.cost_of(counts) < best_cost()) {
    best_ = counts;
    nearest_miss_.reset();
  }
  return {};
}

// All types, each type, and pairs of the better ones; the most promising first.
std::vector<MixSearch::Recipe> MixSearch::recipes() {
  std::vector<Recipe> all;
  std::map<Symbol, double> estimates;  // by type
  const auto add = [&](const MixModel& model, std::initializer_list<Symbol> types) {
    Recipe recipe{&model, costs_, HUGE_VAL};
    for (size_t i = 0; i < costs_.size(); ++i)
      recipe.costs[i] *=
          types.size() == 0 || std::ranges::count(types, inventory_.choices[i].type) > 0 ? 1 : kOffRecipe;
    const std::optional<std::vector<double>> counts = model.optimum(recipe.costs);
    if (!counts) return HUGE_VAL;
    recipe.estimate = std::inner_product(counts->begin(), counts->end(), recipe.costs.begin(), 0.0);
    for (size_t i = 0; i < costs_.size() && types.size() == 0; ++i) {
      if ((*counts)[i] > 0) estimates[inventory_.choices[i].type] = 0;
    }
    return all.emplace_back(std::move(recipe)).estimate;
  };
  add(even_, {});
  add(plain_, {});
  const MixModel& model = all.empty() || all.front().model != &even_ ? plain_ : even_;
  std::set<Symbol> types;
  for (const NodeChoice& each : inventory_.choices) types.insert(each.type);
  for (const Symbol& type : types) estimates.try_emplace(type, add(model, {type}));
  std::vector<Symbol> ranked(types.begin(), types.end());
  std::ranges::stable_sort(ranked, {}, [&](const Symbol& type) { return estimates.at(type); });
  ranked.resize(std::min(ranked.size(), kMostFavouredTypes));
  for (size_t i = 0; i < std::min(ranked.size(), kMostPairedTypes); ++i) {
    for (size_t j = 0; j < i; ++j) add(model, {ranked[i], ranked[j]});
  }
  std::erase_if(favoured_, [&](size_t i) {
    return inventory_.choices[i].offering != nullptr &&
           std::ranges::count(ranked, inventory_.choices[i].type) == 0;
  });
  std::ranges::stable_sort(all, {}, &Recipe::estimate);
  add(strict_, {});
  return all;
}

// Bisects on how much to spare. Once a mix is known to pass, the first try is just below its cost.
void MixSearch::try_recipe(const Recipe& recipe, std::map<Mix, bool>& passed, std::optional<Mix>& cheapest) {
  constexpr double kLeastScale = 0.9;
  constexpr double kMostScale = 1.5;
  constexpr double kPrecision = 0.004;
  const auto is_cheaper = [&](const std::optional<Mix>& counts) {
    return counts &&
           (!cheapest || inventory_.cost_of(*counts) < (1 - kPrecision / 2) * inventory_.cost_of(*cheapest));
  };
  const auto passes = [&](const Mix& counts) {
    if (strict_.margin(counts) < 1) return false;
    const auto [entry, is_new] = passed.try_emplace(counts);
    if (is_new) entry->second = trials_.run(counts, tests_.front()).passes();
    if (entry->second) cheapest = counts;
    return entry->second;
  };
  double high = kLeastScale;
  for (double step = (kMostScale - kLeastScale) / 2; step > kPrecision / 2; step /= 2)
    high += is_cheaper(recipe.model->rounded_optimum(recipe.costs, high + step)) ? step : 0;
  const std::optional<Mix> dearest = recipe.model->rounded_optimum(recipe.costs, high);
  if (!is_cheaper(dearest) || !passes(*dearest)) return;
  for (double low = kLeastScale; high - low > kPrecision;) {
    const double middle = (low + high) / 2;
    const std::optional<Mix> counts = recipe.model->rounded_optimum(recipe.costs, middle);
    (!is_cheaper(counts) || passes(*counts) ? high : low) = middle;
  }
}

void MixSearch::guess() {
  constexpr size_t kMostRecipes = 64;
  std::vector<Recipe> all = recipes();
  if (all.empty()) return;
  if (all.size() > kMostRecipes) all.erase(all.begin() + kMostRecipes - 1, all.end() - 1);
  std::map<Mix, bool> passed;
  std::optional<Mix> cheapest;
  for (size_t i = 0; i < all.size() && (i == 0 || has_work_left(0.4)); ++i)
    try_recipe(all[i], passed, cheapest);
  for (const Recipe* each : {&all.front(), &all.back()}) {
    const std::optional<Mix> start =
        cheapest ? std::exchange(cheapest, {}) : each->model->rounded_optimum(each->costs, 1);
    if (start && !best_) repair(*start);
  }
}

// With the nodes that hold pods of that size at the least cost. In a full pool, they replace its smallest.
std::optional<Mix> MixSearch::with_more_for(Mix counts, const PodClass& pods, const Symbol& zone, double size,
                                            int32_t times) const {
  const double wanted = std::max(size / std::max(size_of(demand_of(*pods.first)), 1e-9), 1.0);
  std::vector<std::tuple<double, size_t, int32_t>> options;
  for (const uint32_t index : pods.choices) {
    const NodeChoice& choice = inventory_.choices[index];
    double held = pods.one_for_each_node ? 1 : HUGE_VAL;
    for (size_t i = 0; i < pods.amounts.size(); ++i)
      held = std::min(held, pods.amounts[i] > 0 ? std::floor(choice.room[i] / pods.amounts[i]) : HUGE_VAL);
    const double nodes = std::clamp(std::ceil(wanted / held), 1.0, static_cast<double>(kMostAutoscaledNodes));
    if ((zone.empty() || choice.zone == zone) && counts[index] < choice.most)
      options.emplace_back(nodes * choice.cost, index, static_cast<int32_t>(nodes));
  }
  std::ranges::sort(options);
  for (const auto& [cost, index, nodes] : options) {
    const int32_t before = counts[index];
    for (int32_t more = std::min(nodes * times, inventory_.choices[index].most - before); more > 0;
         more /= 2) {
      counts[index] = before + more;
      if (strict_.is_below_maximums(counts)) return counts;
    }
    counts[index] = before;
  }
  const auto size_at = [&](size_t index) { return size_of(inventory_.choices[index].sample->allocatable); };
  if (options.empty()) return std::nullopt;
  const size_t largest = std::get<1>(
      std::ranges::max(options, {}, [&](const auto& each) { return size_at(std::get<1>(each)); }));
  size_t smallest = largest;
  for (size_t i = 0; i < counts.size(); ++i) {
    const NodeChoice& choice = inventory_.choices[i];
    if (choice.pool == inventory_.choices[largest].pool && counts[i] > choice.least &&
        size_at(i) < size_at(smallest))
      smallest = i;
  }
  --counts[smallest];
  ++counts[largest];
  return smallest != largest && strict_.is_below_maximums(counts) ? std::optional(counts) : std::nullopt;
}

// For one class of the Pending pods: more in each of its zones, and more in all of them.
std::vector<Mix> MixSearch::repairs_of(const Mix& counts, const MixOutcome& outcome, size_t round,
                                       int32_t times) const {
  std::map<const PodClass*, double> sizes;
  for (const Outcome& each : outcome.pending) {
    if (const PodClass* pods = inventory_.find_class(*each.pod))
      sizes[pods] += size_of(demand_of(*pods->first));
  }
  // A DaemonSet's pod gets room when others have more.
  if (sizes.empty() && !inventory_.classes.empty())
    sizes[&inventory_.classes[round % inventory_.classes.size()]] = 0;
  if (sizes.empty()) return {};
  const PodClass& pods = *std::next(sizes.begin(), static_cast<ptrdiff_t>(round % sizes.size()))->first;
  double size = 0;
  for (const auto& [other, more] : sizes)
    size += other == &pods || (other->choices == pods.choices && !pods.one_for_each_node) ? more : 0;
  const std::vector<Symbol> zones = zones_to_try(pods, outcome.after_losing);
  std::vector<Mix> all;
  Mix everywhere = counts;
  for (const Symbol& zone : zones) {
    if (std::optional<Mix> more = with_more_for(counts, pods, zone, size, times))
      all.push_back(std::move(*more));
    everywhere = with_more_for(everywhere, pods, zone, size / static_cast<double>(zones.size()), times)
                     .value_or(everywhere);
  }
  if (everywhere != counts && std::ranges::count(all, everywhere) == 0) all.push_back(std::move(everywhere));
  std::ranges::stable_sort(all, {}, [&](const Mix& each) { return inventory_.cost_of(each); });
  return all;
}

void MixSearch::repair(Mix counts) {
  constexpr int kMostIdleRounds = 6;
  constexpr size_t kMostRounds = 200;
  MixOutcome outcome = test(counts);
  double least = outcome.shortfall;
  int idle = 0;
  for (size_t round = 0; !outcome.passes() && idle < kMostIdleRounds && round < kMostRounds &&
                         has_work_left(round < 4 ? HUGE_VAL : 3);
       ++round) {
    std::optional<std::pair<Mix, MixOutcome>> step;
    for (const Mix& each : repairs_of(counts, outcome, round, 1 << idle)) {
      MixOutcome after = test(each);
      if (!step || after.shortfall < step->second.shortfall) step = {each, std::move(after)};
      if (step->second.passes()) return;
    }
    // To fail only after a loss, or under another test, is to have come further.
    const bool is_better =
        step && (step->second.shortfall < least || step->second.after_losing != outcome.after_losing);
    idle = is_better && step->second.shortfall < least ? 0 : idle + 1;
    if (!step || (!is_better && step->second.shortfall == outcome.shortfall)) continue;
    least = std::min(least, step->second.shortfall);
    std::tie(counts, outcome) = std::move(*step);
  }
}

// Of a few that are untried, and cheaper than the best by some part of its distance from the bound: the
// roomiest.
std::optional<Mix> MixSearch::promising_neighbour(const Mix& counts, MixTrades& trades) {
  constexpr int kMostDraws = 50;
  const double best = best_cost();
  std::optional<Mix> chosen;
  double widest = -1;
  for (uint64_t draws = 0, wanted = 1 + random_.below(3); draws < kMostDraws && wanted > 0; ++draws) {
    // A wider step is for a small cluster, where one node is much of the cost.
    const double reach = draws < kMostDraws / 2 ? 0.25 : 1;
    Mix other = trades.near(
        counts, best - std::max((best - bound_) * std::pow(random_.fraction(), 2) * reach, best * 1e-6));
    if (inventory_.cost_of(other) >= best || tried_.contains(other) || strict_.margin(other) < 1) continue;
    --wanted;
    if (const double margin = plain_.margin(other); margin > widest) {
      widest = margin;
      chosen = std::move(other);
    }
  }
  return chosen;
}

// It goes on from several mixes, also from those that fail narrowly, since the next one that passes may be
// several trades away. A mix ranks by its cost plus a charge for what it leaves Pending, and sinks a little
// with each use, so that one which had a lucky seed does not lead for ever.
void MixSearch::improve() {
  constexpr int kMostIdleDraws = 40;
  constexpr int kMostTrials = 4000;
  constexpr size_t kMostParents = 16;
  constexpr double kPenalty = 4;
  constexpr double kWear = 2e-4;
  constexpr double kNearEnough = 1.01;
  if (!best_) return;
  const double rate = kPenalty * best_cost() / std::max(size_of_pods_, 1e-9);
  MixTrades trades(inventory_, favoured_, random_);
  std::multimap<double, Mix> parents = {{best_cost(), *best_}};
  for (int idle = 0, trial = 0;
       idle < kMostIdleDraws && trial < kMostTrials && has_work_left() && best_cost() > kNearEnough * bound_;
       ++trial) {
    const double place = std::pow(random_.fraction(), 2) * static_cast<double>(parents.size());
    auto parent = parents.extract(std::next(parents.begin(), static_cast<ptrdiff_t>(place)));
    const std::optional<Mix> next = promising_neighbour(parent.mapped(), trades);
    parent.key() += kWear * best_cost();
    parents.insert(std::move(parent));
    trade_work_ = trades.work();
    idle = next ? 0 : idle + 1;
    if (!next) continue;
    const double shortfall = test(*next).shortfall;
    parents.emplace(inventory_.cost_of(*next) + rate * shortfall / tests_run_, *next);
    if (parents.size() > kMostParents) parents.erase(std::prev(parents.end()));
  }
}

}  // namespace berth::analysis
