#include "simulation/node_template.h"

#include <cassert>

#include "simulation/displacement.h"
#include "simulation/passing_taints.h"

namespace berth::simulation {

NodeTemplate NodeTemplate::like(const Cluster& cluster, const Node& model) {
  NodeTemplate made{
      .labels = model.meta.labels,
      .allocatable = model.allocatable,
      .capacity = *model.capacity,
      .declared_features = model.declared_features,
      .volume_limits = as<CSINode>(cluster.objects().find(Kind::CSINode, {{}, model.meta.name}))};
  // Storage drivers repeat the host's name under keys of their own.
  const Symbol host = model.meta.labels->get(kHostnameLabel);
  for (const auto& [key, value] : *model.meta.labels) {
    const bool names_host = key.view().ends_with("node") || key.view().ends_with("name");
    if (names_host && !value.empty() && (value == host || value == model.meta.name))
      made.name_labels.push_back(key);
  }
  for (const auto& [key, object] : cluster.objects().all(Kind::ResourceSlice)) {
    if (as<ResourceSlice>(object)->reach.node == model.meta.name)
      made.slices.push_back(as<ResourceSlice>(object));
  }
  std::ranges::remove_copy_if(model.taints, std::back_inserter(made.taints), is_passing_taint);
  if (const NodeId node = cluster.nodes().find(model.meta.name); node != kNoNode)
    made.pods = pods_on(cluster, {&node, 1});
  std::erase_if(made.pods, [&](const PodPtr& pod) {
    return !is_node_bound(*pod) || pod->meta.terminating || controller_of(cluster, *pod);
  });
  return made;
}

NodePtr NodeTemplate::named(const Symbol& name) const {
  const auto node = std::make_shared<Node>();
  node->kind = Kind::Node;
  node->meta.name = name;
  node->meta.labels = labels.edited([&](Labels& own) {
    for (const Symbol& key : name_labels) own[key] = name;
  });
  node->meta.annotations = annotations;
  node->taints = taints;
  node->capacity = Interned<ResourceList>(capacity);
  node->allocatable = allocatable;
  node->declared_features = declared_features;
  node->conditions =
      node->conditions.edited([](Labels& conditions) { conditions[Symbol("Ready")] = Symbol("True"); });
  return node;
}

void NodeTemplate::add_to(Cluster& cluster, const Symbol& name) const {
  assert(cluster.nodes().find(name) == kNoNode);
  cluster.put(named(name));
  for (const auto& slice : slices) {
    const auto own = std::make_shared<ResourceSlice>(*slice);
    own->meta.name = Symbol(name.str() + "-" + slice->meta.name.str());
    own->pool = slice->pool == slice->reach.node ? name : Symbol(name.str() + "/" + slice->pool.str());
    own->reach.node = name;
    for (Device& device : own->devices) device.taints.clear();
    cluster.put(own);
  }
  if (!volume_limits) return;
  const auto own_limits = std::make_shared<CSINode>(*volume_limits);
  own_limits->meta.name = name;
  cluster.put(own_limits);
}

}  // namespace berth::simulation
