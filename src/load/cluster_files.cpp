#include "load/cluster_files.h"

#include "load/live/live_cluster.h"
#include "load/partly_read.h"
#include "load/unjudged.h"

namespace berth::load {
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

Result<> heed_markers(std::span<const SnapshotMarker> markers, const Needs& needs, LoadedInput& loaded) {
  for (const SnapshotMarker& marker : markers) {
    loaded.stored.are_uncut = loaded.stored.lists_other_kinds = false;
    if (const auto told = marker.release(); told && loaded.release.is_assumed())
      loaded.release = {*told, ClusterRelease::Source::Snapshot};
    if (!marker.has_apply_fields) loaded.snapshot.mark_lacking_apply_fields();
    if (!marker.parameters) loaded.snapshot.mark_lacking_param_refs();
    if (!marker.has_namespace_annotations) loaded.snapshot.mark_lacking_namespace_annotations();
    loaded.pool_objects.are_of_old_snapshot |= !marker.unread_pool_kinds;
    if (marker.unread_pool_kinds)
      std::ranges::copy(*marker.unread_pool_kinds, std::back_inserter(loaded.pool_objects.unread));
    if (marker.time) loaded.snapshot.note_time(*marker.time);
    for (const Kind kind : marker.read) loaded.snapshot.mark_listed(kind);
  }
  for (const SnapshotMarker& marker : markers) {
    for (const Kind kind : marker.forbidden) {
      // Another file may hold what the snapshot lacks.
      if (loaded.snapshot.accounts_for(kind) && std::ranges::count(marker.read_in_namespace, kind) == 0)
        continue;
      if (Result<> noted = note_forbidden(kind, permitted_by(marker, kind, loaded.applied), needs, loaded);
          !noted)
        return fail("when the snapshot was taken: " + noted.error().cause);
    }
  }
  return {};
}

}  // namespace

Result<Provenance> read_cluster_files(std::span<const std::string> paths, const Needs& needs,
                                      LoadedInput& loaded) {
  Map<std::pair<Kind, ObjectKey>, DocumentPtr> documents;
  std::vector<Decoded> partly_read;
  int64_t objects = 0;
  const auto take = [&](const InputObject& input) -> Result<> {
    loaded.stored.note(input, loaded.snapshot);
    loaded.parameters.offer(input);
    if (!input.object) loaded.pool_objects.note(input.api_version, input.kind, input.tree, input.source);
    if (!input.object) return {};
    loaded.meter("Reading objects", ++objects, 0);
    const Object& object = *input.object;
    const DocumentPtr document = needs.cluster_documents == Documents::Keep && can_be_patched(object)
                                     ? copy_document(input.tree)
                                     : nullptr;
    if (document) documents[{object.kind, object.meta.key()}] = document;
    loaded.snapshot.add(document && !is_cut(input.tree, object.kind)
                            ? with_whole_document(input.object, document)
                            : input.object);
    if (input.unread)
      partly_read.push_back({.object = input.object, .unread = Error{input.unread->cause, input.source}});
    return {};
  };
  Result<Provenance> provenance = visit_cluster_files(paths, take, loaded.warn);
  if (!provenance) return provenance;
  add_new(loaded.not_judged, unread_parts(partly_read));
  loaded.parameters.note_all(loaded.snapshot.cluster());
  loaded.parameters.settle_files(provenance->known_parameters());
  for (const Kind kind : provenance->kinds) loaded.snapshot.mark_listed(kind);
  loaded.document_of = [documents = std::move(documents)](Kind kind, const ObjectKey& key) {
    const DocumentPtr* found = lookup(documents, std::pair(kind, key));
    return found != nullptr ? *found : nullptr;
  };
  return provenance;
}

Result<> heed(const Provenance& provenance, const Needs& needs, LoadedInput& loaded) {
  if (Result<> heeded = heed_markers(provenance.markers, needs, loaded); !heeded) return heeded;
  for (const Dump& dump : provenance.dumps) add_new(loaded.not_judged, gaps_in(dump, loaded.snapshot));
  const bool lacks_kinds = std::ranges::any_of(
      provenance.dumps, [](const Dump& dump) { return dump.form != Dump::Form::OneNamespace; });
  for (const KindInfo& each : all_kinds()) {
    if (lacks_kinds && !provenance.whole_kinds.contains(each.kind)) loaded.snapshot.mark_unread(each.kind);
  }
  return {};
}

}  // namespace berth::load
