#pragma once

#include "api/core/taint.h"
#include "api/object.h"
#include "api/resources.h"

namespace berth::api {

constexpr std::string_view kHostnameLabel = "kubernetes.io/hostname";
constexpr std::string_view kZoneLabel = "topology.kubernetes.io/zone";
constexpr std::string_view kRegionLabel = "topology.kubernetes.io/region";
constexpr std::string_view kInstanceTypeLabel = "node.kubernetes.io/instance-type";
constexpr std::string_view kBetaInstanceTypeLabel = "beta.kubernetes.io/instance-type";
constexpr std::string_view kBetaZoneLabel = "failure-domain.beta.kubernetes.io/zone";
constexpr std::string_view kBetaRegionLabel = "failure-domain.beta.kubernetes.io/region";

struct Node : Object {
  static constexpr Kind kKind = Kind::Node;

  bool unschedulable = false;
  std::vector<Taint> taints;
  ResourceList allocatable;
  Interned<ResourceList> capacity;
  Interned<Labels> conditions;  // type to status
  // Sizes in bytes, under each name of each image that the node holds.
  Interned<Dictionary<int64_t>> images;
  Interned<std::vector<Symbol>> declared_features;
  Symbol kubelet_version;
};

using NodePtr = std::shared_ptr<const Node>;

// By today's label, or else by the old one. Empty if it has neither.
Symbol zone_name(const Node& node);
Symbol instance_type(const Node& node);
bool is_control_plane(const Node& node);

void describe(Fields& f, Node& node);

}  // namespace berth::api
