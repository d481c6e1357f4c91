// What the offline commands share: their flags, and reading the cluster and -f.
#pragma once

#include <new>

#include "cli/named_release.h"
#include "cli/profiles.h"
#include "cli/progress_bar.h"
#include "cli/settings_flags.h"
#include "load/loaded_input.h"
#include "simulation/apply_simulation.h"

namespace berth::cli {

struct OfflineFlags : InputSources {
  bool all_namespaces = false;
  bool recursive = false;  // changes nothing
  int64_t seed = 0;
  std::string output = "text";
  SettingsFlags settings;
  ProfileFlags profiles;

  // Whether -n was given, and -A was not.
  bool in_one_namespace() const { return !ns.empty() && !all_namespaces; }
  std::vector<Flag> describe(std::vector<std::string> formats);
  Flag group_by_flag();
};

struct Loaded : LoadedInput {
  using LoadedInput::LoadedInput;
  // A command loads once and then exits, and freeing a large cluster would take a tenth of its time.
  static void operator delete(Loaded* loaded, std::destroying_delete_t /*unused*/);

  Setup setup(const OfflineFlags& flags) {
    return {.snapshot = snapshot,
            .profiles = profiles,
            .seed = static_cast<uint64_t>(flags.seed),
            .meter = progress.meter()};
  }

  // The last step before a report: adds what its decisions did without, and drops what the settings trust.
  // Returns the entries of trust that dropped nothing, by subject.
  std::map<std::string, Source> complete(std::vector<NotJudged>& listed) const;
  NamedRelease named() const { return {release}; }

  ProgressBar progress;
  std::map<std::string, Source> trusted;
  std::vector<Profile> profiles;
  std::vector<ProfilePlan> plans;
  std::vector<ExtenderSettings> extenders;
};

// For a command whose report has no place for them.
void print_warnings(const Applied& applied);

// Prints the configuration's warnings.
Result<std::unique_ptr<Loaded>> load_input(const OfflineFlags& flags, const Needs& needs = {});

}  // namespace berth::cli
