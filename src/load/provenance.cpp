#include "load/provenance.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "input/bytes/text_stream.h"

namespace berth::load {
namespace {

void warn_of_gaps(const Coverage& coverage, const std::string& path, FunctionRef<void(const Error&)> warn) {
  if (coverage.dump) {
    warn({fmt::format("a {} lacks {} of the cluster, so answers from it can be wrong; berth "
                      "snapshot saves all that is needed from the cluster itself",
                      coverage.dump->name(), coverage.dump->has_all_pods ? "some" : "much"),
          {file_name(path)}});
  }
  if (const std::vector<Error>& strays = coverage.passed_over; !strays.empty()) {
    warn({fmt::format("passed over {} without objects, such as {}", counted(std::ssize(strays), "file"),
                      strays.front().text())});
  }
}

void add_marker(Provenance& provenance, const SnapshotMarker& marker) {
  provenance.markers.push_back(marker);
  std::ranges::copy(marker.dumps, std::back_inserter(provenance.dumps));
  for (const Kind kind : marker.dumps.empty() ? marker.read : marker.whole)
    provenance.whole_kinds.insert(kind);
}

}  // namespace

Result<Provenance> visit_cluster_files(std::span<const std::string> paths, ObjectVisitor visitor,
                                       FunctionRef<void(const Error&)> warn) {
  Provenance provenance;
  NamespaceReach reach;
  std::vector<std::string> empty_lists;
  int64_t objects = 0;
  const auto take = [&](const InputObject& input) -> Result<> {
    ++objects;
    reach.note(input);
    if (input.object || !is_snapshot_marker(input)) return visitor(input);
    return read_snapshot_marker(input.tree).map([&](const SnapshotMarker& marker) {
      add_marker(provenance, marker);
    });
  };
  for (const std::string& path : paths) {
    const int64_t objects_before = objects;
    const size_t dumps_before = provenance.dumps.size();
    const Result<Coverage> coverage = read_cluster_objects(path, take);
    if (!coverage) return fail(coverage.error());
    warn_of_gaps(*coverage, path, warn);
    if (objects == objects_before && !coverage->has_list) return fail("holds no objects", {file_name(path)});
    if (objects == objects_before) empty_lists.push_back(path);
    if (coverage->dump) provenance.dumps.push_back(*coverage->dump);
    provenance.kinds.insert(coverage->kinds.begin(), coverage->kinds.end());
    provenance.whole_kinds.insert(coverage->whole_in_dump.begin(), coverage->whole_in_dump.end());
    if (provenance.dumps.size() == dumps_before)
      provenance.whole_kinds.insert(coverage->kinds.begin(), coverage->kinds.end());
  }
  // kubectl get prints an empty List if there is nothing, and also if it fails.
  if (objects == 0) return fail("holds no objects", {file_name(paths.front())});
  for (const std::string& path : empty_lists) warn({"its list is empty", {file_name(path)}});
  if (const std::optional<Dump> dump = reach.dump(); dump && provenance.dumps.empty())
    provenance.dumps.push_back(*dump);
  return provenance;
}

std::optional<std::set<std::string>> Provenance::known_parameters() const {
  if (markers.empty()) return std::nullopt;
  std::set<std::string> keys;
  for (const SnapshotMarker& marker : markers) {
    if (marker.parameters) keys.insert(marker.parameters->begin(), marker.parameters->end());
  }
  return keys;
}

SnapshotMarker marker_for(const Provenance& provenance) {
  SnapshotMarker marker;
  std::set<Kind> read = provenance.kinds;
  std::set<Kind> forbidden;
  for (const SnapshotMarker& earlier : provenance.markers) {
    read.insert(earlier.read.begin(), earlier.read.end());
    forbidden.insert(earlier.forbidden.begin(), earlier.forbidden.end());
    if (earlier.time >= marker.time) marker = earlier;
  }
  for (const Kind kind : marker.read_in_namespace) read.erase(kind);
  marker.read.assign(read.begin(), read.end());
  marker.forbidden.clear();
  std::ranges::set_difference(forbidden, read, std::back_inserter(marker.forbidden));
  marker.has_apply_fields = std::ranges::all_of(provenance.markers, &SnapshotMarker::has_apply_fields);
  marker.has_namespace_annotations =
      std::ranges::all_of(provenance.markers, &SnapshotMarker::has_namespace_annotations);
  marker.parameters.emplace();
  for (const SnapshotMarker& earlier : provenance.markers) {
    if (!earlier.parameters) marker.parameters.reset();
    if (!earlier.unread_pool_kinds) marker.unread_pool_kinds.reset();
  }
  marker.dumps = provenance.dumps;
  marker.whole.assign(provenance.whole_kinds.begin(), provenance.whole_kinds.end());
  return marker;
}

}  // namespace berth::load
