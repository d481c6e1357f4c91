#include "support/random_storage.h"

#include "support/storage_yaml.h"

namespace berth {
namespace {

using namespace storage_yaml;

constexpr size_t kClaims = 7;
constexpr size_t kVolumes = 8;

}  // namespace

std::string RandomStorage::name(std::string_view prefix, size_t count) {
  return fmt::format("{}{}", prefix, random_.below(count));
}

std::string RandomStorage::zone_label() {
  std::string label =
      random_.pick({"topology.kubernetes.io/zone: ", "failure-domain.beta.kubernetes.io/zone: "});
  return label += random_.pick({"a", "b", "a__c"});
}

std::string RandomStorage::any_claim() {
  const std::string modes = random_.chance(0.15) ? "accessModes: [ReadWriteOncePod]" : "";
  std::string metadata = name("claim", kClaims);
  if (random_.chance(0.3)) return bound_claim(metadata, name("pv", kVolumes), modes);
  if (random_.chance(0.1))
    metadata += ", annotations: {volume.kubernetes.io/selected-node: " + random_.node_name() + "}";
  const std::string wanted = size();
  return claim(metadata, storage_class(), wanted, modes);
}

std::string RandomStorage::any_volume() {
  std::string metadata = name("pv", kVolumes);
  if (random_.chance(0.3)) metadata += ", labels: {" + zone_label() + "}";
  std::string more;
  if (random_.chance(0.2)) more = "claimRef: {namespace: default, name: " + name("claim", kClaims) + "}, ";
  if (random_.chance(0.7)) {
    more += random_.chance(0.5) ? only_on(random_.node_name())
                                : only_on(random_.pick({"a", "b"}), "topology.kubernetes.io/zone");
  }
  const std::string offered = size();
  const std::string phase = random_.pick({"Available", "Available", "Available", "Released"});
  return volume(metadata, storage_class(), offered, more, phase);
}

std::string RandomStorage::any_limit() {
  std::string metadata = random_.node_name();
  if (random_.chance(0.5)) {
    metadata +=
        ", annotations: {storage.alpha.kubernetes.io/migrated-plugins: kubernetes.io/portworx-volume}";
  }
  const auto count = static_cast<int>(random_.below(4));
  return limit(metadata, count, random_.pick({"disk", "disk", "pxd.portworx.com"}));
}

std::string RandomStorage::any_class() {
  const std::string provisioner = random_.pick({"disk", "disk", "kubernetes.io/no-provisioner"});
  const std::string topologies = random_.pick(
      {"",
       "allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, c]}]}]"});
  return delayed_class(storage_class(), provisioner, topologies);
}

std::string RandomStorage::any_capacity() {
  const std::string metadata = name("capacity", 3);
  const std::string labels =
      random_.pick({"", "kubernetes.io/hostname: node-0", "topology.kubernetes.io/zone: a"});
  const std::string largest = "capacity: " + size();
  return capacity(metadata, storage_class(), labels, largest);
}

std::string RandomStorage::object() {
  const size_t roll = random_.below(100);
  if (roll < 30) return any_claim();
  if (roll < 60) return any_volume();
  if (roll < 70) return any_class();
  if (roll < 80) return any_limit();
  if (roll < 88) return any_capacity();
  if (roll < 92)
    return storage_object("CSIDriver", "disk",
                          "spec: {storageCapacity: " + random_.pick({"true}", "false}"}));
  const std::string metadata = name("attachment", 3);
  const std::string attached = name("pv", kVolumes);
  return attachment(metadata, attached, random_.node_name());
}

PodPtr RandomStorage::with_volumes(const Pod& pod) {
  std::vector<std::string> sources(1 + random_.below(3));
  for (std::string& source : sources) {
    source = random_.chance(0.85)
                 ? uses(name("claim", kClaims))
                 : random_.pick({"gcePersistentDisk: {pdName: d}", "portworxVolume: {volumeID: p}"});
  }
  const PodPtr model = pod_of(pod_using("model", sources));
  auto copy = std::make_shared<Pod>(pod);
  copy->meta.ns = model->meta.ns;
  copy->spec = pod.spec.edited([&model](PodSpec& spec) { spec.volumes = model->spec->volumes; });
  return copy;
}

}  // namespace berth
