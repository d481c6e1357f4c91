// Seeded random objects, as YAML, from so few names and labels that they often bear on each other.
#pragma once

#include <initializer_list>
#include <string>

#include "base/random.h"
#include "support/rooms.h"

namespace berth {

class RandomObjects {
 public:
  RandomObjects(uint64_t seed, int nodes) : random_(seed), nodes_(nodes) {}

  bool chance(double probability) { return random_.fraction() < probability; }
  size_t below(size_t bound) { return random_.below(bound); }
  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }

  std::string node_name();
  std::string node(const std::string& name);
  // With no node if that is empty. rate is the chance of each placement rule. No two start at the same time.
  std::string pod(const std::string& name, const std::string& node, double rate);
  // A Namespace, Service, ReplicaSet or PodDisruptionBudget.
  std::string group();

 private:
  std::string some(std::initializer_list<std::string_view> choices, double probability);
  std::string namespace_name() { return pick({"shop", "shop", "pay", "lab"}); }
  std::string app() { return pick({"web", "api", "db"}); }
  std::string topology_key() {
    return pick({"kubernetes.io/hostname", "topology.kubernetes.io/zone", "rack"});
  }
  std::string selector();
  std::string requests();
  std::string node_term();
  std::string pod_term();
  std::string affinity(double rate);
  std::string spread();

  Random random_;
  int nodes_;
  int pods_made_ = 0;
};

}  // namespace berth
