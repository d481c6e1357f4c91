// Pods imagined onto or off one node, for preemption and nominations. The cluster itself does not change.
#pragma once

#include "cluster/pod_info.h"

namespace berth {

class Overlay {
 public:
  struct Change {
    const PodInfo* pod;
    int sign;  // 1 if added, -1 if taken away
  };

  bool empty() const { return changes_.empty(); }
  const std::vector<Change>& changes() const { return changes_; }
  // The net change in what the node's pods request.
  __int128_t requested(const Symbol& resource) const;
  // The net change in how many of the node's pods satisfy test(const PodInfo&), or in the sum of what it
  // returns.
  template <class Test>
  int count(Test test) const {
    int net = 0;
    for (const Change& change : changes_) net += change.sign * static_cast<int>(test(*change.pod));
    return net;
  }

  // Adding a pod that was taken away cancels that, and the other way round. Pods must outlive the overlay.
  void add(const PodInfo& pod) { apply(pod, 1); }
  void remove(const PodInfo& pod) { apply(pod, -1); }
  void clear();

 private:
  struct Total {
    const Symbol* resource;
    __int128_t value;
  };

  void apply(const PodInfo& pod, int sign);

  std::vector<Change> changes_;
  std::vector<Total> requested_;
};

}  // namespace berth
