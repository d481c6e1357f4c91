#include "plugins/devices/wanted_claims.h"

#include "base/format.h"
#include "cluster/devices/pod_claims.h"

namespace berth::plugins {
namespace {

constexpr WakeEvents kWakeOnOwnClaim = wake_on(ClusterEvent::DeviceClaim);

constexpr ReasonCode waiting_for(std::string_view name, std::string_view message) {
  return {.name = name, .message = message, .wake = kWakeOnOwnClaim, .effect = ReasonCode::Effect::Wait};
}

constexpr ReasonCode kDeviceClaimNotCreated =
    waiting_for("ResourceClaimNotCreated", "pod \"{}\": ResourceClaim not created yet");
constexpr ReasonCode kDeviceClaimNotFound =
    waiting_for("ResourceClaimNotFound", "could not find ResourceClaim \"{}\"");
constexpr ReasonCode kDeviceClaimBeingDeleted =
    waiting_for("ResourceClaimBeingDeleted", "resourceclaim \"{}\" is being deleted");
constexpr ReasonCode kDeviceClaimNotOwned =
    waiting_for("ResourceClaimNotOwned", "ResourceClaim {} (pod is not owner)");
constexpr ReasonCode kDeviceClaimUnreadable{.name = "ResourceClaimUnreadable",
                                            .message = "the scheduler cannot read resourceclaim \"{}\"",
                                            .wake = kWakeOnOwnClaim};
constexpr ReasonCode kDeviceClaimInUse{.name = "ResourceClaimInUse",
                                       .message = "resourceclaim in use",
                                       .wake = kWakeOnOwnClaim | kWakeOnRelease};
constexpr ReasonCode kNoDeviceClass{.name = "DeviceClassNotFound",
                                    .message = "request {} does not exist",
                                    .wake = kWakeOnOwnClaim | wake_on(ClusterEvent::Devices)};
constexpr ReasonCode kAllocationOff{
    .name = "DevicesNotAllocated",
    .message = "resourceclaim \"{}\" is not allocated, and the feature DynamicResourceAllocation is off",
    .wake = kWakeOnOwnClaim};

// is_passing tells the requests of init containers that end before the next container starts. Such a
// container gets the devices of the lasting ones after it. One request for each resource, the largest, serves
// for what any of them then still lacks.
void reuse_devices(std::vector<DeviceRequest>& requests, const std::vector<bool>& is_passing) {
  // The work is quadratic. Past this, the limit on a claim's devices refuses the pod.
  constexpr size_t kMostReusingRequests = 1024;
  if (requests.size() > kMostReusingRequests) return;
  const auto count_of = [&](size_t index) -> int64_t& { return requests[index].alternatives.front().count; };
  Map<Symbol, size_t> largest;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (!is_passing[i]) continue;
    const Symbol container = requests[i].containers.front();
    const Symbol& resource = requests[i].extended_resource;
    for (size_t later = i + 1; later < requests.size() && count_of(i) > 0; ++later) {
      if (is_passing[later] || requests[later].extended_resource != resource) continue;
      requests[later].containers.push_back(container);
      count_of(i) -= count_of(later);
    }
    requests[i].containers.clear();
    if (count_of(i) <= 0) continue;
    size_t& kept = largest.try_emplace(resource, i).first->second;
    if (count_of(i) > count_of(kept))
      requests[i].containers.swap(requests[std::exchange(kept, i)].containers);
    requests[kept].containers.push_back(container);
  }
  std::erase_if(requests, [](const DeviceRequest& each) { return each.containers.empty(); });
}

class ClaimSorter {
 public:
  ClaimSorter(const Cluster& cluster, const Features& features, const Pod& pod, WantedClaims& wanted)
      : cluster_(cluster), unknown_(cluster.unknown()), features_(features), pod_(pod), wanted_(wanted) {}

  void sort() {
    for (const PodResourceClaim& entry : pod_.spec->resource_claims) {
      FoundClaim found = find_claim(cluster_.objects(), pod_, entry);
      found.claim ? add(entry.name, std::move(found.claim)) : miss(entry, found);
    }
    if (!features_.has(Feature::DRAExtendedResource)) return;
    wanted_.extended = extended_requests();
    if (wanted_.extended.is_default()) return;
    if (ResourceClaimPtr made = find_extended_claim(cluster_.objects(), pod_); made && made->allocation)
      return add({}, std::move(made));
    if (knows_devices()) wanted_.asked.push_back(wanted_.extended);
  }

 private:
  // What holds a pod back is checked before all else.
  void reject(const ReasonCode& code, std::string_view subject, std::string detail = {}) {
    const auto waits = [](const ReasonCode& each) { return each.effect == ReasonCode::Effect::Wait; };
    if (wanted_.rejection && (waits(*wanted_.rejection->code) || !waits(code))) return;
    wanted_.rejection = {&code, Symbol(subject)};
    wanted_.detail = std::move(detail);
  }

  void miss(const PodResourceClaim& entry, const FoundClaim& found) {
    using State = FoundClaim::State;
    if (found.state == State::NotNeeded) return;
    const bool is_named = !entry.claim_name.empty();
    const Kind kind = is_named ? Kind::ResourceClaim : Kind::ResourceClaimTemplate;
    const ObjectKey source{pod_.meta.ns, is_named ? entry.claim_name : entry.template_name};
    if (!cluster_.objects().find(kind, source) && unknown_.may_include(kind, source))
      return unknown_.note_needed(kind);
    const std::string claim = ObjectKey{pod_.meta.ns, found.name}.text();
    if (found.state == State::Missing) return reject(kDeviceClaimNotFound, claim);
    if (found.state == State::NotCreated) return reject(kDeviceClaimNotCreated, pod_.meta.key().text());
    reject(kDeviceClaimNotOwned, fmt::format("{} was not created for pod {}", claim, pod_.meta.key().text()));
  }

  void add(const Symbol& entry, ResourceClaimPtr claim) {
    const Symbol& name = claim->meta.name;
    if (claim->meta.terminating) return reject(kDeviceClaimBeingDeleted, name.view());
    if (pod_.spec->resource_claims.size() > 1 && !seen_.insert(name).second) return;
    if (AllocationPtr allocation = cluster_.devices().allocation_of(*claim)) {
      check_room_in(*claim);
      const bool is_new = claim->allocation == nullptr;
      wanted_.allocated.push_back({entry, std::move(claim), std::move(allocation), is_new});
    } else if (!features_.has(Feature::DynamicResourceAllocation)) {
      reject(kAllocationOff, name.view());
    } else if (!claim->is_readable) {
      reject(kDeviceClaimUnreadable, name.view());
    } else if (knows_devices() && has_classes(*claim->devices)) {
      wanted_.asked.push_back(claim->devices);
      wanted_.unallocated.push_back({entry, std::move(claim), nullptr, true});
    }
  }

  void check_room_in(const ResourceClaim& claim) {
    const auto assumed = cluster_.devices().assumed_users(claim.meta.key());
    if (claim.reserved_for.size() + assumed.size() < kMostClaimConsumers || claim.is_reserved_for(pod_.meta))
      return;
    const auto unlisted = std::ranges::count_if(
        assumed, [&](const PodInfo* each) { return !claim.is_reserved_for(each->meta()); });
    if (claim.reserved_for.size() + static_cast<size_t>(unlisted) < kMostClaimConsumers) return;
    reject(kDeviceClaimInUse, {},
           fmt::format("resourceclaim {} has {} consumers, and can have no more", claim.meta.name,
                       kMostClaimConsumers));
  }

  // An input that has classes but no slices is more likely of a cluster with no driver than cut short.
  bool knows_devices() const {
    if (unknown_.empty()) return true;
    const bool lacks_slices = unknown_.include_all(Kind::ResourceSlice);
    if (unknown_.may_include(Kind::ResourceSlice, {})) unknown_.note_needed(Kind::ResourceSlice);
    if (lacks_slices && unknown_.is_lacking(Kind::DeviceClass)) return false;
    if (!lacks_slices && unknown_.may_include(Kind::ResourceClaim, {}))
      unknown_.note_needed(Kind::ResourceClaim);
    return true;
  }

  bool has_classes(const DeviceClaim& claim) {
    for (const DeviceRequest& request : claim.requests) {
      for (const ExactDeviceRequest& exact : request.alternatives) {
        const ObjectKey key{{}, exact.device_class};
        if (cluster_.objects().find<DeviceClass>(key) != nullptr) continue;
        if (unknown_.may_include(Kind::DeviceClass, key)) {
          unknown_.note_needed(Kind::DeviceClass);
        } else {
          reject(kNoDeviceClass, fmt::format("{}: device class {}", exact.name, key.name));
        }
        return false;
      }
    }
    return true;
  }

  // They are named for the container's place among all, and the resource's among the container's.
  Interned<DeviceClaim> extended_requests() const {
    DeviceClaim claim;
    std::vector<bool> is_passing;
    size_t index = 0;
    for (const auto* containers : {&pod_.spec->init_containers, &pod_.spec->containers}) {
      for (const Container& container : *containers) {
        add_extended_requests(claim, container, index++);
        is_passing.resize(claim.requests.size(),
                          containers == &pod_.spec->init_containers && !container.restarts_always);
      }
    }
    if (features_.has(Feature::InitContainersReuseDevices)) reuse_devices(claim.requests, is_passing);
    return Interned<DeviceClaim>(std::move(claim));
  }

  void add_extended_requests(DeviceClaim& claim, const Container& container, size_t index) const {
    size_t position = 0;
    for (const auto& [resource, amount] : container.resources.requests) {
      const DeviceClass* serving = cluster_.devices().class_serving(resource);
      if (++position; serving == nullptr || amount.is_zero()) continue;
      const Symbol name(fmt::format("container-{}-request-{}", index, position - 1));
      claim.requests.push_back(
          {.name = name,
           .alternatives = {{.name = name, .device_class = serving->meta.name, .count = amount.units()}},
           .containers = {container.name},
           .extended_resource = resource});
    }
  }

  const Cluster& cluster_;
  const UnknownObjects& unknown_;
  const Features& features_;
  const Pod& pod_;
  WantedClaims& wanted_;
  Set<Symbol> seen_;
};

}  // namespace

bool asks_for_served_resource(const Cluster& cluster, const PodInfo& pod) {
  return std::ranges::any_of(pod.demand->to_fit(), [&](const Amount& each) {
    return cluster.devices().class_serving(each.resource) != nullptr;
  });
}

void find_wanted_claims(const Cluster& cluster, const Features& features, const Pod& pod,
                        WantedClaims& wanted) {
  wanted.rejection.reset();
  wanted.allocated.clear();
  wanted.unallocated.clear();
  wanted.asked.clear();
  wanted.extended = {};
  ClaimSorter(cluster, features, pod, wanted).sort();
}

DeviceClaim extended_requests_on(const Cluster& cluster, const DeviceClaim& extended, NodeId node) {
  DeviceClaim claim = extended;
  std::erase_if(claim.requests,
                [&](const DeviceRequest& each) { return !is_needed_on(cluster, each, node); });
  return claim;
}

}  // namespace berth::plugins
