#include "engine/overlay.h"

#include <cassert>

namespace berth::engine {

__int128_t Overlay::requested(const Symbol& resource) const {
  if (id_ == 0) return 0;
  for (const Total& total : requested_) {
    if (total.resource == resource) return total.value;
  }
  __int128_t sum = 0;
  for (const auto& [pod, sign] : changes_)
    sum += static_cast<__int128_t>(sign) * amount_of(pod->demand->requested, resource);
  requested_.push_back({resource, sum});
  return sum;
}

void Overlay::apply(const PodInfo& pod, int sign) {
  thread_local uint64_t last_id = 0;
  if (id_ == 0) {
    id_ = ++last_id;
    history_.reserve(128);
  }
  history_.push_back({&pod, sign});
  if (const auto earlier = std::ranges::find(changes_, &pod, &Change::pod); earlier != changes_.end()) {
    assert(earlier->sign == -sign);
    *earlier = changes_.back();
    changes_.pop_back();
  } else {
    changes_.push_back({&pod, sign});
  }
  for (Total& total : requested_)
    total.value += static_cast<__int128_t>(sign) * amount_of(pod.demand->requested, total.resource);
}

}  // namespace berth::engine
