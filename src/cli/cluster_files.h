// Reads the cluster from the paths of -c.
#pragma once

#include "cli/offline.h"
#include "report/snapshot_marker.h"

namespace berth {

// As read_cluster_objects(), and it warns of a dump and of the files that it passed over.
Result<Coverage> read_cluster_path(const std::string& path, ObjectVisitor visitor);

// How the files were made, and so what they may lack.
struct Provenance {
  std::vector<SnapshotMarker> markers;
  std::vector<Dump> dumps;
  // Those that come from elsewhere than a dump, which may have only some objects of a kind.
  std::set<Kind> whole_kinds;
};

Result<Provenance> read_cluster_files(std::span<const std::string> paths, const Needs& needs, Loaded& loaded);
// Notes what they lack. -f must have been loaded.
Result<> heed(const Provenance& provenance, const Needs& needs, Loaded& loaded);

}  // namespace berth
