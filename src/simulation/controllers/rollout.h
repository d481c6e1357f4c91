// The controllers' side of an apply: from a workload's present pods to the ones that its manifest asks for.
// Pods that can start become ready at once, and deleted ones vanish at once unless their node is dead.
#pragma once

#include "simulation/manifest.h"
#include "simulation/simulated_api_server.h"

namespace berth::simulation {

// Kubernetes supports no more pods in a whole cluster.
constexpr int32_t kMostReplicas = 150'000;

enum class Effect : uint8_t { Created, Unchanged, Scaled, Updated };

struct Progress {
  Effect change = Effect::Created;
  int32_t replicas = 0;
  Replicas current;  // of the applied revision
  Replicas old;
  Replicas helpers;  // deployer pods, also those that have finished
  // Why some pods are missing, and how many the controller is trying to create.
  std::optional<Refusal> refusal;
  int32_t rejected = 0;
  // What holds the rollout up, if it is neither a refusal nor a Pending pod of the applied revision.
  std::string obstacle;
  std::vector<PodPtr> awaited;  // the pods that are that obstacle
  bool is_deadlocked = false;   // time alone does not remove it
  // One of the revision's pods, as it is sent to the API server. Nothing for a stored Pod.
  std::optional<NewPod> sample;
  std::vector<std::string> warnings;
};

class Rollout {
 public:
  virtual ~Rollout() = default;

  // One pass of the controller. Returns whether it changed anything: then place the pods, and call again.
  virtual bool sync() = 0;
  const Progress& progress() const { return progress_; }

 protected:
  Progress progress_;
};

// The manifest must make pods. The API server must outlive the result.
std::unique_ptr<Rollout> start_rollout(SimulatedApiServer& api_server, const Manifest& manifest);

}  // namespace berth::simulation
