#include "cli/offline.h"

#include "analysis/apply_limits.h"
#include "base/format.h"
#include "cli/common_flags.h"
#include "cli/output.h"
#include "report/ci/ci_formats.h"
#include "simulation/input_gaps.h"

namespace berth::cli {

void Loaded::operator delete(Loaded* loaded, std::destroying_delete_t /*unused*/) {
  // It stays reachable, so leak checkers still report all else.
  [[gnu::used, maybe_unused]] static Loaded* last = nullptr;
  last = loaded;
}

std::map<std::string, Source> Loaded::complete(std::vector<NotJudged>& listed) const {
  add_new(listed, done_without(snapshot.cluster()));
  std::map<std::string, Source> unused = trusted;
  for (const NotJudged& each : listed) unused.erase(each.subject);
  // A hook that is answered this time may not be the next, without a dry run or a running pod.
  for (const KindInfo& kind : all_kinds()) {
    if (kind.group() != info(Kind::ValidatingAdmissionPolicy).group()) continue;
    for (const auto& [key, hook] : snapshot.cluster().objects().all(kind.kind))
      unused.erase(subject_of(*hook));
  }
  std::erase_if(listed, [this](const NotJudged& each) {
    return !each.is_inferred && snapshot.settings().trusts(each);
  });
  return unused;
}

std::vector<Flag> OfflineFlags::describe(std::vector<std::string> formats) {
  std::vector<Flag> flags = {
      {"-c,--cluster-file", &cluster_files,
       "The cluster as it is: a file, a directory, an archive or -. Without it, the kubeconfig's cluster is "
       "read",
       "PATH"},
      {"-f,--filename", &files, "What is about to be applied: a file, a directory, or - for standard input",
       "PATH"},
      {"-n,--namespace", &ns, "The namespace of names and objects that give none", "NAME"},
      {"-R,--recursive", &recursive, "As for kubectl; a directory is always read with all that is under it"},
      {"-A,--all-namespaces", &all_namespaces, "Look in all namespaces"},
      output_flag(output, std::move(formats)),
      {"--seed", &seed, "Breaks ties between equally good nodes (default 0)", "N"},
      {"--no-autoscaling", &no_autoscaling, "Judge the present nodes only: no pool adds any"},
  };
  add_kubeconfig_flags(flags, kubeconfig, context);
  add_flags(flags, profiles.describe());
  add_flags(flags, {{"-p,--param", &parameters, "A parameter of a Template in -f", "NAME=VALUE"}},
            "OpenShift");
  add_flags(flags, settings.describe());
  return flags;
}

Flag OfflineFlags::group_by_flag() {
  return {"--group-by", &group_by, "Sum the nodes by this label, instead of by pool", "LABEL"};
}

void print_warnings(const Applied& applied) {
  constexpr size_t kMost = 20;
  const std::span<const Warning> warnings = applied.warnings();
  for (const Warning& each : warnings.first(std::min(kMost, warnings.size())))
    print_warning({fmt::format("{}: {}: {}", place_text(each.source, applied.rendered_from()(each.source)),
                               each.subject, each.message)});
  if (warnings.size() > kMost)
    print_warning({std::to_string(warnings.size() - kMost) + " more, which berth check lists"});
}

Result<std::unique_ptr<Loaded>> load_input(const OfflineFlags& flags, const Needs& needs) {
  const auto pipes = [](const std::vector<std::string>& paths) { return std::ranges::count(paths, "-"); };
  if (pipes(flags.cluster_files) + pipes(flags.files) + pipes(needs.previous_files) +
          pipes({flags.settings.file}) >
      1) {
    return fail("standard input can be read only once");
  }
  Result<LoadedSettings> settings =
      load_settings(flags.settings, [](std::string_view note) { print_note(note); });
  if (!settings) return fail(settings.error());
  auto loaded = std::make_unique<Loaded>(std::move(settings->admission), print_warning);
  loaded->meter = loaded->progress.meter();
  loaded->pool_settings = std::move(settings->node_pools);
  loaded->trusted = std::move(settings->trusted);
  loaded->snapshot.custom_resources().kinds = std::move(settings->workload_kinds);
  ProfileFlags profiles = flags.profiles;
  profiles.config.release = settings->release;
  profiles.config.release_may_change = true;
  Result<Configuration> config = load_config(profiles);
  if (!config) return fail(config.error());
  loaded->release = config->features.release();
  loaded->gates = config->gates;
  if (const Result<> read = read_input(flags, needs, *loaded); !read) return fail(read.error());
  warn_of_release(loaded->release);
  config->follow(loaded->release);
  loaded->profiles = std::move(config->profiles);
  loaded->plans = std::move(config->plans);
  loaded->extenders = std::move(config->extenders);
  add_new(loaded->not_judged, settings->not_judged);
  note_unknown_objects(loaded->snapshot, loaded->applied.manifests());
  constexpr uint64_t kCostlyDecisions = 8;
  const Cluster& cluster = loaded->snapshot.cluster();
  cluster.work().limit_excess(kCostlyDecisions * steps_for(Effort::Full, cluster));
  if (const Result<> within = check_apply_limits(loaded->snapshot, loaded->applied.manifests()); !within)
    return fail(within.error());
  return loaded;
}

}  // namespace berth::cli
