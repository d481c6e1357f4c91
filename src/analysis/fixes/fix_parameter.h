// The things that a fix may change, and the search among them.
#pragma once

#include <array>
#include <functional>

#include "analysis/fixes/fixes.h"

namespace berth::analysis {

// An amount in whole steps; or a switch, which goes from 0 to 1.
struct FixParameter {
  static constexpr size_t kStarts = 4;

  // Where it stands now. If the manifest leaves it out, the value to prefer.
  double origin = 0;
  bool is_written = true;
  // Values to try with this parameter alone. If one passes, so should all between it and the best.
  std::vector<int64_t> probes;
  // Guesses at which all parameters together may pass. Nothing leaves this one alone.
  std::array<std::optional<int64_t>, kStarts> starts;
  std::function<std::vector<Edit>(int64_t)> edits;
  std::function<std::string(int64_t)> sentence;
};

using FixParameters = std::vector<FixParameter>;
// A value for each parameter, or nothing where it is left alone.
using Setting = std::vector<std::optional<int64_t>>;
using SettingTest = FunctionRef<bool(const Setting&)>;

// An alternative is tried only by itself.
enum class Combination : uint8_t { WithOthers, Alone };
FixParameter switch_parameter(std::string sentence, std::vector<Edit> edits,
                              Combination combination = Combination::WithOthers);

// For each parameter that can pass alone, its value nearest to its origin.
std::vector<Setting> turn_each(const FixParameters& parameters, SettingTest passes);
// A setting that passes, in which no parameter can be left alone or go a step nearer to its origin.
std::optional<Setting> turn_together(const FixParameters& parameters, SettingTest passes);

// One step of a resource or of a quota's key: 1m, 1Mi or 1.
class Step {
 public:
  explicit Step(std::string_view resource);

  double count(const Quantity& amount) const;
  Quantity times(int64_t steps) const;

 private:
  enum class Unit : uint8_t { Milli, Mebi, One };

  Unit unit_;
};

// spec is the path of the pod's spec in the manifest.
FixParameters resource_parameters(const Manifest& manifest, const Path& spec, const ApplyFailure& failure);
FixParameters placement_parameters(const Cluster& cluster, const Manifest& manifest, const Path& spec,
                                   const ApplyFailure& failure);
// For pods that get a node and do not start.
FixParameters start_parameters(const Cluster& cluster, const Manifest& manifest, const Path& spec,
                               const ApplyFailure& failure);
// Surge settings and replicas.
FixParameters rollout_parameters(const WorkloadResource& workload, const ApplyFailure& failure);

// For a pod set: those of each set of its resource, as far as they can be written in the resource.
FixParameters pod_set_parameters(const Manifest& set,
                                 FunctionRef<FixParameters(const Manifest&)> parameters_of);

}  // namespace berth::analysis
