// Makes more and more pods of one manifest, beside those that it has in the cluster. For the cluster's
// thread.
#pragma once

#include "analysis/room.h"
#include "simulation/manifest.h"
#include "simulation/simulated_api_server.h"

namespace berth::analysis {

class Copier {
 public:
  // The manifest must make pods. A workload is stored, with its controller.
  Copier(SimulatedApiServer& api_server, const Manifest& manifest);

  // As admitted. It is charged to its quotas unless it is refused, and does not wait in the API server.
  Admission next();
  // What admission leaves open about these pods.
  std::vector<NotJudged> caveats();
  // Whether each pod brings claims of its own.
  int64_t claims_per_pod() const { return claims_per_pod_; }

 private:
  NewPod next_free();
  NewPod make(int32_t index) const;

  SimulatedApiServer& api_server_;
  Manifest manifest_;
  std::optional<Revision> revision_;
  std::optional<Refusal> refusal_;  // of the workload itself
  int64_t claims_per_pod_ = 0;
  int32_t index_ = 0;
};

}  // namespace berth::analysis
