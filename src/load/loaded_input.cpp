#include "load/loaded_input.h"

#include <filesystem>

#include "client/kubeconfig.h"
#include "client/server_release.h"
#include "input/mistaken_kind.h"
#include "input/text_fields.h"
#include "load/cluster_files.h"
#include "load/cluster_release.h"
#include "load/live/live_cluster.h"
#include "load/live/live_documents.h"
#include "load/live/live_operators.h"
#include "load/live/server_dry_run.h"
#include "load/openshift_template.h"
#include "load/pools/load_pools.h"

namespace berth::load {
namespace {

bool is_pipe(const std::string& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_fifo(path, ignored);
}

Result<> read_manifests(const std::vector<std::string>& files, TemplateExpander& templates,
                        const Needs& needs, LoadedInput& loaded, Applied& applied) {
  InputOptions options{loaded.ns.view(), needs.applied_documents == Documents::Keep};
  if (needs.only_takes_in)
    options.takes_undecoded = [&](Value tree, const Source& source) {
      return applied.add_follower(tree, source);
    };
  const auto add = [&](const InputObject& input) {
    if (input.unread) loaded.warn({"this is left out: " + input.unread->cause, input.source});
    return check_applied_kind(input).and_then([&] { return check_text_fields(input); }).map([&] {
      applied.add(input, loaded.ns.view());
    });
  };
  std::vector<std::string> empty_files;
  for (const std::string& path : files) {
    bool is_empty = true;
    Result<> read = read_objects(path, options, [&](const InputObject& input) {
      is_empty = false;
      return is_template(input) ? templates.expand(input, loaded.ns.view(), add) : add(input);
    });
    if (!read) return read;
    if (is_empty && is_pipe(path))
      return fail("no objects to apply; did the command that writes them fail?", {file_name(path)});
    if (is_empty) empty_files.push_back(path);
  }
  if (applied.manifests().empty() && !files.empty())
    return fail("no objects to apply", {file_name(files.front())});
  for (const std::string& path : empty_files) loaded.warn({"it holds no objects", {path}});
  return {};
}

// They come before the cluster, of which only their stored selves are kept whole.
Result<> read_applied_files(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  Result<TemplateExpander> templates = TemplateExpander::with_parameters(sources.parameters);
  if (!templates) return fail(templates.error());
  loaded.applied = Applied(needs.applied_documents, loaded.snapshot.custom_resources().kinds);
  loaded.previous = Applied(Documents::Keep, loaded.snapshot.custom_resources().kinds);
  return read_manifests(sources.files, *templates, needs, loaded, loaded.applied)
      .and_then([&] {
        return read_manifests(needs.previous_files, *templates, {.applied_documents = Documents::Keep},
                              loaded, loaded.previous);
      })
      .and_then([&] {
        loaded.applied.want_stored(loaded.stored);
        loaded.previous.want_stored(loaded.stored);
        for (const Manifest& each : loaded.applied.manifests()) loaded.parameters.note(each.object);
        return templates->check_all_used();
      });
}

Result<> read_files(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  return read_applied_files(sources, needs, loaded)
      .and_then([&] { return read_cluster_files(sources.cluster_files, needs, loaded); })
      .and_then([&](const Provenance& provenance) { return heed(provenance, needs, loaded); });
}

// The context gives -f its namespace, and -f says which namespaces matter.
Result<> read_with_kubeconfig(const InputSources& sources, const Needs& needs, LoadedInput& loaded,
                              std::optional<Endpoint>& endpoint) {
  const Result<ClusterAccess> access =
      load_kubeconfig({.file = sources.kubeconfig, .context = sources.context, .interactive = true});
  if (!access)
    return fail(access.error().cause + "; or give the cluster as a file with -c", access.error().source);
  if (sources.ns.empty()) loaded.ns = Symbol(access->default_namespace);
  return read_applied_files(sources, needs, loaded)
      .and_then([&] { return read_live_cluster(access->endpoint, needs, loaded); })
      .and_then([&] { return fetch_stored_documents(access->endpoint, loaded.stored, loaded.snapshot); })
      .map([&] {
        if (const auto told = loaded.release.is_assumed() ? ask_release(access->endpoint) : std::nullopt)
          loaded.release = {*told, ClusterRelease::Source::Server};
        endpoint = access->endpoint;
        loaded.pool_objects.fetch(access->endpoint);
        loaded.parameters.note_all(loaded.snapshot.cluster());
        loaded.parameters.fetch(access->endpoint);
        if (!needs.custom_resources && sources.files.empty()) return;
        read_custom_resources(
            access->endpoint,
            needs.custom_resources ? OperatedKinds::MakingPods : OperatedKinds::RelatedToOthers,
            loaded.snapshot.custom_resources());
      });
}

// It is known to have no nodes and no pods. Of its other objects nothing is known.
Result<> read_without_cluster(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  if (!sources.cluster_files.empty()) return fail("--no-cluster does not go with -c");
  if (sources.files.empty()) return fail("there is no cluster and no -f: give a kubeconfig, -c or -f");
  if (!sources.no_cluster) loaded.warn({"there is no kubeconfig, so the cluster is taken to be a new one"});
  for (const Kind kind : {Kind::Node, Kind::Pod}) loaded.snapshot.mark_listed(kind);
  return read_applied_files(sources, needs, loaded);
}

Result<> add_pools(const InputSources& sources, LoadedInput& loaded) {
  return load_pools(loaded.snapshot.cluster(), loaded.pool_objects, loaded.pool_settings)
      .map([&](NodePools pools) {
        pools.autoscales = !sources.no_autoscaling;
        pools.group_label = Symbol(sources.group_by);
        loaded.snapshot.set_pools(std::move(pools));
      });
}

}  // namespace

Result<> read_input(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  loaded.ns = Symbol(sources.ns.empty() ? "default" : sources.ns);
  std::optional<Endpoint> endpoint;
  const bool lacks_cluster =
      sources.no_cluster || (needs.may_lack_cluster && sources.cluster_files.empty() &&
                             !finds_kubeconfig({.file = sources.kubeconfig, .context = sources.context}));
  Result<> read = lacks_cluster                   ? read_without_cluster(sources, needs, loaded)
                  : sources.cluster_files.empty() ? read_with_kubeconfig(sources, needs, loaded, endpoint)
                                                  : read_files(sources, needs, loaded);
  if (!read) return read;
  loaded.parameters.put_in(loaded.snapshot);
  loaded.snapshot.set_features(features_of(loaded.snapshot, loaded.release, loaded.gates));
  loaded.release = loaded.snapshot.features().release();
  loaded.snapshot.finish_loading();
  if (Result<> added = add_pools(sources, loaded); !added) return added;
  loaded.snapshot.custom_resources().document_of = loaded.document_of;
  const Release release{needs.apply.value_or(ApplyOptions()),
                        needs.previous_files.empty() ? nullptr : &loaded.previous};
  loaded.applied.resolve(loaded.stored, loaded.snapshot, needs.apply ? &release : nullptr);
  if (endpoint && needs.server_dry_run) {
    const auto dry_run = std::make_shared<ServerDryRun>(
        *endpoint, ApplyChanges(loaded.snapshot, loaded.applied.manifests()), loaded.ns);
    loaded.snapshot.set_external(dry_run);
    loaded.dry_run = dry_run;
  }
  return {};
}

}  // namespace berth::load
