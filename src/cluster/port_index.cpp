#include "cluster/port_index.h"

namespace berth {

bool conflict(const ContainerPort& a, const ContainerPort& b) {
  const auto is_any = [](const Symbol& ip) { return ip.empty() || ip == "0.0.0.0"; };
  return a.host_port == b.host_port && a.protocol == b.protocol &&
         (a.host_ip == b.host_ip || is_any(a.host_ip) || is_any(b.host_ip));
}

void PortIndex::for_each_conflict(const ContainerPort& port,
                                  FunctionRef<void(const NodeCountsPtr&)> visit) const {
  const auto* in_use = lookup(by_number_, port.host_port);
  if (in_use == nullptr) return;
  for (const InUse& each : *in_use) {
    if (conflict(each.port, port)) visit(each.holders);
  }
}

void PortIndex::count(const PodInfo& pod, int sign) {
  for (const ContainerPort& port : pod.demand->host_ports) {
    std::vector<InUse>& in_use = by_number_[port.host_port];
    auto entry = std::ranges::find(in_use, port, &InUse::port);
    if (entry == in_use.end()) entry = in_use.insert(entry, {port, std::make_shared<NodeCounts>()});
    entry->holders->add(pod.node, sign);
    if (entry->holders->empty()) in_use.erase(entry);
    if (in_use.empty()) by_number_.erase(port.host_port);
  }
}

}  // namespace berth
