// Volumes, claims, and what CSI drivers say of themselves.
#pragma once

#include "api/core/volume.h"
#include "api/object.h"
#include "api/quantity.h"
#include "api/selector.h"

namespace berth::api {

constexpr std::string_view kBindCompletedAnnotation = "pv.kubernetes.io/bind-completed";
constexpr std::string_view kBoundByControllerAnnotation = "pv.kubernetes.io/bound-by-controller";
constexpr std::string_view kSelectedNodeAnnotation = "volume.kubernetes.io/selected-node";

// What a claim asks of a volume, and a volume offers.
struct StorageTerms {
  Symbol storage_class;  // the beta annotation's, if there is one
  Symbol attributes_class;
  Symbol volume_mode;
  std::vector<Symbol> access_modes;
  Quantity size;

  bool operator==(const StorageTerms&) const = default;
};

struct PersistentVolume : Object {
  static constexpr Kind kKind = Kind::PersistentVolume;

  StorageTerms terms;
  VolumeSource source;
  std::optional<NodeSelector> node_affinity;
  std::optional<ObjectKey> claim;
  PackedText claim_uid;
  Symbol phase;
};

struct PersistentVolumeClaim : Object {
  static constexpr Kind kKind = Kind::PersistentVolumeClaim;

  StorageTerms terms;
  std::optional<Selector> selector;
  Symbol volume_name;
  Symbol phase;
  std::optional<Quantity> capacity;  // of its status
  bool names_class = false;          // even an empty name keeps the default class away
  std::vector<Symbol> finalizers;    // only of one that is being deleted

  bool is_bound() const {
    return !volume_name.empty() && meta.annotations->contains(kBindCompletedAnnotation);
  }
};

struct StorageClass : Object {
  static constexpr Kind kKind = Kind::StorageClass;

  Symbol provisioner;
  bool waits_for_first_consumer = false;
  bool allows_expansion = false;
  NodeSelector allowed_topologies;  // no terms means anywhere
};

struct CSINode : Object {
  static constexpr Kind kKind = Kind::CSINode;

  Dictionary<int32_t> volume_limits;  // by driver, for those that have one
  std::vector<Symbol> drivers;
};

struct CSIDriver : Object {
  static constexpr Kind kKind = Kind::CSIDriver;

  bool storage_capacity = false;
  bool prevents_scheduling_if_missing = false;
  std::optional<bool> attach_required;  // a server always gives it, but an old snapshot does not
};

struct CSIStorageCapacity : Object {
  static constexpr Kind kKind = Kind::CSIStorageCapacity;

  Symbol storage_class;
  std::optional<Selector> node_topology;
  std::optional<Quantity> largest_volume;  // maximumVolumeSize, else capacity
  Quantity total;                          // capacity
};

struct VolumeAttachment : Object {
  static constexpr Kind kKind = Kind::VolumeAttachment;

  Symbol attacher;
  Symbol node_name;
  Symbol volume_name;
};

void describe(Fields& f, PersistentVolume& volume);
void describe(Fields& f, PersistentVolumeClaim& claim);
void describe(Fields& f, StorageClass& storage);
void describe(Fields& f, CSINode& node);
void describe(Fields& f, CSIDriver& driver);
void describe(Fields& f, CSIStorageCapacity& capacity);
void describe(Fields& f, VolumeAttachment& attachment);

}  // namespace berth::api
