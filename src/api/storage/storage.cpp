#include "api/storage/storage.h"

#include "api/decode/fields.h"

namespace berth::api {
namespace {

StorageTerms read_terms(Fields& spec, const ObjectMeta& meta) {
  StorageTerms terms{.volume_mode = Symbol("Filesystem")};
  spec("storageClassName", terms.storage_class);
  spec("volumeAttributesClassName", terms.attributes_class);
  spec("volumeMode", terms.volume_mode);
  spec("accessModes", terms.access_modes);
  if (const Symbol* name = meta.annotations->find("volume.beta.kubernetes.io/storage-class"))
    terms.storage_class = *name;
  return terms;
}

// Kubernetes matches a volume's affinity against a node's labels alone, so matchFields always holds.
void drop_field_requirements(std::optional<NodeSelector>& affinity) {
  if (!affinity) return;
  for (NodeSelectorTerm& term : affinity->terms) {
    if (term.expressions.empty() && !term.fields.empty()) return affinity.reset();
    term.fields.clear();
  }
}

}  // namespace

void describe(Fields& f, PersistentVolume& volume) {
  f.in("spec", 0, [&](Fields& spec) {
    volume.terms = read_terms(spec, volume.meta);
    spec.in("capacity", 0, [&](Fields& capacity) { capacity("storage", volume.terms.size); });
    spec.in("nodeAffinity", 0, [&](Fields& affinity) { affinity("required", volume.node_affinity); });
    drop_field_requirements(volume.node_affinity);
    spec.in("claimRef", 0, [&](Fields& reference) {
      ObjectKey& claim = volume.claim.emplace();
      reference("namespace", claim.ns);
      reference("name", claim.name);
      reference("uid", volume.claim_uid);
    });
    describe_disks(spec, volume.source);
    for (const std::string_view on_node : {"hostPath", "local"})
      spec.in(on_node, 0, [&](Fields& /*unused*/) { volume.source.type = VolumeSource::Type::HostPath; });
    spec.in("csi", 0, [&](Fields& csi) {
      volume.source.type = VolumeSource::Type::Csi;
      csi("driver", volume.source.driver);
      csi("volumeHandle", volume.source.id);
    });
  });
  f.in("status", 0, [&](Fields& status) { status("phase", volume.phase); });
}

void describe(Fields& f, PersistentVolumeClaim& claim) {
  f.in("spec", 0, [&](Fields& spec) {
    claim.terms = read_terms(spec, claim.meta);
    claim.names_class = !claim.terms.storage_class.empty() ||
                        !spec.self().tree["storageClassName"].is_null() ||
                        claim.meta.annotations->contains("volume.beta.kubernetes.io/storage-class");
    spec("selector", claim.selector);
    spec("volumeName", claim.volume_name);
    spec.in("resources", 0, [&](Fields& resources) {
      resources.in("requests", 0, [&](Fields& requests) { requests("storage", claim.terms.size); });
    });
  });
  f.in("status", 0, [&](Fields& status) {
    status("phase", claim.phase);
    status.in("capacity", 0, [&](Fields& capacity) { capacity("storage", claim.capacity); });
  });
  if (claim.meta.terminating)
    f.in("metadata", 0, [&](Fields& meta) { meta("finalizers", claim.finalizers); });
}

void describe(Fields& f, StorageClass& storage) {
  std::string mode;
  f("provisioner", storage.provisioner);
  f("volumeBindingMode", mode);
  f("allowVolumeExpansion", storage.allows_expansion);
  storage.waits_for_first_consumer = mode == "WaitForFirstConsumer";
  f.each("allowedTopologies", 0, [&](Fields& topology) {
    NodeSelectorTerm& term = storage.allowed_topologies.terms.emplace_back();
    topology.each("matchLabelExpressions", 0, [&](Fields& expression) {
      Requirement& requirement = term.expressions.emplace_back();
      expression("key", requirement.key);
      expression("values", requirement.values);
    });
  });
}

void describe(Fields& f, CSINode& node) {
  f.in("spec", 0, [&](Fields& spec) {
    spec.each("drivers", 0, [&](Fields& driver) {
      Symbol name;
      std::optional<int32_t> limit;
      driver("name", name);
      driver.in("allocatable", 0, [&](Fields& allocatable) { allocatable("count", limit); });
      node.drivers.push_back(name);
      if (limit) node.volume_limits[name] = *limit;
    });
  });
}

void describe(Fields& f, CSIDriver& driver) {
  f.in("spec", 0, [&](Fields& spec) {
    spec("storageCapacity", driver.storage_capacity);
    spec("attachRequired", driver.attach_required);
    spec("preventPodSchedulingIfMissing", driver.prevents_scheduling_if_missing);
  });
}

void describe(Fields& f, CSIStorageCapacity& capacity) {
  f("storageClassName", capacity.storage_class);
  f("nodeTopology", capacity.node_topology);
  f("capacity", capacity.largest_volume);
  capacity.total = capacity.largest_volume.value_or(Quantity());
  f("maximumVolumeSize", capacity.largest_volume);
}

void describe(Fields& f, VolumeAttachment& attachment) {
  f.in("spec", 0, [&](Fields& spec) {
    spec("attacher", attachment.attacher);
    spec("nodeName", attachment.node_name);
    spec.in("source", 0, [&](Fields& source) { source("persistentVolumeName", attachment.volume_name); });
  });
}

}  // namespace berth::api
