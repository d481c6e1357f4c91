#include "load/loaded_input.h"

#include <filesystem>

#include "client/kubeconfig.h"
#include "input/mistaken_kind.h"
#include "input/text_fields.h"
#include "load/cluster_files.h"
#include "load/live_cluster.h"
#include "load/openshift_template.h"

namespace berth::load {
namespace {

bool is_pipe(const std::string& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_fifo(path, ignored);
}

Result<> read_applied_files(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  Result<TemplateExpander> templates = TemplateExpander::with_parameters(sources.parameters);
  if (!templates) return fail(templates.error());
  loaded.applied = Applied(needs.applied_documents);
  const InputOptions options{loaded.ns.view(), needs.applied_documents == Documents::Keep};
  const auto add = [&](const InputObject& input) {
    if (input.unread) loaded.warn({"this is left out: " + input.unread->cause, input.source});
    return check_applied_kind(input).and_then([&] { return check_text_fields(input); }).map([&] {
      loaded.applied.add(input, loaded.ns.view());
    });
  };
  std::vector<std::string> empty_files;
  for (const std::string& path : sources.files) {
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
  if (empty && !sources.files.empty()) return fail("no objects to apply", {file_name(sources.files.front())});
  for (const std::string& path : empty_files) loaded.warn({"it holds no objects", {path}});
  return templates->check_all_used();
}

Result<> read_files(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  const Result<Provenance> provenance = read_cluster_files(sources.cluster_files, needs, loaded);
  if (!provenance) return fail(provenance.error());
  return read_applied_files(sources, needs, loaded).and_then([&] {
    return heed(*provenance, needs, loaded);
  });
}

// The context gives -f its namespace, and -f says which namespaces matter.
Result<> read_with_kubeconfig(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  const Result<ClusterAccess> access =
      load_kubeconfig({.file = sources.kubeconfig, .context = sources.context, .interactive = true});
  if (!access)
    return fail(access.error().cause + "; or give the cluster as a file with -c", access.error().source);
  if (sources.ns.empty()) loaded.ns = Symbol(access->default_namespace);
  return read_applied_files(sources, needs, loaded).and_then([&] {
    return read_live_cluster(access->endpoint, needs, loaded);
  });
}

}  // namespace

Result<> read_input(const InputSources& sources, const Needs& needs, LoadedInput& loaded) {
  loaded.ns = Symbol(sources.ns.empty() ? "default" : sources.ns);
  const Result<> read = sources.cluster_files.empty() ? read_with_kubeconfig(sources, needs, loaded)
                                                      : read_files(sources, needs, loaded);
  return read.map([&] { loaded.snapshot.finish_loading(); });
}

}  // namespace berth::load
