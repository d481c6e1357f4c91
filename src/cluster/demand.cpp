#include "cluster/demand.h"

#include <fmt/core.h>

#include "api/core/pod_requests.h"

namespace berth::cluster {
namespace {

Amounts amounts_of(const ResourceList& list) {
  Amounts amounts;
  amounts.reserve(list.end() - list.begin() + 1);
  for (const auto& [name, quantity] : list) {
    const bool counted = resource::is_cpu_or_memory(name) || name == resource::ephemeral_storage() ||
                         resource::is_scalar(name);
    if (counted && !quantity.is_zero())
      amounts.push_back({name, std::min(resource::amount(name, quantity), kLargestAmount)});
  }
  return amounts;
}

Amounts with_pod_slot(Amounts amounts) {
  amounts.push_back({resource::pods(), 1});
  return amounts;
}

bool needs_no_nominal_amount(const PodSpec& spec) {
  const auto names_both = [](const Container& container) {
    const ResourceList& requests = container.resources.requests;
    return requests.contains(resource::cpu()) && requests.contains(resource::memory());
  };
  return std::ranges::all_of(spec.containers, names_both) &&
         std::ranges::all_of(spec.init_containers, names_both);
}

// Under pod-level requests, only a resource that the whole pod leaves out gets its nominal amount.
ResourceList non_zero_requests(const Pod& pod, const ResourceList& requested) {
  ResourceList missing;
  for (const auto& [name, quantity] : nominal_requests()) {
    if (pod.spec->resources.requests.empty() || !requested.contains(name)) missing[name] = quantity;
  }
  return pod_requests(*pod.spec, {.status = &pod.status, .missing = &missing});
}

}  // namespace

int64_t amount_of(const Amounts& amounts, const Symbol& resource) {
  for (const Amount& amount : amounts) {
    if (amount.resource == resource) return amount.value;
  }
  return 0;
}

Demand demand_of(const Pod& pod) {
  const PodSpec& spec = *pod.spec;
  const bool has_status = !pod.status.containers.is_default();
  const ResourceList requested = pod_requests(spec, {.status = &pod.status});
  const bool is_plain = !has_status && spec.resources.requests.empty();
  Demand demand;
  demand.requested = with_pod_slot(amounts_of(requested));
  demand.to_fit = has_status ? with_pod_slot(amounts_of(pod_requests(spec))) : demand.requested;
  demand.to_score =
      is_plain && needs_no_nominal_amount(spec)
          ? Amounts(demand.requested.begin(), demand.requested.end() - 1)
          : amounts_of(pod_requests(spec, {.pod_level = false, .missing = &nominal_requests()}));
  demand.non_zero = is_plain ? demand.to_score : amounts_of(non_zero_requests(pod, requested));
  std::erase_if(demand.non_zero,
                [](const Amount& amount) { return !resource::is_cpu_or_memory(amount.resource); });
  demand.host_ports = host_ports(spec);
  return demand;
}

std::string amount_text(const Symbol& resource, int64_t value) {
  if (resource == resource::cpu())
    return value % 1000 == 0 ? std::to_string(value / 1000) : fmt::format("{}m", value);
  const bool bytes = resource == resource::memory() || resource == resource::ephemeral_storage() ||
                     resource::is_hugepages(resource);
  if (!bytes) return std::to_string(value);
  constexpr int64_t kMebibyte = 1 << 20;
  constexpr int64_t kMegabyte = 1000000;
  if (value % kMebibyte == 0 || value < kMebibyte)
    return Quantity::of_units(value, Quantity::Format::Binary).text();
  if (value % kMegabyte == 0) return Quantity::of_units(value).text();
  return fmt::format("{}.{}Mi", value / kMebibyte, value % kMebibyte * 10 / kMebibyte);
}

}  // namespace berth::cluster
