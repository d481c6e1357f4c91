// Finds the pods that a user means.
#pragma once

#include "analysis/room.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::analysis {

// A pod that exists; or else a manifest, which stands for the pods that it would make.
struct PodSubject {
  PodPtr pod;
  Manifest manifest;
  bool is_applied = false;  // it is of -f, and so replaces its old self
};

struct PodChoice {
  // Each is NAME, pod/NAME, NAMESPACE/NAME, or a workload such as deploy/NAME.
  std::vector<std::string> names;
  Symbol ns;
  // If not, a name that is not in ns may be in any one other, and Pending pods are taken from all.
  bool only_in_namespace = false;
  bool has_applied = false;
  std::span<const Manifest> applied;
};

// From kubectl's words, such as "deploy" or "statefulsets.apps".
std::optional<Kind> workload_kind(std::string_view word);
// Unless only_in_namespace, it may be in any one other namespace.
Result<WorkloadPtr> find_workload(const Cluster& cluster, Kind kind, const ObjectKey& key,
                                  bool only_in_namespace);

// What one of those names stands for.
struct SubjectName {
  std::optional<Kind> kind;  // of a workload
  ObjectKey key;
  bool only_in_namespace = false;
};

SubjectName parse_subject_name(const ClusterSnapshot& snapshot, std::string_view text,
                               const PodChoice& choice);

// The named pods; with no names, the applied ones; and with nothing applied, every Pending pod.
Result<std::vector<PodSubject>> choose_subjects(ClusterSnapshot& snapshot, const PodChoice& choice);

}  // namespace berth::analysis
