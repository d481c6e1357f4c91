// Which nodes have a host port in use. Holders are counted, so a port stays taken until its last one goes.
#pragma once

#include <array>

#include "cluster/node_counts.h"
#include "cluster/pod_info.h"

namespace berth::cluster {

// A host port is filed under two of these, and two ports conflict if one is filed where the other looks.
struct PortKey {
  int32_t number = 0;
  ContainerPort::Protocol protocol = ContainerPort::Protocol::Tcp;
  std::optional<Symbol> ip;  // empty text for all addresses at once; nothing for whichever address

  static std::array<PortKey, 2> filed_under(const ContainerPort& port);
  static std::vector<PortKey> conflicting(const ContainerPort& port);
  bool operator==(const PortKey&) const = default;
};

class PortIndex {
 public:
  // Null if there are none.
  NodeCountsPtr holders(const PortKey& key) const;

  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, int sign);

 private:
  Map<PortKey, std::shared_ptr<NodeCounts>> holders_;
};

}  // namespace berth::cluster
