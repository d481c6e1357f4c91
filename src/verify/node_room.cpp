#include "verify/node_room.h"

#include "base/format.h"

namespace berth::verify {

NodeRoom::NodeRoom(const Cluster& cluster, const Symbol& name)
    : cluster_(cluster), id_(cluster.nodes().find(name)) {}

double NodeRoom::load(const Symbol& resource) const {
  return static_cast<double>(cell(resource, &ResourceColumn::non_zero)) /
         static_cast<double>(std::max<int64_t>(allocatable(resource), 1));
}

std::pair<int64_t, int64_t> NodeRoom::size() const {
  return {allocatable(resource::cpu()), allocatable(resource::memory())};
}

int64_t NodeRoom::starting_pods() const { return id_ == kNoNode ? 0 : cluster_.arrivals().starting()[id_]; }

std::optional<std::string> NodeRoom::obstacle(PodSize least) const {
  // No scenario has more pods on a node at once.
  constexpr int64_t kPods = 5;
  if (id_ == kNoNode) return "has gone";
  const Node& node = cluster_.nodes()[id_];
  if (node.unschedulable) return "is cordoned";
  if (const Taint* taint = blocking_taint({}, node.taints)) return "is tainted " + taint->text();
  if (const Symbol* ready = node.conditions->find("Ready"); ready != nullptr && *ready != "True")
    return "is not ready";
  // The least of cpu must be a small share of what is free.
  for (const auto& [name, needed] :
       {Amount{resource::cpu(), 2 * kPods * least.cpu}, Amount{resource::memory(), kPods * least.memory},
        Amount{resource::pods(), kPods}}) {
    if (free(name) < needed) {
      return fmt::format("has {} {} free, and {} must be",
                         amount_text(name, std::max<int64_t>(free(name), 0)), name,
                         amount_text(name, needed));
    }
  }
  return std::nullopt;
}

int64_t NodeRoom::cell(const Symbol& resource, std::vector<int64_t> ResourceColumn::* column) const {
  return id_ == kNoNode ? 0 : (cluster_.usage()[resource].*column)[id_];
}

}  // namespace berth::verify
