// What the offline commands share: their flags, and reading the cluster and -f.
#pragma once

#include "analysis/scene.h"
#include "analysis/schedulers.h"
#include "cli/profiles.h"

namespace berth {

struct OfflineFlags {
  std::vector<std::string> cluster_files;
  std::vector<std::string> files;
  std::string kubeconfig;
  std::string context;
  std::string ns;
  bool all_namespaces = false;
  int64_t seed = 0;
  std::string output = "text";
  ProfileFlags profiles;

  std::vector<Flag> describe(std::vector<std::string> formats);
};

struct Loaded {
  std::vector<Profile> profiles;
  Scene scene;
  Symbol ns;  // -n, or else the context's
  // What the input lacks, and so what any answer leaves out.
  std::vector<NotJudged> not_judged;
};

// Prints its warnings.
Result<std::unique_ptr<Loaded>> load(const OfflineFlags& flags);

}  // namespace berth
