#include "analysis/plan/mix_trades.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace berth::analysis {
namespace {

// The chances and powers of this file were tuned on the benchmark `prices`.
constexpr double kChanceOfTypeChange = 0.6;
constexpr double kChanceOfUsedType = 0.4;
constexpr double kChanceOfWholeType = 0.2;
constexpr double kChanceOfEvenZones = 0.7;
constexpr double kChanceOfStrayNode = 0.2;
constexpr double kZonePower = 20;
constexpr int32_t kNodesForOneMore = 60;
// A type may cost next to nothing.
constexpr int32_t kMostNodesForOne = 16;

}  // namespace

MixTrades::MixTrades(const Inventory& inventory, std::span<const size_t> favoured, Random& random)
    : inventory_(inventory), random_(random), sizes_(choices_.size()) {
  for (const size_t i : favoured) sizes_[i] = size_of(choices_[i].sample->allocatable);
}

std::optional<size_t> MixTrades::draw(FunctionRef<double(size_t)> weight) {
  ++draws_;
  std::vector<double> sums(choices_.size());
  double sum = 0;
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = sum += weight(i);
  const auto found = std::ranges::upper_bound(sums, sum * random_.fraction());
  return found != sums.end() ? std::optional<size_t>(found - sums.begin()) : std::nullopt;
}

// By choice: its zone's share of the cost, to that power. With a power below 0, it counts one more of itself.
std::vector<double> MixTrades::zone_weights(const Mix& counts, double power) const {
  constexpr double kLeastShare = 1e-3;
  Map<Symbol, double> costs;
  for (size_t i = 0; i < counts.size(); ++i) costs[choices_[i].zone] += counts[i] * choices_[i].cost;
  const double whole = inventory_.cost_of(counts);
  std::vector<double> weights;
  weights.reserve(choices_.size());
  for (const NodeChoice& each : choices_) {
    const double cost = costs[each.zone] + (power < 0 ? each.cost : 0);
    weights.push_back(std::pow(std::clamp(cost / (whole + each.cost), kLeastShare, 1.0), power));
  }
  return weights;
}

// A share of one type's nodes gives way to another type, for the same cost in each zone. Large types are
// likelier, since the scheduler leaves a gap on every node.
void MixTrades::change_type(Mix& counts) {
  const std::optional<size_t> from = draw([&](size_t i) { return std::sqrt(counts[i] - choices_[i].least); });
  const bool is_used = random_.fraction() < kChanceOfUsedType;
  const std::optional<size_t> to =
      draw([&](size_t i) { return is_used ? counts[i] * choices_[i].cost : sizes_[i] * sizes_[i]; });
  if (!from || !to) return;
  const double share = random_.fraction() < kChanceOfWholeType ? 1 : std::pow(random_.fraction(), 2);
  // What rounding leaves in one zone is carried to the next.
  double part = random_.fraction();
  double freed = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (choices_[i].type != choices_[*from].type || counts[i] == choices_[i].least) continue;
    part += share * (counts[i] - choices_[i].least);
    const int32_t removed = std::min(static_cast<int32_t>(part), counts[i] - choices_[i].least);
    part -= removed;
    counts[i] -= removed;
    freed += removed * choices_[i].cost;
    for (size_t j = 0; j < counts.size() && removed > 0; ++j) {
      const NodeChoice& other = choices_[j];
      if (other.type != choices_[*to].type || other.zone != choices_[i].zone) continue;
      const double most = std::min(other.most - counts[j], kMostNodesForOne * removed);
      const auto added = static_cast<int32_t>(std::clamp(std::round(freed / other.cost), 0.0, most));
      counts[j] += added;
      freed -= added * other.cost;
    }
  }
}

// It may take a little more than it must, which leaves fill() something to trade.
void MixTrades::trim(Mix& counts, double most_cost, bool evens_zones) {
  const int32_t nodes = std::reduce(counts.begin(), counts.end());
  const auto step = static_cast<int32_t>(1 + random_.below(1 + nodes / kNodesForOneMore));
  for (auto more = static_cast<int>(random_.below(3)); more > 0 || inventory_.cost_of(counts) > most_cost;
       --more) {
    const std::vector<double> zones = zone_weights(counts, evens_zones ? kZonePower : 0);
    const std::optional<size_t> choice =
        draw([&](size_t i) { return std::sqrt(counts[i] - choices_[i].least) * zones[i]; });
    if (!choice) return;
    counts[*choice] = std::max(counts[*choice] - step, choices_[*choice].least);
  }
}

void MixTrades::fill(Mix& counts, double most_cost, bool evens_zones) {
  for (int32_t round = 0; round < kMostNodesForOne; ++round) {
    const std::vector<double> zones = zone_weights(counts, evens_zones ? -kZonePower : 0);
    const double left = most_cost - inventory_.cost_of(counts);
    const bool is_stray = random_.fraction() < kChanceOfStrayNode;
    const std::optional<size_t> choice = draw([&](size_t i) {
      const bool fits = choices_[i].cost <= left && counts[i] < choices_[i].most;
      return fits ? (is_stray ? sizes_[i] : counts[i] * choices_[i].cost) * zones[i] : 0;
    });
    if (!choice) return;
    ++counts[*choice];
  }
}

Mix MixTrades::near(Mix counts, double most_cost) {
  while (random_.fraction() < kChanceOfTypeChange) change_type(counts);
  const bool evens_zones = random_.fraction() < kChanceOfEvenZones;
  trim(counts, most_cost, evens_zones);
  fill(counts, most_cost, evens_zones);
  return counts;
}

}  // namespace berth::analysis
