// RequestedToCapacityRatio's shape, as the score of each whole percentage in use.
#pragma once

#include <array>

#include "plugins/args.h"

namespace berth::plugins {

constexpr int32_t kFullUse = 100;
using Curve = std::array<int32_t, kFullUse + 1>;

// The points' scores run to 10, and the curve's to top.
Curve curve_through(const std::vector<NodeResourcesFitArgs::ShapePoint>& points, int top);

}  // namespace berth::plugins
