#include "plugins/devices/allocation_of_picks.h"

namespace berth::plugins {
namespace {

void add_distinct(std::vector<Requirement>& all, const std::vector<Requirement>& more) {
  for (const Requirement& each : more) {
    if (std::ranges::count(all, each) == 0) all.push_back(each);
  }
}

}  // namespace

AllocationPtr allocation_of_picks(const Cluster& cluster, const DeviceNeeds& needs, size_t claim, NodeId node,
                                  std::span<const Allocator::Pick> picks) {
  static const Symbol node_name_field("metadata.name");
  auto allocation = std::make_shared<Allocation>();
  NodeSelectorTerm reach;
  bool is_local = false;
  for (const auto& [alternative, use] : picks) {
    if (needs.alternatives()[alternative].claim != claim) continue;
    const ReachedDevice& reached = cluster.devices().of(node).reached[use.device];
    const Device& device = *reached.device;
    allocation->results.push_back(
        {use.request->name, reached.id(), use.request->admin_access, use.is_share,
         use.is_share ? share_of(*device.traits, *use.request) : Dictionary<Quantity>(),
         device.binding_conditions});
    if (reached.has_binding_conditions()) allocation->time = cluster.now();
    is_local = is_local || reached.is_local() || device.binds_to_node;
    const std::optional<NodeSelector>& selector = reached.slice->reach_of(device).selector;
    if (!selector) continue;
    // The API allows only one term. If there are more, this node is the one place that is sure.
    is_local = is_local || selector->terms.size() != 1;
    add_distinct(reach.expressions, selector->terms.front().expressions);
    add_distinct(reach.fields, selector->terms.front().fields);
  }
  if (is_local) {
    reach = {};
    reach.fields.push_back({node_name_field, Requirement::Operator::In, {cluster.nodes().name(node)}});
  }
  if (!reach.empty()) allocation->node_selector.emplace().terms.push_back(std::move(reach));
  return allocation;
}

}  // namespace berth::plugins
