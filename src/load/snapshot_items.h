// Cuts objects down to the fields that berth reads. Those are the ones that the kind's description asks for,
// so a snapshot cannot fall behind the decoder. For one thread.
#pragma once

#include <set>
#include <string>

#include "api/decode/decode.h"
#include "base/document.h"
#include "base/error.h"
#include "load/policy_parameters.h"
#include "load/room.h"
#include "load/snapshot_marker.h"

namespace berth::load {

class SnapshotItems {
 public:
  // The object as one line of JSON. It is empty for a Namespace, which must wait for the
  // ClusterResourceQuotas and the policies that read its annotations.
  Result<std::string> add(Kind kind, Value tree);
  // Of the policies that have been added.
  PolicyParameters& parameters() { return parameters_; }
  // Once those are settled: the items that had to wait. It tells the marker what they cover.
  std::vector<std::string> last_items(SnapshotMarker& marker);
  // The objects that have something unread, which is saved as it came.
  const std::vector<Decoded>& partly_read() const { return partly_read_; }

 private:
  Result<std::string> cut(Kind kind, Value tree);
  void forget_unread_annotations(Value ns);

  PolicyParameters parameters_;
  bool keeps_namespace_annotations_ = false;
  std::vector<Value> asked_;
  std::vector<Decoded> partly_read_;
  std::vector<Document> namespaces_;
  std::set<std::string, std::less<>> quota_annotations_;
};

}  // namespace berth::load
