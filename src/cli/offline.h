// What the offline commands share: their flags, and reading the cluster and -f.
#pragma once

#include <new>

#include "analysis/applied.h"
#include "analysis/play.h"
#include "cli/profiles.h"
#include "cli/progress_bar.h"

namespace berth {

struct OfflineFlags {
  std::vector<std::string> cluster_files;
  std::vector<std::string> files;
  std::string kubeconfig;
  std::string context;
  std::string ns;
  bool all_namespaces = false;
  bool recursive = false;  // changes nothing
  int64_t seed = 0;
  std::string output = "text";
  std::vector<std::string> parameters;
  std::string admission_config;
  std::string openshift_version;
  ProfileFlags profiles;

  // Whether -n was given, and -A was not.
  bool in_one_namespace() const { return !ns.empty() && !all_namespaces; }
  std::vector<Flag> describe(std::vector<std::string> formats);
};

// What a command needs of its input.
struct Needs {
  Documents applied_documents = Documents::Drop;
  Documents cluster_documents = Documents::Drop;
  // If not, a caller who may list a kind only in the namespaces of -f gets those.
  bool whole_cluster = true;
};

struct Loaded {
  explicit Loaded(AdmissionSettings settings) : scene(std::move(settings)) {}
  // A command loads once and then exits, and freeing a large cluster would take a tenth of its time.
  static void operator delete(Loaded* loaded, std::destroying_delete_t /*unused*/);

  Setup setup(const OfflineFlags& flags) {
    return {.scene = scene,
            .profiles = profiles,
            .seed = static_cast<uint64_t>(flags.seed),
            .meter = progress.meter()};
  }

  ProgressBar progress;
  std::vector<Profile> profiles;
  std::vector<ExtenderSettings> extenders;
  Scene scene;  // without -f
  Applied applied;
  // A waiting pod or a workload of the cluster, as it was given; or null.
  std::function<DocumentPtr(Kind, const ObjectKey&)> document_of;
  Symbol ns;  // -n, or else the context's
  // What the input lacks, and so what any answer leaves out.
  std::vector<NotJudged> not_judged;
};

// For a command whose report has no place for them.
void print_warnings(const Applied& applied);

// Prints the configuration's warnings.
Result<std::unique_ptr<Loaded>> load(const OfflineFlags& flags, const Needs& needs = {});

}  // namespace berth
