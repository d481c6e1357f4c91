#include "plugins/devices/device_needs.h"

#include "base/format.h"

namespace berth::plugins {
namespace {

// Of a device that is not shared, the amounts are only minimums.
bool has_capacity_for(const ExactDeviceRequest& request, const DeviceTraits& device) {
  return std::ranges::all_of(request.capacity, [&](const auto& asked) {
    const DeviceCapacity* capacity = device.capacity.find(asked.first);
    const std::optional<Quantity> amount =
        capacity != nullptr ? capacity->consumed_by(&asked.second) : std::nullopt;
    return amount && *amount <= capacity->value;
  });
}

bool rule_names(const DeviceId& pattern, const ReachedDevice& device) {
  const auto agrees = [](const Symbol& part, const Symbol& actual) { return part.empty() || part == actual; };
  return agrees(pattern.driver, device.slice->driver) && agrees(pattern.pool, device.slice->pool) &&
         agrees(pattern.name, device.device->name);
}

}  // namespace

DeviceNeeds::DeviceNeeds(const Cluster& cluster, const Features& features, DeviceSelectors& selectors,
                         DeviceClaims claims)
    : cluster_(&cluster), features_(features), selectors_(&selectors), claims_(std::move(claims)) {
  for (size_t claim = 0; claim < claims_.size(); ++claim) {
    const size_t first_constraint = constraints_.size();
    for (const DeviceConstraint& constraint : claims_[claim]->constraints)
      constraints_.push_back(&constraint);
    for (const DeviceRequest& request : claims_[claim]->requests)
      add_request(claim, request, first_constraint);
  }
  for (const auto& [key, rule] : cluster.objects().all(Kind::DeviceTaintRule))
    add_taint_rule(static_cast<const DeviceTaintRule&>(*rule));
}

bool DeviceNeeds::has(Feature feature) const {
  if (!features_.has(feature)) cluster_->unknown().note_needed(feature);
  return features_.has(feature);
}

void DeviceNeeds::add_request(size_t claim, const DeviceRequest& request, size_t first_constraint) {
  const auto require = [&](bool is_used, Feature feature, std::string_view complaint) {
    if (is_used && !has(feature) && !error_)
      error_ = {claim, fmt::format(", request {}: {} feature is disabled", request.name, complaint)};
  };
  require(request.has_subrequests, Feature::DRAPrioritizedList,
          "has subrequests, but the DRAPrioritizedList");
  requests_.push_back(
      {claim, &request, alternatives_.size(), alternatives_.size() + request.alternatives.size()});
  for (const ExactDeviceRequest& exact : request.alternatives) {
    require(exact.admin_access, Feature::DRAAdminAccess, "admin access is requested, but the");
    require(!exact.capacity.empty(), Feature::DRAConsumableCapacity,
            "has capacity requests, but the DRAConsumableCapacity");
    const auto* device_class = cluster_->objects().find<DeviceClass>({{}, exact.device_class});
    assert(device_class != nullptr);
    Alternative alternative{claim, &exact, device_class->selectors.size()};
    selectors_->append(alternative.selectors, device_class->selectors);
    selectors_->append(alternative.selectors, exact.selectors);
    for (size_t i = first_constraint; i < constraints_.size(); ++i) {
      if (covers_request(constraints_[i]->requests, exact.name)) alternative.constraints.push_back(i);
    }
    cluster_->work().spend(1 + alternative.selectors.size() + constraints_.size() - first_constraint);
    alternatives_.push_back(std::move(alternative));
  }
}

void DeviceNeeds::add_taint_rule(const DeviceTaintRule& rule) {
  const auto* device_class = cluster_->objects().find<DeviceClass>({{}, rule.device_class});
  if (rule.taints.empty() || (device_class == nullptr && !rule.device_class.empty()) ||
      !has(Feature::DRADeviceTaints))
    return;
  TaintRule& added = taint_rules_.emplace_back(TaintRule{&rule});
  if (device_class != nullptr) selectors_->append(added.selectors, device_class->selectors);
  selectors_->append(added.selectors, rule.selectors);
}

DeviceMismatch DeviceNeeds::examine(const Alternative& alternative, const ReachedDevice& device) const {
  using Cause = DeviceMismatch::Cause;
  const bool is_partition = device.slice->per_device_reach || !device.draws.empty();
  if ((is_partition && !has(Feature::DRAPartitionableDevices)) ||
      (device.has_binding_conditions() && !has(Feature::DRADeviceBindingConditions)))
    return {Cause::FeatureOff};
  const auto [verdict, position] = selectors_->test(alternative.selectors, device.device->traits);
  if (verdict != DeviceSelectors::Verdict::No && !device.is_of_whole_pool && needs_whole_pools())
    return {Cause::IncompletePool};
  if (verdict != DeviceSelectors::Verdict::Yes)
    return {verdict == DeviceSelectors::Verdict::No ? Cause::Selector : Cause::SelectorError, position};
  if (!has_capacity_for(*alternative.request, *device.device->traits)) return {Cause::Capacity};
  const Taint* taint = untolerated_taint(*alternative.request, device);
  return {taint != nullptr ? Cause::Taint : Cause::None, 0, taint};
}

const Taint* DeviceNeeds::untolerated_taint(const ExactDeviceRequest& request,
                                            const ReachedDevice& device) const {
  if (const std::vector<Taint>& own = device.device->taints; !own.empty() && has(Feature::DRADeviceTaints)) {
    if (const Taint* taint = blocking_taint(request.tolerations, own)) return taint;
  }
  for (const auto& [rule, selectors] : taint_rules_) {
    if (!rule_names(rule->devices, device) ||
        selectors_->test(selectors, device.device->traits).verdict != DeviceSelectors::Verdict::Yes)
      continue;
    if (const Taint* taint = blocking_taint(request.tolerations, rule->taints)) return taint;
  }
  return nullptr;
}

AllocationError DeviceNeeds::selector_error(const Alternative& alternative,
                                            const ReachedDevice& device) const {
  const size_t position = examine(alternative, device).selector;
  const std::string cause = selectors_->error_of(*alternative.selectors[position], device.device->traits);
  if (position >= alternative.class_selectors)
    return {alternative.claim,
            fmt::format(": selector #{}: {}", position - alternative.class_selectors, cause)};
  return {{}, fmt::format("class {}: selector #{}: {}", alternative.request->device_class, position, cause)};
}

}  // namespace berth::plugins
