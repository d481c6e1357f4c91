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
ResourceList non_zero_requests(const PodSpec& spec, const ResourceList& requested, RequestRules rules) {
  ResourceList missing;
  for (const auto& [name, quantity] : nominal_requests()) {
    if (!rules.pod_level || spec.resources.requests.empty() || !requested.contains(name))
      missing[name] = quantity;
  }
  rules.missing = &missing;
  return pod_requests(spec, rules);
}

ResourceList scored_part(const Container& container) {
  ResourceList part;
  for (const auto& [name, quantity] : container.resources.requests) {
    if (resource::is_cpu_or_memory(name)) part[name] = quantity;
  }
  return part;
}

// The larger of the containers' sum and the largest step. A step is an init container with the sidecars
// before it, and gets a nominal amount only if none of them names the resource.
ResourceList non_zero_without_sidecars(const PodSpec& spec) {
  const auto or_nominal = [](ResourceList requests) {
    fill_in(requests, nominal_requests());
    return requests;
  };
  ResourceList total;
  for (const Container& container : spec.containers) add_to(total, or_nominal(scored_part(container)));
  ResourceList sidecars;
  for (const Container& container : spec.init_containers) {
    ResourceList step = sidecars;
    add_to(step, scored_part(container));
    if (container.restarts_always) sidecars = step;
    raise_to(total, or_nominal(std::move(step)));
  }
  add_to(total, spec.overhead);
  return total;
}

}  // namespace

Demand demand_of(const Pod& pod, const Features& features) {
  const PodSpec& spec = *pod.spec;
  const bool has_status = !pod.status.containers.is_default() || pod.status.resize_infeasible;
  const RequestRules rules = RequestRules::of(pod.status, features);
  const ResourceList requested = pod_requests(spec, rules);
  const bool is_plain = !has_status && spec.resources.requests.empty();
  Demand demand;
  demand.requested = with_pod_slot(amounts_of(requested));
  if (has_status) {
    Amounts to_fit = with_pod_slot(amounts_of(pod_requests(spec, {.pod_level = rules.pod_level})));
    if (to_fit != demand.requested) demand.own_to_fit = std::move(to_fit);
  }
  if (!is_plain || !needs_no_nominal_amount(spec))
    demand.own_to_score =
        amounts_of(pod_requests(spec, {.pod_level = false, .missing = &nominal_requests()}));
  if (!spec.init_containers.empty() && !features.has(Feature::SidecarsInNonZeroRequests)) {
    demand.own_non_zero = amounts_of(non_zero_without_sidecars(spec));
  } else {
    demand.own_non_zero =
        is_plain ? demand.own_to_score : amounts_of(non_zero_requests(spec, requested, rules));
  }
  if (demand.own_non_zero) {
    std::erase_if(*demand.own_non_zero,
                  [](const Amount& amount) { return !resource::is_cpu_or_memory(amount.resource); });
  }
  demand.host_ports = host_ports(spec, features.has(Feature::SidecarsHoldHostPorts));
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
