#include "analysis/what_if/leaving.h"

#include "analysis/census.h"
#include "cluster/volumes/bound_volume.h"
#include "simulation/displacement.h"
#include "simulation/outage.h"

namespace berth::analysis {
namespace {

bool is_confined(const Cluster& cluster, const ObjectKey& key, const NodeSet& leaving) {
  const auto* claim = cluster.objects().find<PersistentVolumeClaim>(key);
  const auto* volume =
      claim != nullptr ? cluster.objects().find<PersistentVolume>({{}, claim->volume_name}) : nullptr;
  if (volume == nullptr) return false;
  const BoundVolume bound(cluster, *volume);
  if (!bound.has_affinity()) return false;
  NodeSet others = bound.nodes();
  others -= leaving;
  return others.empty();
}

}  // namespace

std::vector<LeftData> data_left_by(const Cluster& cluster, const PodPtr& pod, const NodeSet& leaving) {
  std::vector<LeftData> data;
  if (pod->has_empty_dir) data.push_back({pod, LeftData::Type::EmptyDir});
  if (pod->has_host_path) data.push_back({pod, LeftData::Type::HostPath});
  for (const Volume& volume : pod->spec->volumes) {
    const VolumeSource& source = volume.source;
    if (source.type == VolumeSource::Type::Ephemeral) data.push_back({pod, LeftData::Type::Ephemeral});
    if (source.type == VolumeSource::Type::Claim && is_confined(cluster, {pod->meta.ns, source.id}, leaving))
      data.push_back({pod, LeftData::Type::Volume, source.id});
  }
  return data;
}

void cordon_node(Cluster& cluster, NodeId id) {
  const auto node = std::make_shared<Node>(cluster.nodes()[id]);
  node->unschedulable = true;
  add_node_taint(*node, "unschedulable", TaintEffect::NoSchedule);
  cluster.put(node);
}

std::vector<std::string> drain_flags_for(std::span<const PodPtr> pods) {
  bool daemons = false;
  bool empty_dirs = false;
  bool bare = false;
  for (const PodPtr& pod : pods) {
    daemons |= controller_type(pod->meta.controller->kind.view()) == ControllerType::DaemonSet;
    if (is_node_bound(*pod)) continue;
    empty_dirs |= pod->has_empty_dir;
    bare |= pod->meta.controller.is_default();
  }
  std::vector<std::string> flags;
  if (daemons) flags.emplace_back("--ignore-daemonsets");
  if (empty_dirs) flags.emplace_back("--delete-emptydir-data");
  if (bare) flags.emplace_back("--force");
  return flags;
}

std::vector<NodeChange> measure_nodes(const Cluster& cluster) {
  const ResourceColumn& pods = cluster.usage()[resource::pods()];
  const ResourceColumn& cpu = cluster.usage()[resource::cpu()];
  const ResourceColumn& memory = cluster.usage()[resource::memory()];
  std::vector<NodeChange> nodes;
  for (const NodeId id : cluster.nodes().present()) {
    const Node& node = cluster.nodes()[id];
    nodes.push_back({.name = node.meta.name,
                     .zone = zone_name(node),
                     .allocatable = {pods.allocatable[id], cpu.allocatable[id], memory.allocatable[id]},
                     .before = {pods.requested[id], cpu.requested[id], memory.requested[id]}});
  }
  std::ranges::sort(nodes, {}, &NodeChange::name);
  return nodes;
}

}  // namespace berth::analysis
