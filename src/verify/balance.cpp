#include "verify/balance.h"

#include <cmath>

#include "verify/node_room.h"

namespace berth::verify {
namespace {

// In half percents of a node.
constexpr int64_t kStepsPerNode = 200;

// All but what the trials and others' pods need.
int64_t spare(const NodeRoom& room, const Symbol& resource, int64_t least) {
  return room.free(resource) - std::max(3 * least, room.free(resource) / 10);
}

int64_t balancing_amount(Harness& harness, const ArenaNode& node, const Symbol& resource, int64_t least) {
  const Cluster& cluster = harness.run().mirror.cluster();
  double target = 0;
  for (const ArenaNode& each : harness.nodes()) {
    const NodeRoom room(cluster, each.name);
    const auto allocatable = static_cast<double>(std::max<int64_t>(room.allocatable(resource), 1));
    target = std::max(target, room.load(resource) + static_cast<double>(least) / allocatable);
  }
  const NodeRoom room(cluster, node.name);
  const double lacking = (target - room.load(resource)) * static_cast<double>(room.allocatable(resource));
  return std::max(std::min<int64_t>(std::llround(lacking), spare(room, resource, least)), least);
}

bool would_do(Harness& harness, const ArenaNode& node, PodSize size, FunctionRef<bool()> is_as_wanted) {
  Cluster& cluster = harness.run().mirror.cluster();
  const NodeRoom room(cluster, node.name);
  if (size.cpu > spare(room, resource::cpu(), harness.least().cpu) ||
      size.memory > spare(room, resource::memory(), harness.least().memory))
    return false;
  Container container;
  container.resources.requests[resource::cpu()] = Quantity::of_millis(size.cpu);
  container.resources.requests[resource::memory()] = Quantity::of_units(size.memory);
  const auto pod = std::make_shared<Pod>();
  pod->kind = Kind::Pod;
  pod->meta = {.ns = harness.run().plan.ns, .name = Symbol("imagined")};
  pod->spec = Interned<PodSpec>(PodSpec{.containers = {container}});
  pod->node_name = node.name;
  const Cluster::Transaction transaction(cluster);
  cluster.put(pod);
  return is_as_wanted();
}

void place_sized(Harness& harness, const char* role, PodSize size, const ArenaNode& node) {
  const PodSize ask = harness.size_for(size);
  harness.place({.role = role, .cpu = ask.cpu, .memory = ask.memory}, node);
}

}  // namespace

void balance(Harness& harness) {
  std::vector<PodSize> sizes;
  for (const ArenaNode& node : harness.nodes()) {
    sizes.push_back({balancing_amount(harness, node, resource::cpu(), harness.least().cpu),
                     balancing_amount(harness, node, resource::memory(), harness.least().memory)});
  }
  for (size_t i = 0; i < sizes.size(); ++i) place_sized(harness, "balancer", sizes[i], harness.nodes()[i]);
}

void tilt(Harness& harness, FunctionRef<bool()> is_as_wanted) {
  if (is_as_wanted()) return;
  const PodSize least = harness.least();
  for (int64_t step = 0; step < kStepsPerNode; ++step) {
    for (const ArenaNode& node : harness.nodes()) {
      const auto [all_cpu, all_memory] = NodeRoom(harness.run().mirror.cluster(), node.name).size();
      const int64_t cpu = least.cpu + all_cpu / kStepsPerNode * step;
      const int64_t memory = least.memory + all_memory / kStepsPerNode * step;
      for (const PodSize size :
           {PodSize{cpu, memory}, PodSize{cpu, least.memory}, PodSize{least.cpu, memory}}) {
        if (would_do(harness, node, size, is_as_wanted)) return place_sized(harness, "tilter", size, node);
      }
    }
  }
  throw Halt{Halt::Kind::Disturbed, "no pod that fits brings the two nodes' scores close enough"};
}

}  // namespace berth::verify
