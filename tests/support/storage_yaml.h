// Storage objects and the pods that use them, each as one YAML document. Every `more` is further fields,
// and every `metadata` starts with the name.
#pragma once

#include <fmt/core.h>

#include "support/world.h"

namespace berth::storage_yaml {

using Text = std::string_view;

inline std::string object(Text version, Text kind, Text metadata, Text fields) {
  return object_yaml(version, kind, fmt::format("name: {}", metadata), fields);
}

inline std::string storage_object(Text kind, Text metadata, Text fields) {
  return object("storage.k8s.io/v1", kind, metadata, fields);
}

// volumes holds the sources alone; they are named v0, v1 and so on.
inline std::string pod_using(Text name, const std::vector<std::string>& volumes, Text more = "",
                             Text status = "") {
  std::string list;
  for (size_t i = 0; i < volumes.size(); ++i) list += fmt::format("{{name: v{}, {}}},", i, volumes[i]);
  return pod_yaml(name, {.spec = fmt::format("volumes: [{}], {}", list, more),
                         .status = std::string(status),
                         .meta = fmt::format("uid: uid-{}", name)});
}

inline std::string uses(Text claim) { return fmt::format("persistentVolumeClaim: {{claimName: {}}}", claim); }

inline std::string delayed_class(Text name, Text provisioner, Text more = "") {
  return storage_object(
      "StorageClass", name,
      fmt::format("provisioner: {}, volumeBindingMode: WaitForFirstConsumer, {}", provisioner, more));
}

inline std::string claim(Text metadata, Text storage_class, Text size, Text more = "") {
  return object("v1", "PersistentVolumeClaim", metadata,
                fmt::format("spec: {{storageClassName: '{}', resources: {{requests: {{storage: {}}}}}, {}}}",
                            storage_class, size, more));
}

inline std::string bound_claim(Text name, Text volume, Text more = "") {
  return claim(fmt::format("{}, annotations: {{pv.kubernetes.io/bind-completed: 'yes'}}", name), "", "1Gi",
               fmt::format("volumeName: {}, {}", volume, more));
}

// Of the driver "disk".
inline std::string volume(Text metadata, Text storage_class, Text size, Text more = "",
                          Text phase = "Available") {
  return object("v1", "PersistentVolume", metadata,
                fmt::format("spec: {{storageClassName: '{}', capacity: {{storage: {}}}, csi: {{driver: disk, "
                            "volumeHandle: {}}}, {}}}, status: {{phase: {}}}",
                            storage_class, size, metadata.substr(0, metadata.find(',')), more, phase));
}

inline std::string only_on(Text values, Text key = "kubernetes.io/hostname") {
  return fmt::format(
      "nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [{{key: {}, operator: In, values: "
      "[{}]}}]}}]}}}}",
      key, values);
}

inline std::string limit(Text node_metadata, int count, Text driver = "disk") {
  return storage_object(
      "CSINode", node_metadata,
      fmt::format("spec: {{drivers: [{{name: {}, allocatable: {{count: {}}}}}]}}", driver, count));
}

inline std::string attachment(Text name, Text volume, Text node) {
  return storage_object(
      "VolumeAttachment", name,
      fmt::format("spec: {{attacher: disk, nodeName: {}, source: {{persistentVolumeName: {}}}}}", node,
                  volume));
}

inline std::string capacity(Text name, Text storage_class, Text labels, Text sizes) {
  return storage_object("CSIStorageCapacity", name,
                        fmt::format("storageClassName: {}, nodeTopology: {{matchLabels: {{{}}}}}, {}",
                                    storage_class, labels, sizes));
}

}  // namespace berth::storage_yaml
