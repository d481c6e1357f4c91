// The things that a fix may change, and the search among them.
#pragma once

#include <array>
#include <functional>

#include "analysis/fixes/fixes.h"

namespace berth {

// An amount in whole steps; or a switch, which goes from 0 to 1.
struct Knob {
  static constexpr size_t kStarts = 4;

  // Where it stands now. If the manifest leaves it out, the value to prefer.
  double origin = 0;
  bool is_written = true;
  // Values to try with this knob alone. If one passes, so should all between it and the best.
  std::vector<int64_t> probes;
  // Guesses at which all knobs together may pass. Nothing leaves this one alone.
  std::array<std::optional<int64_t>, kStarts> starts;
  std::function<std::vector<Edit>(int64_t)> edits;
  std::function<std::string(int64_t)> sentence;
};

using Knobs = std::vector<Knob>;
// A value for each knob, or nothing where it is left alone.
using Setting = std::vector<std::optional<int64_t>>;
using SettingTest = FunctionRef<bool(const Setting&)>;

// An alternative is tried only by itself.
enum class Company : uint8_t { WithOthers, Alone };
Knob switch_knob(std::string sentence, std::vector<Edit> edits, Company company = Company::WithOthers);

// For each knob that can pass alone, its value nearest to its origin.
std::vector<Setting> turn_each(const Knobs& knobs, SettingTest passes);
// A setting that passes, in which no knob can be left alone or go a step nearer to its origin.
std::optional<Setting> turn_together(const Knobs& knobs, SettingTest passes);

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
Knobs resource_knobs(const Manifest& manifest, const Path& spec, const Trouble& trouble);
Knobs placement_knobs(const Cluster& cluster, const Manifest& manifest, const Path& spec,
                      const Trouble& trouble);
// Surge settings and replicas.
Knobs rollout_knobs(const Workload& workload, const Trouble& trouble);

}  // namespace berth
