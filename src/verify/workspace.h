// The run's namespace and classes, and the one way in which its pods are made. Its functions throw Halt.
#pragma once

#include "verify/api_session.h"
#include "verify/plan.h"
#include "verify/test_pod.h"

namespace berth::verify {

class Workspace {
 public:
  // Creates them, but for the class that is the lock.
  Workspace(ApiSession& api, const VerifyPlan& plan);

  // The smallest pod that the namespace's LimitRanges allow. They may come at any time.
  PodSize read_least_size();

  // Both return the pod as admission left it. The first stores nothing, and must have passed a pod before the
  // second gets it: it halts if admission would make the pod a danger to others.
  PodPtr try_pod(const TestPod& pod, const std::string& name, const std::string& arena);
  PodPtr create_pod(const TestPod& pod, const std::string& name, const std::string& arena);
  void remove_gates(const Symbol& name);
  void delete_pod(const Symbol& name);
  void delete_pods();

  // Returns its name.
  std::string create_runtime_class(int64_t cpu_overhead);

  // Of the first API that the cluster serves. Nothing if it serves none.
  std::optional<GangName> create_pod_group(const std::string& name, int minimum);
  std::vector<EventRecord> read_events();

 private:
  void create_namespace();
  void create(Kind kind, std::string manifest);
  PodPtr post_pod(const TestPod& pod, const std::string& name, const std::string& arena, bool dry_run);

  ApiSession& api_;
  const VerifyPlan& plan_;
  PodSize least_;
  int runtime_classes_ = 0;
};

std::string class_manifest(const VerifyPlan& plan, PodRank rank);

}  // namespace berth::verify
