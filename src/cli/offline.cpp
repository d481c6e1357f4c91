#include "cli/offline.h"

#include "base/format.h"
#include "cli/output.h"
#include "client/blocking_client.h"
#include "client/kubeconfig.h"
#include "input/objects.h"

namespace berth {
namespace {

Result<> read_cluster_files(const OfflineFlags& flags, Loaded& loaded) {
  for (const std::string& path : flags.cluster_files) {
    bool empty = true;
    const Result<> read = read_objects(path, {}, [&](const InputObject& input) -> Result<> {
      empty = false;
      if (input.object) loaded.scene.add(input.object);
      return {};
    });
    if (!read) return read;
    if (empty) print_warning({"holds no objects", {path}});
  }
  return {};
}

Result<> read_live_cluster(const OfflineFlags& flags, Loaded& loaded) {
  const Result<ClusterAccess> access =
      load_kubeconfig({.file = flags.kubeconfig, .context = flags.context, .interactive = true});
  if (!access)
    return fail(access.error().cause + "; or give the cluster as a file with -c", access.error().source);
  if (flags.ns.empty()) loaded.ns = Symbol(access->default_namespace);
  std::vector<Kind> kinds;
  for (const KindInfo& each : all_kinds()) kinds.push_back(each.kind);
  const Result<ClusterContents> contents = read_cluster(access->endpoint, kinds);
  if (!contents) return fail(contents.error());
  if (!contents->undecodable.empty()) return fail(contents->undecodable.front());
  for (const Kind kind : contents->forbidden) {
    const std::string cause = fmt::format("you may not list {} in all namespaces", info(kind).plural);
    if (kind == Kind::Node || kind == Kind::Pod) return fail(cause);
    loaded.not_judged.push_back({std::string(info(kind).name), cause});
  }
  for (const ObjectPtr& object : contents->objects) loaded.scene.add(object);
  return {};
}

Result<> read_applied_files(const OfflineFlags& flags, Loaded& loaded) {
  bool empty = true;
  for (const std::string& path : flags.files) {
    const Result<> read = read_objects(path, {.default_namespace = loaded.ns.view()},
                                       [&](const InputObject& input) -> Result<> {
                                         empty = false;
                                         if (input.object) loaded.scene.apply(input.object);
                                         return {};
                                       });
    if (!read) return read;
  }
  if (empty && !flags.files.empty()) return fail("no objects to apply", {flags.files.front()});
  return {};
}

}  // namespace

std::vector<Flag> OfflineFlags::describe(std::vector<std::string> formats) {
  std::vector<Flag> flags = {
      {"-c,--cluster-file", &cluster_files,
       "The cluster as it is: a file, a directory or -. Without it, the kubeconfig's cluster is read",
       "PATH"},
      {"-f,--filename", &files, "What is about to be applied: a file, a directory or -", "PATH"},
      {"--kubeconfig", &kubeconfig, "The kubeconfig file", "FILE"},
      {"--context", &context, "The kubeconfig's context", "NAME"},
      {"-n,--namespace", &ns, "The namespace of names and objects that give none", "NAME"},
      {"-A,--all-namespaces", &all_namespaces, "Look in all namespaces"},
      {"--seed", &seed, "Breaks ties between equally good nodes (default 0)", "N"},
      {"-o,--output", &output, "Output format", "FORMAT", std::move(formats)},
  };
  std::ranges::move(profiles.describe(), std::back_inserter(flags));
  return flags;
}

Result<std::unique_ptr<Loaded>> load(const OfflineFlags& flags) {
  if (std::ranges::count(flags.cluster_files, "-") + std::ranges::count(flags.files, "-") > 1) {
    return fail("standard input can be read only once");
  }
  auto loaded = std::make_unique<Loaded>();
  loaded->ns = Symbol(flags.ns.empty() ? "default" : flags.ns);
  Result<std::vector<Profile>> profiles = load_profiles(flags.profiles);
  if (!profiles) return fail(profiles.error());
  loaded->profiles = std::move(*profiles);
  Result<> read =
      flags.cluster_files.empty() ? read_live_cluster(flags, *loaded) : read_cluster_files(flags, *loaded);
  if (read) read = read_applied_files(flags, *loaded);
  if (!read) return fail(read.error());
  return loaded;
}

}  // namespace berth
