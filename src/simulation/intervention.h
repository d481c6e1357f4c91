// What someone may do to the cluster besides the apply, to let it finish. Fixes are proved with these.
#pragma once

#include "simulation/simulated_api_server.h"

namespace berth::simulation {

struct Intervention {
  enum class Action : uint8_t {
    DeletePod,  // after the apply, so that its successor has the new template
    DeleteNode,
    AwaitClaim,  // that is being deleted
    CreateNamespace,
    CreatePriorityQuota,
    InstallDriver,
  };

  Action action = Action::DeletePod;
  ObjectKey target;

  bool operator==(const Intervention&) const = default;
};

// Call it before the first manifest is applied. No controller acts until its own manifest's turn.
void intervene(SimulatedApiServer& api_server, std::span<const Intervention> interventions);

}  // namespace berth::simulation
