// One node's arithmetic, by the engine's own accounting. A view, valid until the cluster changes.
#pragma once

#include "cluster/cluster.h"
#include "verify/test_pod.h"

namespace berth::verify {

// Enough for a pause container under any runtime.
inline constexpr PodSize kLeastPodSize{10, int64_t{32} << 20};

class NodeRoom {
 public:
  // A node that has gone offers nothing.
  NodeRoom(const Cluster& cluster, const Symbol& name);

  int64_t allocatable(const Symbol& resource) const { return cell(resource, &ResourceColumn::allocatable); }
  int64_t requested(const Symbol& resource) const { return cell(resource, &ResourceColumn::requested); }
  int64_t free(const Symbol& resource) const { return allocatable(resource) - requested(resource); }
  // The share that scoring takes to be in use, where pods without requests count a nominal amount.
  double load(const Symbol& resource) const;
  // Its allocatable cpu and memory.
  std::pair<int64_t, int64_t> size() const;
  int64_t starting_pods() const;

  // Why no scenario can use it, if the smallest pod is that large.
  std::optional<std::string> obstacle(PodSize least) const;

 private:
  int64_t cell(const Symbol& resource, std::vector<int64_t> ResourceColumn::* column) const;

  const Cluster& cluster_;
  NodeId id_;
};

}  // namespace berth::verify
