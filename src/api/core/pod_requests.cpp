#include "api/core/pod_requests.h"

#include "base/map.h"

namespace berth::api {
namespace {

// By container, and under the empty name the pod's own.
using Statuses = Map<Symbol, const ContainerStatus*>;

const ContainerStatus* status_in(const Statuses& statuses, const Symbol& name) {
  const auto* found = statuses.empty() ? nullptr : lookup(statuses, name);
  return found != nullptr ? *found : nullptr;
}

// actual may be null.
ResourceList with_resize(ResourceList requests, const ContainerStatus* actual, const RequestRules& rules) {
  if (actual == nullptr || !actual->has_resources) return requests;
  if (rules.status->resize_infeasible) requests = {};
  raise_to(requests, actual->requests);
  raise_to(requests, actual->allocated);
  return requests;
}

ResourceList with_missing(ResourceList requests, const RequestRules& rules) {
  if (rules.missing != nullptr) fill_in(requests, *rules.missing);
  return requests;
}

// A container whose status lacks one of the amounts counts the one before: in force, allocated, wanted.
ResourceList largest_total(const PodSpec& spec, const Statuses& statuses, const RequestRules& rules) {
  const bool is_infeasible = rules.status->resize_infeasible;
  const auto total_of = [&](bool in_force) {
    return aggregate(spec, [&](const Container& container) {
      const ContainerStatus* actual = status_in(statuses, container.name);
      if (actual != nullptr && in_force && !actual->requests.empty())
        return with_missing(actual->requests, rules);
      if (actual != nullptr && !actual->allocated.empty()) return with_missing(actual->allocated, rules);
      return with_missing(is_infeasible ? ResourceList() : container.resources.requests, rules);
    });
  };
  const ContainerStatus* own = rules.pod_level_status ? status_in(statuses, {}) : nullptr;
  const bool has_totals = own != nullptr && !own->allocated.empty() && !own->requests.empty();
  ResourceList total = has_totals ? own->allocated : total_of(false);
  raise_to(total, has_totals ? own->requests : total_of(true));
  if (!is_infeasible) {
    raise_to(total, aggregate(spec, [&](const Container& each) {
               return with_missing(each.resources.requests, rules);
             }));
  }
  return total;
}

void apply_pod_level(ResourceList& total, const PodSpec& spec, const ContainerStatus* own,
                     const RequestRules& rules) {
  const ResourceList& wanted = spec.resources.requests;
  const ResourceList held = with_resize(wanted, rules.pod_level_status ? own : nullptr, rules);
  for (const auto& entry : rules.compares_totals ? held : wanted) {
    if (resource::is_pod_level(entry.first)) total[entry.first] = held.get(entry.first);
  }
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

RequestRules RequestRules::of(const PodStatus& status, const Features& features) {
  return {.status = features.has(Feature::InPlacePodVerticalScaling) ? &status : nullptr,
          .pod_level = features.has(Feature::PodLevelResources),
          .pod_level_status = features.has(Feature::InPlacePodLevelResourcesVerticalScaling),
          .compares_totals = features.has(Feature::ResizeComparesPodTotals)};
}

ResourceList pod_requests(const PodSpec& spec, const RequestRules& rules) {
  Statuses statuses;
  if (rules.status != nullptr && !rules.status->containers.is_default()) {
    for (const ContainerStatus& each : *rules.status->containers) statuses[each.name] = &each;
    // Until totals were compared, an ordinary init container's status did not count.
    for (const Container& each : spec.init_containers) {
      if (!each.restarts_always && !rules.compares_totals) statuses.erase(each.name);
    }
  }
  const auto of_container = [&](const Container& container) {
    return with_missing(with_resize(container.resources.requests, status_in(statuses, container.name), rules),
                        rules);
  };
  const bool by_totals = rules.compares_totals && rules.status != nullptr &&
                         (!statuses.empty() || rules.status->resize_infeasible);
  ResourceList total = by_totals ? largest_total(spec, statuses, rules) : aggregate(spec, of_container);
  if (rules.pod_level && !spec.resources.requests.empty())
    apply_pod_level(total, spec, status_in(statuses, {}), rules);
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
