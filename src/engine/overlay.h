// Pods imagined onto or off one node, for preemption and nominations. The cluster itself does not change.
// An overlay is only ever used with that node.
#pragma once

#include "cluster/pod_info.h"
#include "engine/room.h"

namespace berth::engine {

class Overlay {
 public:
  struct Change {
    const PodInfo* pod;
    int sign;  // 1 if added, -1 if taken away
  };

  Overlay() = default;
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  bool empty() const { return changes_.empty(); }
  // Those that no other has cancelled.
  const std::vector<Change>& changes() const { return changes_; }
  // The net change in what the node's pods request.
  __int128_t requested(const Symbol& resource) const;
  // The net change in how many of the node's pods satisfy test(const PodInfo&), or in the sum of what it
  // returns. It tests them all each time, so a test whose cost grows with a pod belongs in an OverlaySum.
  template <class Test>
  int count(Test test) const {
    int net = 0;
    for (const Change& change : changes_) net += change.sign * static_cast<int>(test(*change.pod));
    return net;
  }

  // Adding a pod that was taken away cancels that, and the other way round. Pods must outlive the overlay.
  void add(const PodInfo& pod) { apply(pod, 1); }
  void remove(const PodInfo& pod) { apply(pod, -1); }

 private:
  template <class Sum>
  friend class OverlaySum;

  struct Total {
    Symbol resource;
    __int128_t value;
  };

  void apply(const PodInfo& pod, int sign);

  std::vector<Change> changes_;
  std::vector<Change> history_;
  uint64_t id_ = 0;                       // of a history that is not empty
  mutable std::vector<Total> requested_;  // of the resources that were asked about
};

// What a filter sums over an overlay's pods. Preemption asks after each change, so this adds only the changes
// since it was last asked.
template <class Sum>
class OverlaySum {
 public:
  // For each new pod to be filtered.
  void restart(Sum zero) {
    sum_ = zero_ = std::move(zero);
    overlay_ = seen_ = 0;
  }

  // add(Sum&, const PodInfo&, int sign) must do the same for as long as the overlay is the same.
  template <class Add>
  const Sum& of(const Overlay& overlay, Add add) {
    if (overlay.id_ == 0) return zero_;
    if (std::exchange(overlay_, overlay.id_) != overlay.id_) {
      sum_ = zero_;
      seen_ = 0;
    }
    for (; seen_ < overlay.history_.size(); ++seen_)
      add(sum_, *overlay.history_[seen_].pod, overlay.history_[seen_].sign);
    return sum_;
  }

 private:
  Sum zero_{};
  Sum sum_{};
  uint64_t overlay_ = 0;
  size_t seen_ = 0;
};

}  // namespace berth::engine
