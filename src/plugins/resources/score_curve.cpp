#include "plugins/resources/score_curve.h"

namespace berth::plugins {

Curve curve_through(const std::vector<NodeResourcesFitArgs::ShapePoint>& points, int top) {
  const int scale = top / 10;
  Curve curve{};
  for (int32_t used = 0; used <= kFullUse && !points.empty(); ++used) {
    const auto to =
        std::ranges::find_if(points, [used](const auto& point) { return used <= point.utilization; });
    if (to == points.begin() || to == points.end()) {
      curve[used] = scale * (to == points.end() ? points.back() : *to).score;
      continue;
    }
    const auto from = to - 1;
    curve[used] = scale * from->score + scale * (to->score - from->score) * (used - from->utilization) /
                                            (to->utilization - from->utilization);
  }
  return curve;
}

}  // namespace berth::plugins
