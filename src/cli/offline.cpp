#include "cli/offline.h"

#include "admission/openshift_template.h"
#include "cli/common_flags.h"
#include "analysis/apply_limits.h"
#include "cli/live_cluster.h"
#include "cli/output.h"
#include "client/kubeconfig.h"
#include "input/text_fields.h"
#include "report/snapshot_marker.h"

namespace berth {
namespace {

// What a fix may be for.
bool can_be_patched(const Object& object) {
  if (object.kind == Kind::Pod) return is_waiting(static_cast<const Pod&>(object));
  return is_workload(object.kind) && object.meta.controller.is_default();
}

Permitted permitted_by(const SnapshotMarker& marker, Kind kind, const Applied& applied) {
  const bool covers_applied = namespaces_of(applied) == std::set{marker.ns};
  return covers_applied && std::ranges::count(marker.read_in_namespace, kind) > 0 ? Permitted::InOwnNamespaces
                                                                                  : Permitted::Nowhere;
}

// -f must have been loaded.
Result<> heed_markers(std::span<const SnapshotMarker> markers, const Needs& needs, Loaded& loaded) {
  for (const SnapshotMarker& marker : markers) {
    if (marker.time) loaded.scene.note_time(*marker.time);
    for (const Kind kind : marker.read) loaded.scene.mark_listed(kind);
  }
  for (const SnapshotMarker& marker : markers) {
    for (const Kind kind : marker.forbidden) {
      // Another file may hold what the snapshot lacks.
      if (loaded.scene.accounts_for(kind) && std::ranges::count(marker.read_in_namespace, kind) == 0)
        continue;
      if (Result<> noted = note_forbidden(kind, permitted_by(marker, kind, loaded.applied), needs, loaded);
          !noted)
        return fail("when the snapshot was taken: " + noted.error().cause);
    }
  }
  return {};
}

// Returns the markers of the snapshots among them.
Result<std::vector<SnapshotMarker>> read_cluster_files(const OfflineFlags& flags, const Needs& needs,
                                                       Loaded& loaded) {
  Map<std::pair<Kind, ObjectKey>, DocumentPtr> documents;
  std::vector<SnapshotMarker> markers;
  int64_t objects = 0;
  for (const std::string& path : flags.cluster_files) {
    bool empty = true;
    Result<> read = read_objects(path, {}, [&](const InputObject& input) -> Result<> {
      empty = false;
      if (is_snapshot_marker(input))
        return read_snapshot_marker(input.tree).map([&](const SnapshotMarker& marker) {
          markers.push_back(marker);
        });
      loaded.progress.show("Reading objects", ++objects, 0);
      if (!input.object) return {};
      loaded.scene.add(input.object);
      if (needs.cluster_documents == Documents::Keep && can_be_patched(*input.object))
        documents[{input.object->kind, input.object->meta.key()}] = copy_document(input.tree);
      return {};
    });
    if (!read) return fail(read.error());
    if (empty) return fail("holds no objects", {path});
  }
  loaded.document_of = [documents = std::move(documents)](Kind kind, const ObjectKey& key) {
    const DocumentPtr* found = lookup(documents, std::pair(kind, key));
    return found != nullptr ? *found : nullptr;
  };
  return markers;
}

Result<> read_applied_files(const OfflineFlags& flags, const Needs& needs, Loaded& loaded) {
  Result<TemplateExpander> templates = TemplateExpander::with_parameters(flags.parameters);
  if (!templates) return fail(templates.error());
  loaded.applied = Applied(needs.applied_documents);
  const InputOptions options{loaded.ns.view(), needs.applied_documents == Documents::Keep};
  const auto add = [&](const InputObject& input) {
    return check_text_fields(input).map([&] { loaded.applied.add(input, loaded.ns.view()); });
  };
  for (const std::string& path : flags.files) {
    Result<> read = read_objects(path, options, [&](const InputObject& input) {
      return is_template(input) ? templates->expand(input, loaded.ns.view(), add) : add(input);
    });
    if (!read) return read;
  }
  const Applied& applied = loaded.applied;
  const bool empty =
      applied.manifests().empty() && applied.not_judged().empty() && applied.other_objects() == 0;
  if (empty && !flags.files.empty()) return fail("no objects to apply", {flags.files.front()});
  return check_apply_limits(applied.manifests()).and_then([&] { return templates->check_all_used(); });
}

Result<> read_files(const OfflineFlags& flags, const Needs& needs, Loaded& loaded) {
  const Result<std::vector<SnapshotMarker>> markers = read_cluster_files(flags, needs, loaded);
  if (!markers) return fail(markers.error());
  return read_applied_files(flags, needs, loaded).and_then([&] {
    return heed_markers(*markers, needs, loaded);
  });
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
       "The cluster as it is: a file, a directory or -. Without it, the kubeconfig's cluster is read",
       "PATH"},
      {"-f,--filename", &files, "What is about to be applied: a file, a directory, or - for standard input",
       "PATH"},
      {"-n,--namespace", &ns, "The namespace of names and objects that give none", "NAME"},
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
    print_warning({each.subject + ": " + each.message, each.source});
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
  return loaded;
}

}  // namespace berth
