#include "cli/offline.h"

#include <filesystem>

#include "admission/openshift_template.h"
#include "analysis/apply_limits.h"
#include "base/format.h"
#include "cli/cluster_files.h"
#include "cli/common_flags.h"
#include "cli/live_cluster.h"
#include "cli/output.h"
#include "client/kubeconfig.h"
#include "input/mistaken_kind.h"
#include "input/text_fields.h"
#include "report/ci_formats.h"

namespace berth {
namespace {

bool is_pipe(const std::string& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_fifo(path, ignored);
}

Result<> read_applied_files(const OfflineFlags& flags, const Needs& needs, Loaded& loaded) {
  Result<TemplateExpander> templates = TemplateExpander::with_parameters(flags.parameters);
  if (!templates) return fail(templates.error());
  loaded.applied = Applied(needs.applied_documents);
  const InputOptions options{loaded.ns.view(), needs.applied_documents == Documents::Keep};
  const auto add = [&](const InputObject& input) {
    if (input.unread) print_warning({"this is left out: " + input.unread->cause, input.source});
    return check_applied_kind(input).and_then([&] { return check_text_fields(input); }).map([&] {
      loaded.applied.add(input, loaded.ns.view());
    });
  };
  std::vector<std::string> empty_files;
  for (const std::string& path : flags.files) {
    bool is_empty = true;
    Result<> read = read_objects(path, options, [&](const InputObject& input) {
      is_empty = false;
      return is_template(input) ? templates->expand(input, loaded.ns.view(), add) : add(input);
    });
    if (!read) return read;
    if (is_empty && is_pipe(path))
      return fail("no objects to apply; did the command that writes them fail?", {file_name(path)});
    if (is_empty) empty_files.push_back(path);
  }
  const Applied& applied = loaded.applied;
  const bool empty =
      applied.manifests().empty() && applied.not_judged().empty() && applied.other_objects() == 0;
  if (empty && !flags.files.empty()) return fail("no objects to apply", {file_name(flags.files.front())});
  for (const std::string& path : empty_files) print_warning({"it holds no objects", {path}});
  return templates->check_all_used();
}

Result<> read_files(const OfflineFlags& flags, const Needs& needs, Loaded& loaded) {
  const Result<Provenance> provenance = read_cluster_files(flags.cluster_files, needs, loaded);
  if (!provenance) return fail(provenance.error());
  return read_applied_files(flags, needs, loaded).and_then([&] { return heed(*provenance, needs, loaded); });
}

// The context gives -f its namespace, and -f says which namespaces matter.
Result<> read_with_kubeconfig(const OfflineFlags& flags, const Needs& needs, Loaded& loaded) {
  const Result<ClusterAccess> access =
      load_kubeconfig({.file = flags.kubeconfig, .context = flags.context, .interactive = true});
  if (!access)
    return fail(access.error().cause + "; or give the cluster as a file with -c", access.error().source);
  if (flags.ns.empty()) loaded.ns = Symbol(access->default_namespace);
  return read_applied_files(flags, needs, loaded).and_then([&] {
    return read_live_cluster(access->endpoint, needs, loaded);
  });
}

}  // namespace

void Loaded::operator delete(Loaded* loaded, std::destroying_delete_t /*unused*/) {
  // It stays reachable, so leak checkers still report all else.
  [[gnu::used, maybe_unused]] static Loaded* last = nullptr;
  last = loaded;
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
  };
  add_kubeconfig_flags(flags, kubeconfig, context);
  add_flags(flags, profiles.describe());
  add_flags(flags, {{"-p,--param", &parameters, "A parameter of a Template in -f", "NAME=VALUE"}},
            "OpenShift");
  add_openshift_flags(flags, admission_config, openshift_version);
  return flags;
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

Result<std::unique_ptr<Loaded>> load(const OfflineFlags& flags, const Needs& needs) {
  if (std::ranges::count(flags.cluster_files, "-") + std::ranges::count(flags.files, "-") > 1) {
    return fail("standard input can be read only once");
  }
  Result<AdmissionSettings> settings =
      load_admission_settings(flags.admission_config, flags.openshift_version);
  if (!settings) return fail(settings.error());
  auto loaded = std::make_unique<Loaded>(std::move(*settings));
  loaded->ns = Symbol(flags.ns.empty() ? "default" : flags.ns);
  Result<Configuration> config = load_config(flags.profiles);
  if (!config) return fail(config.error());
  loaded->profiles = std::move(config->profiles);
  loaded->extenders = std::move(config->extenders);
  const Result<> read = flags.cluster_files.empty() ? read_with_kubeconfig(flags, needs, *loaded)
                                                    : read_files(flags, needs, *loaded);
  if (!read) return fail(read.error());
  loaded->scene.finish_loading();
  constexpr uint64_t kCostlyDecisions = 8;
  const Cluster& cluster = loaded->scene.cluster();
  cluster.work().limit_excess(kCostlyDecisions * steps_for(Effort::Full, cluster));
  if (const Result<> within = check_apply_limits(loaded->scene, loaded->applied.manifests()); !within)
    return fail(within.error());
  return loaded;
}

}  // namespace berth
