// A small, dense linear program, solved by the dual simplex method.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace berth::analysis {

// The sum of each factor times its variable must be at least `least`.
struct Inequality {
  std::vector<double> factors;
  double least = 0;
};

// The variables, none negative, with the least total cost. No cost may be negative. Nothing if the
// inequalities cannot all hold. Each is best scaled so that its numbers are near 1.
std::optional<std::vector<double>> minimize(std::span<const double> costs, std::span<const Inequality> rows);

}  // namespace berth::analysis
