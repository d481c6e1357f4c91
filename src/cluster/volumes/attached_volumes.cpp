#include "cluster/volumes/attached_volumes.h"

namespace berth::cluster {
namespace {

// More than almost any pod has.
constexpr int kFewSlots = 4;

CsiVolume volume_from(const VolumeSource& source) {
  return {csi_driver_of(source), {{}, csi_handle_of(source)}};
}

}  // namespace

CsiVolume AttachedVolumes::volume_of(const ObjectKey& claim_key) const {
  const auto* claim = objects_.find<PersistentVolumeClaim>(claim_key);
  if (claim == nullptr) return {};
  const VolumeUsers::Choice* choice = claim->volume_name.empty() ? users_.choice_for(claim_key) : nullptr;
  const Symbol& name = choice != nullptr ? choice->volume : claim->volume_name;
  if (const auto* volume = objects_.find<PersistentVolume>({{}, name})) return volume_from(volume->source);
  const auto* storage = objects_.find<StorageClass>({{}, claim->terms.storage_class});
  return storage != nullptr ? CsiVolume{csi_driver_of(*storage), claim_key} : CsiVolume();
}

std::vector<CsiVolume> AttachedVolumes::volumes_of(const Pod& pod) const {
  std::vector<CsiVolume> volumes;
  Set<CsiVolume> seen;
  const auto add = [&](CsiVolume volume) {
    const bool alone = pod.spec->volumes.size() == 1;
    if (!volume.driver.name.empty() && (alone || seen.insert(volume).second))
      volumes.push_back(std::move(volume));
  };
  for (const PodClaim& claim : claims_of(pod)) add(volume_of(claim.key));
  for (const Volume& volume : pod.spec->volumes) add(volume_from(volume.source));
  return volumes;
}

bool AttachedVolumes::counts_on(const CsiVolume& volume, NodeId node) const {
  if (volume.driver.optional_for.empty()) return true;
  const auto* drivers = objects_.find<CSINode>({{}, nodes_.name(node)});
  return drivers != nullptr && volume.driver.serves(*drivers);
}

std::span<const AttachedVolumes::Slots> AttachedVolumes::slots(const Symbol& driver) const {
  const std::vector<Slots>* column = lookup(refreshed().slots, driver);
  return column != nullptr ? std::span(*column) : std::span<const Slots>();
}

const NodeSet& AttachedVolumes::maybe_short(const Symbol& driver, size_t volumes) const {
  return volumes <= kFewSlots ? refreshed_where_short().nearly_full.at(driver) : nodes_.present();
}

void AttachedVolumes::count_attachments(bool counted) {
  if (std::exchange(counts_attachments_, counted) == counted) return;
  for (const NodeId node : nodes_.present()) node_changed(node);
}

void AttachedVolumes::node_changed(NodeId node) {
  if (node == kNoNode) return;
  tables_.stale.resize(nodes_.capacity());
  tables_.stale.insert(node);
  tables_.any_stale = true;
}

void AttachedVolumes::count(const PodInfo& pod, int sign) {
  if (pod.node >= tables_.spare.size()) return node_changed(pod.node);
  int& spare = tables_.spare[pod.node];
  if (sign > 0) spare = std::max(spare - static_cast<int>(pod.spec().volumes.size()), -1);
  if (spare < 0) return node_changed(pod.node);
  tables_.deferred.insert(pod.node);
  tables_.any_deferred = true;
}

void AttachedVolumes::claim_changed(const ObjectKey& claim) {
  for (const auto& [node, pods] : users_.of_claim(claim)) node_changed(node);
}

void AttachedVolumes::volume_changed(const Symbol& volume) {
  for (const ObjectKey& claim : claims_by_volume_.at(volume)) claim_changed(claim);
  for (const ObjectKey& claim : users_.chosen_for(volume)) claim_changed(claim);
  for (const VolumeAttachment* attachment : attachments_by_volume_.at(volume)) {
    node_changed(nodes_.find(attachment->node_name));
  }
}

void AttachedVolumes::count(const Object& object, int sign) {
  if (object.kind == Kind::PersistentVolume) {
    volume_changed(object.meta.name);
  } else if (object.kind == Kind::PersistentVolumeClaim) {
    const Symbol& volume = static_cast<const PersistentVolumeClaim&>(object).volume_name;
    if (!volume.empty()) claims_by_volume_.count(volume, object.meta.key(), sign);
    claim_changed(object.meta.key());
  } else if (object.kind == Kind::VolumeAttachment) {
    const auto& attachment = static_cast<const VolumeAttachment&>(object);
    if (attachment.volume_name.empty()) return;
    attachments_by_volume_.count(attachment.volume_name, &attachment, sign);
    attachments_by_node_.count(attachment.node_name, &attachment, sign);
    node_changed(nodes_.find(attachment.node_name));
  } else if (object.kind == Kind::CSINode) {
    node_changed(nodes_.find(object.meta.name));
  } else if (object.kind == Kind::StorageClass) {
    for (const NodeId node : nodes_.present()) node_changed(node);
  }
}

const AttachedVolumes::Tables& AttachedVolumes::refreshed() const {
  if (std::exchange(tables_.any_deferred, false)) {
    tables_.stale.resize(nodes_.capacity());
    tables_.deferred.resize(nodes_.capacity());
    tables_.stale |= tables_.deferred;
    tables_.deferred.clear(nodes_.capacity());
    tables_.any_stale = true;
  }
  return refreshed_where_short();
}

const AttachedVolumes::Tables& AttachedVolumes::refreshed_where_short() const {
  if (!std::exchange(tables_.any_stale, false)) return tables_;
  tables_.by_node.resize(nodes_.capacity());
  tables_.spare.resize(nodes_.capacity(), -1);
  tables_.deferred.resize(nodes_.capacity());
  for (const NodeId node : tables_.stale) {
    tally(node, -1);
    tables_.by_node[node] = survey(node);
    tally(node, 1);
  }
  tables_.stale.clear(nodes_.capacity());
  return tables_;
}

AttachedVolumes::Counted AttachedVolumes::survey(NodeId node) const {
  const auto* drivers =
      nodes_.present().contains(node) ? objects_.find<CSINode>({{}, nodes_.name(node)}) : nullptr;
  if (drivers == nullptr || drivers->volume_limits.empty()) return {};
  Counted counted{drivers->volume_limits};
  for (const PodInfo* pod : nodes_.pods(node)) {
    for (CsiVolume& volume : volumes_of(*pod->pod)) {
      if (counted.limits.contains(volume.driver.name) && volume.driver.serves(*drivers)) {
        counted.mounts.push_back(std::move(volume));
      }
    }
  }
  if (!counts_attachments_) return counted;
  for (const VolumeAttachment* attachment : attachments_by_node_.at(nodes_.name(node))) {
    const auto* volume = objects_.find<PersistentVolume>({{}, attachment->volume_name});
    const bool is_csi = volume != nullptr && volume->source.type == VolumeSource::Type::Csi;
    if (is_csi && counted.limits.contains(attachment->attacher)) {
      counted.attachments.push_back({{attachment->attacher}, {{}, volume->source.id}});
    }
  }
  return counted;
}

void AttachedVolumes::tally(NodeId node, int sign) const {
  const Counted& counted = tables_.by_node[node];
  for (const auto& [driver, limit] : counted.limits) {
    std::vector<Slots>& column = tables_.slots[driver];
    column.resize(nodes_.capacity());
    column[node] = sign > 0 ? Slots{0, limit} : Slots();
  }
  const auto count_in = [&](CountsByNode<CsiVolume>& counts, const CsiVolume& volume) {
    const bool is_new =
        sign > 0 && tables_.mounts.on(volume, node) + tables_.attachments.on(volume, node) == 0;
    if (is_new) ++tables_.slots[volume.driver.name][node].used;
    counts.count(volume, node, sign);
  };
  for (const CsiVolume& volume : counted.mounts) count_in(tables_.mounts, volume);
  for (const CsiVolume& volume : counted.attachments) count_in(tables_.attachments, volume);
  int& spare = tables_.spare[node] = std::numeric_limits<int>::max();
  for (const auto& [driver, limit] : counted.limits) {
    const int room = std::max(limit, 0) - tables_.slots[driver][node].used - kFewSlots;
    spare = std::min(spare, room);
    NodeSet& nodes = tables_.nearly_full[driver];
    nodes.resize(nodes_.capacity());
    nodes.set(node, sign > 0 && room < 0);
  }
}

}  // namespace berth::cluster
