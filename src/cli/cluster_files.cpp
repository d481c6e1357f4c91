#include "cli/cluster_files.h"

#include "analysis/unjudged.h"
#include "base/format.h"
#include "base/text.h"
#include "cli/live_cluster.h"
#include "cli/output.h"
#include "input/text_stream.h"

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

void warn_of_dump(const Dump& dump, const std::string& path) {
  print_warning(
      {fmt::format("a {} lacks much of the cluster, so answers from it can be wrong; berth snapshot "
                   "saves all that is needed from the cluster itself",
                   dump.name()),
       {file_name(path)}});
}

}  // namespace

Result<Coverage> read_cluster_path(const std::string& path, ObjectVisitor visitor) {
  Result<Coverage> coverage = read_cluster_objects(path, visitor);
  if (!coverage) return coverage;
  if (coverage->dump) warn_of_dump(*coverage->dump, path);
  if (const std::vector<Error>& strays = coverage->passed_over; !strays.empty()) {
    print_warning({fmt::format("passed over {} without objects, such as {}",
                               counted(std::ssize(strays), "file"), strays.front().text())});
  }
  return coverage;
}

Result<Provenance> read_cluster_files(std::span<const std::string> paths, const Needs& needs,
                                      Loaded& loaded) {
  Map<std::pair<Kind, ObjectKey>, DocumentPtr> documents;
  Provenance provenance;
  std::vector<std::string> empty_lists;
  int64_t objects = 0;
  const auto take = [&](const InputObject& input) -> Result<> {
    loaded.progress.show("Reading objects", ++objects, 0);
    if (is_snapshot_marker(input)) {
      return read_snapshot_marker(input.tree).map([&](const SnapshotMarker& marker) {
        provenance.markers.push_back(marker);
        std::ranges::copy(marker.dumps, std::back_inserter(provenance.dumps));
      });
    }
    if (!input.object) return {};
    loaded.scene.add(input.object);
    if (needs.cluster_documents == Documents::Keep && can_be_patched(*input.object))
      documents[{input.object->kind, input.object->meta.key()}] = copy_document(input.tree);
    return {};
  };
  for (const std::string& path : paths) {
    const int64_t objects_before = objects;
    const size_t dumps_before = provenance.dumps.size();
    const Result<Coverage> coverage = read_cluster_path(path, take);
    if (!coverage) return fail(coverage.error());
    if (objects == objects_before && !coverage->has_list) return fail("holds no objects", {file_name(path)});
    if (objects == objects_before) empty_lists.push_back(path);
    if (coverage->dump) provenance.dumps.push_back(*coverage->dump);
    for (const Kind kind : coverage->kinds) {
      loaded.scene.mark_listed(kind);
      if (provenance.dumps.size() == dumps_before) provenance.whole_kinds.insert(kind);
    }
  }
  // kubectl get prints an empty List if there is nothing, and also if it fails.
  if (objects == 0) return fail("holds no objects", {file_name(paths.front())});
  for (const std::string& path : empty_lists) print_warning({"its list is empty", {file_name(path)}});
  loaded.document_of = [documents = std::move(documents)](Kind kind, const ObjectKey& key) {
    const DocumentPtr* found = lookup(documents, std::pair(kind, key));
    return found != nullptr ? *found : nullptr;
  };
  return provenance;
}

Result<> heed(const Provenance& provenance, const Needs& needs, Loaded& loaded) {
  if (Result<> heeded = heed_markers(provenance.markers, needs, loaded); !heeded) return heeded;
  for (const Dump& dump : provenance.dumps) add_new(loaded.not_judged, gaps_in(dump, loaded.scene));
  for (const KindInfo& each : all_kinds()) {
    if (!provenance.dumps.empty() && !provenance.whole_kinds.contains(each.kind))
      loaded.scene.mark_unread(each.kind);
  }
  return {};
}

}  // namespace berth
