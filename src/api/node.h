#pragma once

#include "api/object.h"
#include "api/resources.h"
#include "api/taint.h"

namespace berth {

constexpr std::string_view kHostnameLabel = "kubernetes.io/hostname";
constexpr std::string_view kZoneLabel = "topology.kubernetes.io/zone";

struct Node : Object {
  static constexpr Kind kKind = Kind::Node;

  bool unschedulable = false;
  std::vector<Taint> taints;
  ResourceList allocatable;
  Interned<Labels> conditions;  // type to status
  // Sizes in bytes, under each name of each image that the node holds.
  Interned<Dictionary<int64_t>> images;
};

using NodePtr = std::shared_ptr<const Node>;

void describe(Fields& f, Node& node);

}  // namespace berth
