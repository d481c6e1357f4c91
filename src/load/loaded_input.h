// The cluster, from files or from its API server, and what is about to be applied.
#pragma once

#include "load/applied.h"
#include "load/policy_parameters.h"
#include "load/pools/pool_objects.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/meter.h"

namespace berth::load {

// The values of the flags of the same names.
struct InputSources {
  std::vector<std::string> cluster_files;
  std::vector<std::string> files;
  std::string kubeconfig;
  std::string context;
  std::string ns;
  std::vector<std::string> parameters;
  bool no_cluster = false;
  bool no_autoscaling = false;
  std::string group_by;
};

// What a command needs of its input.
struct Needs {
  Documents applied_documents = Documents::Drop;
  Documents cluster_documents = Documents::Drop;
  // If not, a caller who may list a kind only in the namespaces of -f gets those.
  bool whole_cluster = true;
  // Whether a live cluster is asked for all its custom resources that make pods, and not only for those that
  // -f bears on.
  bool custom_resources = false;
  // Whether -f goes only to take_in_pods(), so that its bare Pods may be FurtherPods.
  bool only_takes_in = false;
  // For a command that plays the user's own tool.
  std::optional<ApplyOptions> apply;
  std::vector<std::string> previous_files;
  bool server_dry_run = false;    // of a live cluster
  bool may_lack_cluster = false;  // with no kubeconfig, it is empty
};

class ServerDryRun;

using WarningSink = std::function<void(const Error&)>;

struct LoadedInput {
  LoadedInput(AdmissionSettings settings, WarningSink warnings)
      : warn(std::move(warnings)), snapshot(std::move(settings)) {}

  WarningSink warn;
  Meter meter = ignore_progress;
  // What flags and settings say. Reading fills in a release that they leave out, and gives the snapshot its
  // features.
  ClusterRelease release;
  std::vector<GateSetting> gates;
  std::vector<NodePool> pool_settings;
  ClusterSnapshot snapshot;  // without -f
  Applied applied;
  Applied previous;
  StoredDocuments stored;
  PolicyParameters parameters;
  PoolObjects pool_objects;
  std::shared_ptr<const ServerDryRun> dry_run;  // may be null
  // A waiting pod or a workload of the cluster, as it was given; or null.
  std::function<DocumentPtr(Kind, const ObjectKey&)> document_of;
  Symbol ns;  // -n, or else the context's
  // What the input lacks, and so what any answer leaves out.
  std::vector<NotJudged> not_judged;
};

// Reads the cluster and -f into loaded, which must be new.
Result<> read_input(const InputSources& sources, const Needs& needs, LoadedInput& loaded);

}  // namespace berth::load
