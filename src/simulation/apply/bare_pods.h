// Admits the bare Pods of -f. They are kept apart from the API server's tables, which cost more than their
// admission does, until something else is to look for them there.
#pragma once

#include "simulation/simulated_api_server.h"

namespace berth::simulation {

class BarePods {
 public:
  // Told of each pod that has been through admission, with its refusal or null.
  using Listener = FunctionRef<void(const NewPod&, const Refusal*)>;

  BarePods(SimulatedApiServer& api_server, Listener listener)
      : api_server_(api_server), listener_(listener) {}

  // Each replaces its namesake in the API server. No two between calls of hand_over() have the same name.
  void create(const NewPod& pod);
  void create(const FurtherPod& pod);
  // Call it before any other use of the API server.
  void hand_over();
  // All that wait, the API server's first. Nothing may follow.
  std::vector<PodPtr> take_waiting();

 private:
  void remove_namesake(const Pod& pod);
  // Null if it is refused.
  const Pod* admit(const NewPod& pod);

  SimulatedApiServer& api_server_;
  Listener listener_;
  std::vector<PodPtr> created_;
  // By the address of a model, which it keeps: a pod that was admitted, where every other would be too.
  Map<uintptr_t, std::pair<std::shared_ptr<const NewPod>, const Pod*>> precedents_;
};

}  // namespace berth::simulation
