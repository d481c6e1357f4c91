// Resource names, and lists of amounts by name.
#pragma once

#include "api/dictionary.h"
#include "api/quantity.h"

namespace berth::api {

using ResourceList = Dictionary<Quantity>;

struct ResourceRequirements {
  ResourceList limits;
  ResourceList requests;

  bool operator==(const ResourceRequirements&) const = default;
};

namespace resource {

inline const Symbol& cpu() {
  static const Symbol name("cpu");
  return name;
}

inline const Symbol& memory() {
  static const Symbol name("memory");
  return name;
}

inline const Symbol& ephemeral_storage() {
  static const Symbol name("ephemeral-storage");
  return name;
}

inline const Symbol& pods() {
  static const Symbol name("pods");
  return name;
}

inline bool is_cpu_or_memory(const Symbol& name) { return name == cpu() || name == memory(); }
bool is_hugepages(const Symbol& name);
// A vendor's resource, such as example.com/gpu.
bool is_extended(const Symbol& name);
// One that the scheduler counts besides cpu, memory, ephemeral-storage and pods.
bool is_scalar(const Symbol& name);
// One that spec.resources may set for the whole pod.
bool is_pod_level(const Symbol& name);

// The integer that scheduling uses: millicores for cpu, whole units for the rest.
int64_t amount(const Symbol& name, const Quantity& quantity);

}  // namespace resource

void add_to(ResourceList& total, const ResourceList& more);
void raise_to(ResourceList& total, const ResourceList& floor);
// Gives list each entry of defaults that it lacks.
void fill_in(ResourceList& list, const ResourceList& defaults);

}  // namespace berth::api
