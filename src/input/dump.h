// Reads a cluster from whatever holds it, and tells how much of the cluster that was.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "input/objects.h"

namespace berth {

// What a support tool saves, which is never the whole cluster.
struct Dump {
  enum class Form : uint8_t { ClusterInfo, MustGather };

  Form form = Form::ClusterInfo;
  int64_t namespaces = 0;  // whose pods it has

  // "cluster-info dump" or "must-gather".
  std::string_view name() const { return form == Form::ClusterInfo ? "cluster-info dump" : "must-gather"; }
};

struct Coverage {
  // Those with an object or a typed list, however short.
  std::set<Kind> kinds;
  bool has_list = false;
  std::optional<Dump> dump;
  // Why each was no file of objects. Only a must-gather may hold such files.
  std::vector<Error> passed_over;
};

// As read_objects(). In a must-gather, the kinds that berth does not decode may be left out.
Result<Coverage> read_cluster_objects(const std::string& path, ObjectVisitor visitor);

}  // namespace berth
