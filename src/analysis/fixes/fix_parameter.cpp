#include "analysis/fixes/fix_parameter.h"

#include <cmath>

namespace berth::analysis {
namespace {

constexpr int64_t kMebi = int64_t{1} << 20;

// The first value on the way from `from` to the origin that is no change, or is past the preferred value.
int64_t no_change(const FixParameter& parameter, int64_t from) {
  const bool is_above = static_cast<double>(from) > parameter.origin;
  const auto edge =
      static_cast<int64_t>(is_above ? std::floor(parameter.origin) : std::ceil(parameter.origin));
  return parameter.is_written ? edge : edge + (is_above ? -1 : 1);
}

// Moves one parameter of a setting that passes towards its origin. Returns whether it moved.
bool tighten(const FixParameter& parameter, Setting& setting, size_t index, SettingTest passes) {
  const int64_t start = *setting[index];
  int64_t good = start;
  int64_t bad = no_change(parameter, start);
  // The very next step comes first, since that is all it takes to see that a parameter is at its best.
  int64_t next = good + (bad > good ? 1 : -1);
  for (; std::abs(good - bad) > 1; next = good + (bad - good) / 2) {
    setting[index] = next;
    (passes(setting) ? good : bad) = next;
  }
  setting[index] = good;
  return good != start;
}

bool leave_alone(Setting& setting, size_t index, SettingTest passes) {
  const std::optional<int64_t> value = std::exchange(setting[index], std::nullopt);
  if (passes(setting)) return true;
  setting[index] = value;
  return false;
}

std::optional<int64_t> as_change(const FixParameter& parameter, std::optional<int64_t> value) {
  return value && parameter.is_written && static_cast<double>(*value) == parameter.origin ? std::nullopt
                                                                                          : value;
}

Setting minimised(const FixParameters& parameters, Setting setting, SettingTest passes) {
  for (bool moved = true; moved;) {
    moved = false;
    for (size_t i = 0; i < parameters.size(); ++i) moved |= setting[i] && leave_alone(setting, i, passes);
    if (moved) continue;
    for (size_t i = 0; i < parameters.size(); ++i)
      moved |= setting[i] && tighten(parameters[i], setting, i, passes);
  }
  return setting;
}

}  // namespace

FixParameter switch_parameter(std::string sentence, std::vector<Edit> edits, Combination combination) {
  FixParameter parameter{.probes = {1},
                         .edits = [edits = std::move(edits)](int64_t) { return edits; },
                         .sentence = [sentence = std::move(sentence)](int64_t) { return sentence; }};
  if (combination == Combination::WithOthers) parameter.starts.fill(1);
  return parameter;
}

std::vector<Setting> turn_each(const FixParameters& parameters, SettingTest passes) {
  std::vector<Setting> found;
  Setting setting(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    std::vector<int64_t> probes = parameters[i].probes;
    std::ranges::sort(probes, {}, [&](int64_t probe) {
      return std::pair(std::abs(static_cast<double>(probe) - parameters[i].origin), probe);
    });
    probes.erase(std::unique(probes.begin(), probes.end()), probes.end());
    for (const int64_t probe : probes) {
      setting[i] = as_change(parameters[i], probe);
      if (!setting[i] || !passes(setting)) continue;
      tighten(parameters[i], setting, i, passes);
      found.push_back(setting);
      break;
    }
    setting[i].reset();
  }
  return found;
}

std::optional<Setting> turn_together(const FixParameters& parameters, SettingTest passes) {
  Setting tried(parameters.size());
  for (size_t start = 0; start < FixParameter::kStarts; ++start) {
    Setting setting;
    for (const FixParameter& parameter : parameters)
      setting.push_back(as_change(parameter, parameter.starts[start]));
    if (std::exchange(tried, setting) != setting && passes(setting))
      return minimised(parameters, setting, passes);
  }
  return std::nullopt;
}

Step::Step(std::string_view resource)
    : unit_(resource == "cpu" || resource.ends_with(".cpu") ? Unit::Milli
            : resource.ends_with("memory") || resource.ends_with("storage") ||
                    resource.find("hugepages-") != std::string_view::npos
                ? Unit::Mebi
                : Unit::One) {}

double Step::count(const Quantity& amount) const {
  // Leaves room for a search to multiply it, and for times() to follow.
  constexpr double kMostSteps = 1e10;
  const auto plain = static_cast<double>(unit_ == Unit::Milli ? amount.millis() : amount.units());
  return std::min(unit_ == Unit::Mebi ? plain / kMebi : plain, kMostSteps);
}

Quantity Step::times(int64_t steps) const {
  if (unit_ == Unit::Milli) return Quantity::of_millis(steps);
  if (unit_ == Unit::One) return Quantity::of_units(steps);
  return Quantity::of_units(std::min(steps, INT64_MAX / kMebi) * kMebi, Quantity::Format::Binary);
}

}  // namespace berth::analysis
