// Moves Volcano's PodGroups on from Pending to Inqueue, for which its Job controller waits before it makes
// pods, and then to Running. For the loop's thread.
#pragma once

#include <map>

#include "client/dispatcher.h"
#include "cluster/cluster.h"
#include "live/room.h"

namespace berth::live {

class VolcanoPhases {
 public:
  VolcanoPhases(Loop& loop, Dispatcher& dispatcher, const Cluster& cluster)
      : loop_(loop), dispatcher_(dispatcher), cluster_(cluster) {}

  // After the cluster has its new version, or has lost it.
  void group_changed(const ObjectKey& key);
  void set_paused(bool paused);

 private:
  void check();
  // Empty if it stays as it is.
  std::string_view next_phase(const PodGroup& group) const;
  void write(const PodGroup& group, std::string_view phase);

  Loop& loop_;
  Dispatcher& dispatcher_;
  const Cluster& cluster_;
  // Those that are not Running yet, each with when to look at it next.
  std::map<ObjectKey, Instant> open_;
  bool paused_ = true;
  Instant forbidden_until_ = Instant::min();
  Timer check_{loop_, [this] { check(); }};
};

}  // namespace berth::live
