// The gangs that a what-if takes below their minimum, for a moment or for good. For the cluster's thread.
#pragma once

#include "analysis/room.h"
#include "cluster/cluster.h"

namespace berth::analysis {

struct BrokenGang {
  GangKey gang;
  int minimum = 0;
  int members = 0;  // on nodes, before
  int lost = 0;     // of those
  bool is_whole_again = false;
  int spare = 0;  // how many it could have lost
};

class GangWatch {
 public:
  // Notes the members of each gang that has its minimum now.
  explicit GangWatch(const Cluster& cluster);
  // By namespace and name.
  std::vector<BrokenGang> broken() const;

 private:
  struct Before {
    GangKey gang;
    int spare;
    std::vector<PodPtr> members;
  };

  const Cluster& cluster_;
  std::vector<Before> before_;
};

}  // namespace berth::analysis
