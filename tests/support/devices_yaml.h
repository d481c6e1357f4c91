// Objects of resource.k8s.io. Each part is in YAML's flow style, without the outer braces or brackets.
#pragma once

#include "base/format.h"
#include "support/world.h"

namespace berth {

inline constexpr std::string_view kResourceApi = "resource.k8s.io/v1";

inline std::string device_class_yaml(std::string_view name, std::string_view spec = "") {
  return object_yaml(kResourceApi, "DeviceClass", fmt::format("name: {}", name),
                     fmt::format("spec: {{{}}}", spec));
}

// The whole of a pool of the driver gpu.example.com. By default it is on the node of its name.
inline std::string slice_yaml(std::string_view pool, std::string_view devices, std::string_view spec = "") {
  return object_yaml(
      kResourceApi, "ResourceSlice", fmt::format("name: {}", pool),
      fmt::format(
          "spec: {{driver: gpu.example.com, pool: {{name: {}, resourceSliceCount: 1}}, devices: [{}], {}}}",
          pool, devices, spec.empty() ? fmt::format("nodeName: {}", pool) : std::string(spec)));
}

// gpu-0 and so on, each with its index as an attribute.
inline std::string gpus_yaml(int count, std::string_view memory = "40Gi", int first = 0) {
  std::string devices;
  for (int index = first; index < first + count; ++index) {
    devices += fmt::format(
        "{{name: gpu-{0}, attributes: {{index: {{int: {0}}}}}, capacity: {{memory: {{value: {1}}}}}}}, ",
        index, memory);
  }
  return devices;
}

inline std::string device_claim_yaml(std::string_view name, std::string_view devices,
                                     std::string_view status = "") {
  return object_yaml(kResourceApi, "ResourceClaim", fmt::format("name: {}", name),
                     fmt::format("spec: {{devices: {{{}}}}}, status: {{{}}}", devices, status));
}

// A claim's spec.devices, with one request of the class gpu.
inline std::string wants_gpus(int count, std::string_view more = "") {
  return fmt::format("requests: [{{name: gpu, exactly: {{deviceClassName: gpu, count: {}, {}}}}}]", count,
                     more);
}

// Of a pod's spec.
inline std::string uses_claim(std::string_view claim) {
  return fmt::format("resourceClaims: [{{name: main, resourceClaimName: {}}}]", claim);
}

}  // namespace berth
