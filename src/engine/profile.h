// Which plugins a scheduler name runs, and in what order. Plain data, from which any number of engines can be
// made.
#pragma once

#include "engine/room.h"

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {

class Filter;
class LocalScorer;
class NormalizedScorer;

struct Profile {
  template <class Plugin>
  using Factory = std::function<std::unique_ptr<Plugin>(const Cluster&)>;

  struct FilterEntry {
    std::string name;
    Factory<Filter> make;
  };

  // Has one of the two factories.
  struct ScoreEntry {
    std::string name;
    int64_t weight = 1;
    Factory<LocalScorer> make_local;
    Factory<NormalizedScorer> make_normalized;
  };

  std::string scheduler_name = "default-scheduler";
  std::vector<FilterEntry> filters;
  std::vector<ScoreEntry> scorers;
  bool honours_gates = true;  // SchedulingGates
  bool preempts = true;       // DefaultPreemption
  // How long a pod may wait for its volumes to be bound.
  std::chrono::seconds bind_timeout{600};
};

}  // namespace berth::engine
