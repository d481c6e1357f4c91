#include "load/partly_read.h"

#include "base/format.h"
#include "simulation/manifest.h"

namespace berth::load {

std::vector<NotJudged> unread_parts(std::span<const Decoded> objects) {
  constexpr size_t kMostNamed = 20;
  std::vector<NotJudged> parts;
  for (const Decoded& each : objects.first(std::min(objects.size(), kMostNamed))) {
    parts.push_back(
        {subject_of(*each.object), "it counts without what berth cannot read: " + each.unread->text()});
  }
  if (objects.size() > kMostNamed) {
    parts.push_back({"Other objects", fmt::format("{} more count without a field that berth cannot read",
                                                  objects.size() - kMostNamed)});
  }
  return parts;
}

}  // namespace berth::load
