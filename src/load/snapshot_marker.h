// A snapshot's first item. It tells a kind with no objects from one that was not read.
#pragma once

#include <vector>

#include "api/release.h"
#include "base/time.h"
#include "input/dumps/dump.h"
#include "load/room.h"

namespace berth::load {

// It rises only when an older berth would misread a newer snapshot.
constexpr int64_t kSnapshotFormat = 1;

struct SnapshotMarker {
  std::optional<Time> time;
  std::string server_version;
  bool has_apply_fields = true;  // what was last applied, field managers, and what else only an apply reads
  bool has_namespace_annotations = false;  // all of them, since a policy reads them
  // The parameters of which it has all, by parameters_key(). Nothing if it has no paramRefs either.
  std::optional<std::vector<std::string>> parameters;
  std::vector<Kind> read;       // also those that the server does not serve
  std::vector<Kind> forbidden;  // across the cluster
  // Those of the forbidden kinds that were read in one namespace.
  Symbol ns;
  std::vector<Kind> read_in_namespace;
  std::vector<Dump> dumps;  // that it was cut down from
  std::vector<Kind> whole;  // with dumps: the kinds of which it has every object
  // The release to follow, if that is not the server's own: one that it emulates, or that a flag gave.
  std::string kubernetes_version;
  // As PoolObjects::unread. Nothing if it was taken before berth read pools.
  std::optional<std::vector<std::string>> unread_pool_kinds{std::in_place};

  std::optional<KubernetesRelease> release() const {
    return parse_release(kubernetes_version.empty() ? server_version : kubernetes_version);
  }
};

bool is_snapshot_marker(const InputObject& input);
// Kinds that this release does not know are passed over.
Result<SnapshotMarker> read_snapshot_marker(Value tree);
std::string snapshot_marker_json(const SnapshotMarker& marker);

}  // namespace berth::load
