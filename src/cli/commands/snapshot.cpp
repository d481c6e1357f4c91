#include <filesystem>
#include <tuple>

#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/output.h"
#include "cli/profiles.h"
#include "cli/whole_file.h"
#include "client/kubeconfig.h"
#include "load/live/live_operators.h"
#include "load/partly_read.h"
#include "load/pools/pool_objects.h"
#include "load/provenance.h"
#include "load/saved_pod_sets.h"
#include "load/snapshot_items.h"
#include "load/snapshot_source.h"

namespace berth::cli {
namespace {

struct SnapshotFlags {
  std::vector<std::string> target;
  std::vector<std::string> cluster_files;
  std::string kubeconfig;
  std::string context;
  std::string ns;
  bool all_namespaces = false;
  std::string output;
  std::string kubernetes_version;
};

// What is saved besides the objects that are decoded.
struct OtherObjects {
  PolicyParameters& parameters;
  CustomResources custom;
  PoolObjects pools;
};

Result<SnapshotMarker> visit_snapshot_files(std::span<const std::string> paths, OtherObjects& others,
                                            TreeVisitor visit) {
  const auto take = [&](const InputObject& input) {
    others.parameters.offer(input);
    if (!input.object) others.custom.note(input.api_version, input.kind, input.tree);
    if (!input.object) others.pools.note(input.api_version, input.kind, input.tree);
    return input.object ? visit(input.object->kind, input.tree) : Result<>();
  };
  const Result<Provenance> provenance =
      visit_cluster_files(paths, take, [](const Error& warning) { print_warning(warning); });
  if (provenance) others.parameters.settle_files(provenance->known_parameters());
  Result<SnapshotMarker> marker = provenance.map(marker_for);
  if (marker && marker->read.empty() && marker->forbidden.empty())
    return fail("holds no objects that berth reads", {paths.front()});
  return marker;
}

Result<SnapshotMarker> visit_snapshot_source(const SnapshotFlags& flags, OtherObjects& others,
                                             TreeVisitor visit) {
  if (!flags.cluster_files.empty()) return visit_snapshot_files(flags.cluster_files, others, visit);
  const Result<ClusterAccess> access =
      load_kubeconfig({.file = flags.kubeconfig, .context = flags.context, .interactive = true});
  if (!access) return fail(access.error());
  Result<SnapshotMarker> marker = visit_live_cluster(
      access->endpoint, Symbol(flags.ns.empty() ? access->default_namespace : flags.ns), visit);
  if (!marker) return marker;
  others.parameters.fetch(access->endpoint);
  others.pools.fetch(access->endpoint);
  marker->unread_pool_kinds = others.pools.unread;
  read_custom_resources(access->endpoint, OperatedKinds::MakingPods, others.custom);
  return marker;
}

void warn_of_forbidden(const SnapshotMarker& marker) {
  std::vector<std::string> plurals;
  plurals.reserve(marker.forbidden.size());
  for (const Kind kind : marker.forbidden) plurals.emplace_back(info(kind).plural);
  if (!plurals.empty())
    print_warning({"the snapshot lacks what you may not list across the cluster: " + join(plurals, ", ")});
}

// The shell makes `-c *.json` into one file to read and one to write.
bool holds_something_else(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) return false;
  bool is_snapshot = false;
  // The first object settles it, and an error ends the reading there.
  std::ignore = read_objects(path, {}, [&](const InputObject& input) -> Result<> {
    is_snapshot = is_snapshot_marker(input);
    return fail("");
  });
  return !is_snapshot;
}

Result<Exit> run_snapshot(const SnapshotFlags& flags) {
  if (flags.target.size() > 1) return fail("snapshot writes one file; a cluster's files are given with -c");
  if (!flags.cluster_files.empty() && !flags.target.empty() && holds_something_else(flags.target.front()))
    return fail("it would be overwritten, and is not a snapshot; give each file to read its own -c",
                {flags.target.front()});
  const Result<ClusterRelease> release = release_of_flag("--kubernetes-version", flags.kubernetes_version);
  if (!release) return fail(release.error());
  Result<WholeFile> file = WholeFile::open(flags.target.empty() ? "" : flags.target.front());
  if (!file) return fail(file.error());
  SnapshotItems items;
  OtherObjects others{items.parameters()};
  Result<SnapshotMarker> marker = visit_snapshot_source(flags, others, [&](Kind kind, Value tree) {
    return items.add(kind, tree).and_then([&](const std::string& item) {
      return file->append(item.empty() ? "" : ",\n" + item);
    });
  });
  if (!marker) return fail(marker.error());
  if (!release->is_assumed()) marker->kubernetes_version = release->number.text();
  warn_of_forbidden(*marker);
  for (const NotJudged& each : unread_parts(items.partly_read()))
    print_warning({each.subject + ": " + each.reason});

  const std::vector<std::string> last = items.last_items(*marker);
  std::string head = R"({"apiVersion":"v1","kind":"List","items":[)"
                     "\n" +
                     snapshot_marker_json(*marker);
  for (const std::string& item : last) head += ",\n" + item;
  for (const std::string& sets : saved_pod_sets(others.custom)) head += ",\n" + sets;
  for (const std::string& item : others.pools.items()) head += ",\n" + item;
  return file->append("\n]}\n").and_then([&] { return file->commit(head); }).map([] {
    return Exit::AllWell;
  });
}

}  // namespace

Command snapshot_command() {
  const auto flags = std::make_shared<SnapshotFlags>();
  Command command{
      .name = "snapshot",
      .summary = "Save what the other commands need of a cluster, and nothing else",
      .details =
          "Give the result to their -c. It holds no Secrets or environment values, and of ConfigMaps only "
          "those "
          "that admission policies take as parameters. It appears whole or not at all.",
      .examples = {{"Save your kubeconfig's cluster", "berth snapshot cluster.json.gz"},
                   {"Cut down a dump that you have", "berth snapshot -c must-gather/ > cluster.json"}},
      .flags = {{"FILE", &flags->target,
                 "Where to write it, compressed if the name ends in .gz (default standard output)"},
                {"-c,--cluster-file", &flags->cluster_files,
                 "Cut down these files, instead of reading the kubeconfig's cluster", "PATH"},
                {"-n,--namespace", &flags->ns,
                 "Where to read the kinds that you may not list in all namespaces", "NAME"},
                {"-A,--all-namespaces", &flags->all_namespaces, "Read all namespaces, as is the default"},
                kubernetes_version_flag(flags->kubernetes_version),
                output_flag(flags->output, {"json"})},
      .run = [flags] { return run_snapshot(*flags); }};
  add_kubeconfig_flags(command.flags, flags->kubeconfig, flags->context);
  return command;
}

}  // namespace berth::cli
