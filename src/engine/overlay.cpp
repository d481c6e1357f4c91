#include "engine/overlay.h"

namespace berth {

__int128_t Overlay::requested(const Symbol& resource) const {
  for (const Total& total : requested_) {
    if (*total.resource == resource) return total.value;
  }
  return 0;
}

void Overlay::clear() {
  changes_.clear();
  requested_.clear();
}

void Overlay::apply(const PodInfo& pod, int sign) {
  if (const auto earlier = std::ranges::find(changes_, &pod, &Change::pod); earlier != changes_.end()) {
    *earlier = changes_.back();
    changes_.pop_back();
  } else {
    changes_.push_back({&pod, sign});
  }
  for (const Amount& amount : pod.demand->requested) {
    auto total = std::ranges::find_if(requested_,
                                      [&](const Total& each) { return *each.resource == amount.resource; });
    if (total == requested_.end()) total = requested_.insert(total, {&amount.resource, 0});
    total->value += static_cast<__int128_t>(sign) * amount.value;
  }
}

}  // namespace berth
