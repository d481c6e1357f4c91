// A cluster and an apply, as the offline commands have them once their files are read. YAML in, values out.
#pragma once

#include <gmock/gmock.h>

#include "load/applied.h"
#include "simulation/apply_simulation.h"
#include "support/world.h"

namespace berth {

// The parts of a workload, each in YAML's flow style without the outer braces.
struct WorkloadYaml {
  std::string cpu;   // that its pods request
  int replicas = 1;  // left out if negative
  std::string image = "app:1";
  std::string pod_spec;
  std::string spec;
  std::string container;
};

// Its pods have the label app=name.
std::string workload_yaml(std::string_view kind, std::string_view name, const WorkloadYaml& parts = {});
// The same as a cluster holds it, with a pod on each node. An empty name makes a Pending one.
std::string running_yaml(std::string_view kind, std::string_view name, const WorkloadYaml& parts,
                         const std::vector<std::string>& nodes);
std::string quota_yaml(std::string_view hard);
std::string limit_range_yaml(std::string_view container_item);
std::string priority_class_yaml(std::string_view name, int value);
// A required term on pods with the label app=name.
std::string required_term(std::string_view app, std::string_view key = "kubernetes.io/hostname");

class Offline {
 public:
  // The cluster also gets the Namespace default.
  explicit Offline(std::string_view cluster, std::string_view applied_yaml = "",
                   const ApplyOptions& options = {}, std::string_view previous_yaml = "",
                   const OperatorKinds& kinds = {});

  simulation::Setup setup() { return {snapshot, profiles_}; }

  ClusterSnapshot snapshot;
  Applied applied;

 private:
  std::vector<Profile> profiles_ = {profile_of()};
};

std::vector<std::string> subjects_in(const std::vector<NotJudged>& list);

}  // namespace berth
