#include "api/pod_requests.h"

namespace berth {
namespace {

ResourceList container_requests(const Container& container, const RequestRules& rules) {
  ResourceList requests = container.resources.requests;
  if (rules.status != nullptr) {
    for (const ContainerStatus& actual : *rules.status->containers) {
      if (actual.name != container.name) continue;
      if (rules.status->resize_infeasible) requests = {};
      raise_to(requests, actual.requests);
      raise_to(requests, actual.allocated);
    }
  }
  if (rules.missing != nullptr) fill_in(requests, *rules.missing);
  return requests;
}

}  // namespace

ResourceList aggregate(const PodSpec& spec, FunctionRef<ResourceList(const Container&)> amounts) {
  if (spec.containers.size() == 1 && spec.init_containers.empty()) return amounts(spec.containers.front());
  ResourceList total;
  ResourceList sidecars;
  ResourceList starting;
  for (const Container& container : spec.containers) add_to(total, amounts(container));
  for (const Container& container : spec.init_containers) {
    ResourceList own = amounts(container);
    if (container.restarts_always) {
      add_to(sidecars, own);
    } else {
      add_to(own, sidecars);
      raise_to(starting, own);
    }
  }
  add_to(total, sidecars);
  raise_to(total, starting);
  return total;
}

ResourceList pod_requests(const PodSpec& spec, const RequestRules& rules) {
  // An ordinary init container cannot be resized, so its status says nothing new.
  const RequestRules without_status{.missing = rules.missing};
  const auto is_ordinary_init = [&spec](const Container& container) {
    return !container.restarts_always &&
           std::ranges::any_of(spec.init_containers,
                               [&](const Container& each) { return &each == &container; });
  };
  ResourceList total = aggregate(spec, [&](const Container& container) {
    return container_requests(container, is_ordinary_init(container) ? without_status : rules);
  });
  for (const auto& [name, quantity] : spec.resources.requests) {
    if (rules.pod_level && resource::is_pod_level(name)) total[name] = quantity;
  }
  add_to(total, spec.overhead);
  return total;
}

ResourceList pod_limits(const PodSpec& spec) {
  ResourceList limits = aggregate(spec, [](const Container& each) { return each.resources.limits; });
  for (const auto& [name, amount] : spec.resources.limits) {
    if (resource::is_pod_level(name)) limits[name] = amount;
  }
  for (const auto& [name, amount] : spec.overhead) {
    if (!limits.get(name).is_zero()) limits[name] += amount;
  }
  return limits;
}

const ResourceList& nominal_requests() {
  static const ResourceList nominal = [] {
    ResourceList list;
    list[resource::cpu()] = Quantity::of_millis(100);
    list[resource::memory()] = Quantity::of_units(200 << 20, Quantity::Format::Binary);
    return list;
  }();
  return nominal;
}

}  // namespace berth
