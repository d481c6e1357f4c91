#include "api/core/pod_requests.h"

#include "base/map.h"

namespace berth::api {
namespace {

// actual may be null.
ResourceList container_requests(const Container& container, const ContainerStatus* actual,
                                const RequestRules& rules) {
  ResourceList requests = container.resources.requests;
  if (actual != nullptr) {
    if (rules.status->resize_infeasible) requests = {};
    raise_to(requests, actual->requests);
    raise_to(requests, actual->allocated);
  }
  if (rules.missing != nullptr) fill_in(requests, *rules.missing);
  return requests;
}

// Zero of all that any of the lists names, so that adding them up inserts nothing.
ResourceList zeros_for(const std::vector<ResourceList>& lists) {
  std::vector<Symbol> names;
  for (const ResourceList& list : lists) {
    for (const auto& entry : list) names.push_back(entry.first);
  }
  std::ranges::sort(names);
  ResourceList zeros;
  for (const Symbol& name : names) zeros[name];
  return zeros;
}

}  // namespace

ResourceList aggregate(const PodSpec& spec, FunctionRef<ResourceList(const Container&)> amounts) {
  if (spec.containers.size() == 1 && spec.init_containers.empty()) return amounts(spec.containers.front());
  std::vector<ResourceList> lists;
  lists.reserve(spec.containers.size() + spec.init_containers.size());
  for (const Container& container : spec.containers) lists.push_back(amounts(container));
  for (const Container& container : spec.init_containers) lists.push_back(amounts(container));
  ResourceList total = zeros_for(lists);
  ResourceList sidecars = total;
  ResourceList starting = total;
  auto own = lists.begin();
  for (size_t i = 0; i < spec.containers.size(); ++i) add_to(total, *own++);
  for (const Container& container : spec.init_containers) {
    ResourceList& list = *own++;
    if (container.restarts_always) {
      add_to(sidecars, list);
      continue;
    }
    // Of a resource that it does not name, it needs no more than the running pod.
    for (const auto& entry : list) list[entry.first] += sidecars.get(entry.first);
    raise_to(starting, list);
  }
  add_to(total, sidecars);
  raise_to(total, starting);
  return total;
}

ResourceList pod_requests(const PodSpec& spec, const RequestRules& rules) {
  Map<Symbol, const ContainerStatus*> statuses;
  if (rules.status != nullptr && !rules.status->containers.is_default()) {
    for (const ContainerStatus& each : *rules.status->containers) statuses[each.name] = &each;
    // An ordinary init container cannot be resized, so its status says nothing new.
    for (const Container& each : spec.init_containers) {
      if (!each.restarts_always) statuses.erase(each.name);
    }
  }
  ResourceList total = aggregate(spec, [&](const Container& container) {
    const auto* actual = statuses.empty() ? nullptr : lookup(statuses, container.name);
    return container_requests(container, actual != nullptr ? *actual : nullptr, rules);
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

QosClass qos_class(const PodSpec& spec) {
  bool asks = false;
  bool is_guaranteed = true;
  const auto look_at = [&](const ResourceRequirements& resources) {
    for (const Symbol& name : {resource::cpu(), resource::memory()}) {
      const Quantity request = resources.requests.get(name);
      const Quantity limit = resources.limits.get(name);
      asks = asks || !request.is_zero() || !limit.is_zero();
      is_guaranteed = is_guaranteed && !limit.is_zero() && std::is_eq(request <=> limit);
    }
  };
  if (spec.resources != ResourceRequirements()) {
    look_at(spec.resources);
  } else {
    for (const Container& container : spec.containers) look_at(container.resources);
    for (const Container& container : spec.init_containers) look_at(container.resources);
  }
  if (!asks) return QosClass::BestEffort;
  return is_guaranteed ? QosClass::Guaranteed : QosClass::Burstable;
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

}  // namespace berth::api
