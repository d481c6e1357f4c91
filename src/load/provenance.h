// How the files of -c were made, and so what they may lack.
#pragma once

#include <span>

#include "load/snapshot_marker.h"

namespace berth::load {

struct Provenance {
  std::vector<SnapshotMarker> markers;
  std::vector<Dump> dumps;
  // Those with an object or a typed list.
  std::set<Kind> kinds;
  // A dump may have only some objects of a kind. These come from elsewhere, or are known to be all.
  std::set<Kind> whole_kinds;

  // Of all the snapshots. Nothing if there is none.
  std::optional<std::set<std::string>> known_parameters() const;
};

// Visits the objects, also those that berth does not decode. It warns of dumps, of empty lists and of files
// that it passes over.
Result<Provenance> visit_cluster_files(std::span<const std::string> paths, ObjectVisitor visitor,
                                       FunctionRef<void(const Error&)> warn);

// For a snapshot that is cut down from those files.
SnapshotMarker marker_for(const Provenance& provenance);

}  // namespace berth::load
