// Which nodes have a host port in use. Holders are counted, so a port stays taken until its last one goes.
#pragma once

#include "base/function_ref.h"
#include "cluster/node_counts.h"
#include "cluster/pod_info.h"

namespace berth {

// Whether two pods on one node could not have both.
bool conflict(const ContainerPort& a, const ContainerPort& b);

class PortIndex {
 public:
  // Visits the holders of each port in use that conflicts with this one.
  void for_each_conflict(const ContainerPort& port, FunctionRef<void(const NodeCountsPtr&)> visit) const;

  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, int sign);

 private:
  struct InUse {
    ContainerPort port;
    std::shared_ptr<NodeCounts> holders;
  };

  Map<int32_t, std::vector<InUse>> by_number_;
};

}  // namespace berth
