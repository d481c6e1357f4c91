#include "cluster/port_index.h"

namespace berth::cluster {
namespace {

Symbol address_of(const ContainerPort& port) { return port.host_ip == "0.0.0.0" ? Symbol() : port.host_ip; }

}  // namespace

std::array<PortKey, 2> PortKey::filed_under(const ContainerPort& port) {
  return {{{port.host_port, port.protocol, address_of(port)}, {port.host_port, port.protocol, std::nullopt}}};
}

std::vector<PortKey> PortKey::conflicting(const ContainerPort& port) {
  if (address_of(port).empty()) return {{port.host_port, port.protocol, std::nullopt}};
  return {{port.host_port, port.protocol, port.host_ip}, {port.host_port, port.protocol, Symbol()}};
}

NodeCountsPtr PortIndex::holders(const PortKey& key) const {
  const auto* found = lookup(holders_, key);
  return found != nullptr ? *found : nullptr;
}

void PortIndex::count(const PodInfo& pod, int sign) {
  for (const ContainerPort& port : pod.demand->host_ports) {
    for (const PortKey& key : PortKey::filed_under(port)) {
      std::shared_ptr<NodeCounts>& holders = holders_[key];
      if (!holders) holders = std::make_shared<NodeCounts>();
      holders->add(pod.node, sign);
      if (holders->empty()) holders_.erase(key);
    }
  }
}

}  // namespace berth::cluster
