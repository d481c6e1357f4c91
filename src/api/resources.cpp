#include "api/resources.h"

namespace berth::api {
namespace resource {
namespace {

bool has(const Symbol& name, std::string_view part) {
  return name.view().find(part) != std::string_view::npos;
}

}  // namespace

bool is_hugepages(const Symbol& name) { return name.view().starts_with("hugepages-"); }

bool is_extended(const Symbol& name) {
  return has(name, "/") && !has(name, "kubernetes.io/") && !name.view().starts_with("requests.");
}

bool is_scalar(const Symbol& name) {
  return is_extended(name) || is_hugepages(name) || has(name, "kubernetes.io/") ||
         name.view().starts_with("attachable-volumes-");
}

bool is_pod_level(const Symbol& name) { return is_cpu_or_memory(name) || is_hugepages(name); }

int64_t amount(const Symbol& name, const Quantity& quantity) {
  return name == cpu() ? quantity.millis() : quantity.units();
}

}  // namespace resource

void add_to(ResourceList& total, const ResourceList& more) {
  for (const auto& [name, quantity] : more) total[name] += quantity;
}

void raise_to(ResourceList& total, const ResourceList& floor) {
  for (const auto& [name, quantity] : floor) {
    if (Quantity& held = total[name]; held < quantity) held = quantity;
  }
}

void fill_in(ResourceList& list, const ResourceList& defaults) { list.fill_in(defaults); }

}  // namespace berth::api
