#include "plugins/devices/allocator.h"

#include "base/format.h"

namespace berth::plugins {
namespace {

using Mismatch = DeviceMismatch::Cause;

constexpr auto kClaimLimit = static_cast<size_t>(kMostDevicesInClaim);
// Each pick is a level of recursion.
constexpr size_t kMostDevicesInPod = 2048;
constexpr size_t kUnmatched = SIZE_MAX;

}  // namespace

Allocator::Outcome Allocator::solve(const DeviceNeeds& needs, NodeId node, FreeDevices& free, Order order) {
  needs_ = &needs;
  free_ = &free;
  error_ = needs.error();
  may_fail_ = free.devices().invalid != nullptr && !needs.needs_whole_pools();
  has_admin_ = false;
  picks_.clear();
  likeness_.clear();
  requests_.clear();
  claim_sizes_.assign(needs.claims().size(), 0);
  constrained_.resize(std::max(constrained_.size(), needs.constraints().size()));
  for (size_t i = 0; i < needs.constraints().size(); ++i) constrained_[i].clear();
  candidates_.resize(std::max(candidates_.size(), needs.alternatives().size()));
  for (const DeviceNeeds::Request& request : needs.requests()) {
    if (!needs.applies_on(request, node)) continue;
    requests_.push_back(&request);
    for (size_t alternative = request.begin; alternative < request.end; ++alternative)
      find_candidates(alternative);
  }
  check_claim_sizes();
  if (error_) return Outcome::Error;
  if (order == Order::SmallestFirst && !may_fail_) sort_by_size();
  if (fill_request(0)) return Outcome::Found;
  return error_ ? Outcome::Error : Outcome::None;
}

// A device that is taken is not examined, and so raises no error, unless it could be asked for all the same.
void Allocator::find_candidates(size_t alternative) {
  const DeviceNeeds::Alternative& asked = needs_->alternatives()[alternative];
  const ExactDeviceRequest& request = *asked.request;
  Candidates& found = candidates_[alternative];
  found.list.clear();
  found.has_error = false;
  work_.spend(1 + free_->size() * (1 + asked.selectors.size() / 4));
  for (size_t device = 0; device < free_->size(); ++device) {
    if (free_->is_taken(device) && !request.wants_all && !request.admin_access) continue;
    const Mismatch mismatch = needs_->examine(asked, (*free_)[device]).cause;
    found.has_error = found.has_error || mismatch == Mismatch::SelectorError;
    if (mismatch == Mismatch::None || mismatch == Mismatch::SelectorError ||
        (mismatch == Mismatch::Taint && request.wants_all))
      found.list.push_back({{device, &request, needs_->is_shareable((*free_)[device])}, mismatch});
  }
  found.wanted = request.wants_all ? found.list.size() : static_cast<size_t>(request.count);
  may_fail_ = may_fail_ || found.has_error || (request.wants_all && !asked.constraints.empty());
  has_admin_ = has_admin_ || request.admin_access;
  if (request.wants_all) check_all_request(alternative);
}

void Allocator::check_all_request(size_t alternative) {
  const DeviceNeeds::Alternative& asked = needs_->alternatives()[alternative];
  const NodeDevices& devices = free_->devices();
  const ResourceSlice* incomplete =
      needs_->needs_whole_pools() ? devices.incomplete_everywhere : devices.incomplete;
  if (const ResourceSlice* slice = incomplete != nullptr ? incomplete : devices.invalid) {
    raise({asked.claim,
           fmt::format(", request {}: asks for all devices, but resource pool {}/{} is currently {}",
                       asked.request->name.view().substr(asked.request->name.view().find('/') + 1),
                       slice->driver, slice->pool, slice == incomplete ? "being updated" : "invalid")});
  }
  const std::vector<Candidate>& list = candidates_[alternative].list;
  const auto failing = std::ranges::find(list, Mismatch::SelectorError, &Candidate::mismatch);
  if (failing != list.end() && !error_) raise(needs_->selector_error(asked, (*free_)[failing->use.device]));
}

void Allocator::check_claim_sizes() {
  size_t total = 0;
  for (const DeviceNeeds::Request* request : requests_) {
    size_t least = INT32_MAX;
    for (size_t i = request->begin; i < request->end; ++i) least = std::min(least, candidates_[i].wanted);
    claim_sizes_[request->claim] += least;
    total += std::max<size_t>(least, 1);
  }
  for (size_t claim = 0; claim < claim_sizes_.size(); ++claim) {
    if (const size_t size = std::exchange(claim_sizes_[claim], 0); size > kClaimLimit) {
      raise({claim, fmt::format(": number of requested devices {} exceeds the claim limit of {}", size,
                                kClaimLimit)});
    }
  }
  if (total > kMostDevicesInPod)
    raise({{},
           fmt::format("the pod asks for more than the scheduler's limit of {} devices", kMostDevicesInPod)});
}

void Allocator::sort_by_size() {
  const auto rank = [this](const Candidate& each) {
    const ReachedDevice& device = (*free_)[each.use.device];
    return std::pair(device.has_binding_conditions(), device.size);
  };
  for (const DeviceNeeds::Request* request : requests_) {
    for (size_t i = request->begin; i < request->end; ++i) {
      std::vector<Candidate>& list = candidates_[i].list;
      if (!std::ranges::is_sorted(list, {}, rank)) std::ranges::stable_sort(list, {}, rank);
    }
  }
}

bool Allocator::fill_request(size_t request) {
  if (request == requests_.size()) return true;
  if (!may_fail_ && request + 1 < requests_.size() && !have_matching(request)) return false;
  const DeviceNeeds::Request& asked = *requests_[request];
  for (size_t alternative = asked.begin; alternative < asked.end && !error_; ++alternative) {
    const size_t wanted = candidates_[alternative].wanted;
    if (wanted == 0 || claim_sizes_[asked.claim] + wanted > kClaimLimit ||
        picks_.size() + wanted > kMostDevicesInPod)
      continue;
    if (needs_->alternatives()[alternative].request->wants_all ? fill_with_all(request, alternative)
                                                               : fill(request, alternative, 0, wanted))
      return true;
  }
  return false;
}

bool Allocator::fill(size_t request, size_t alternative, size_t from, size_t wanted) {
  if (wanted == 0) return fill_request(request + 1);
  const Candidates& candidates = candidates_[alternative];
  const std::span<const Candidate> rest = std::span(candidates.list).subspan(from);
  work_.spend(2 + rest.size());
  if (wanted > 1 && !candidates.has_error) {
    const auto usable =
        std::ranges::count_if(rest, [&](const Candidate& each) { return is_usable(alternative, each); });
    if (static_cast<size_t>(usable) < wanted) return exhausted();
  }
  std::vector<uint64_t> failed;
  for (size_t i = 0; i < rest.size(); ++i) {
    const DeviceUse& use = rest[i].use;
    if (rest[i].mismatch == Mismatch::SelectorError &&
        (use.request->admin_access || !free_->is_taken(use.device)))
      raise(needs_->selector_error(needs_->alternatives()[alternative], (*free_)[use.device]));
    if (error_) return false;
    if (!is_usable(alternative, rest[i]) ||
        (!failed.empty() && std::ranges::count(failed, likeness(use.device)) > 0))
      continue;
    take(alternative, use);
    if (fill(request, alternative, from + i + 1, wanted - 1)) return true;
    give_back();
    if (const uint64_t kind = likeness(use.device); kind != 0) failed.push_back(kind);
  }
  return exhausted();
}

bool Allocator::fill_with_all(size_t request, size_t alternative) {
  const DeviceNeeds::Alternative& asked = needs_->alternatives()[alternative];
  const std::vector<Candidate>& list = candidates_[alternative].list;
  const size_t before = picks_.size();
  work_.spend(2 + list.size());
  for (const Candidate& each : list) {
    if (each.mismatch != Mismatch::None || !is_available(alternative, each.use)) break;
    if (!meets_constraints(alternative, each.use.device)) {
      raise(
          {asked.claim,
           fmt::format(", request {}: cannot add device {} because a claim constraint would not be satisfied",
                       asked.request->name, (*free_)[each.use.device].id().text())});
      break;
    }
    take(alternative, each.use);
  }
  if (picks_.size() == before + list.size() && fill_request(request + 1)) return true;
  while (picks_.size() > before) give_back();
  return false;
}

// A pool that is invalid is taken to come last.
bool Allocator::exhausted() {
  if (const NodeDevices& devices = free_->devices();
      devices.invalid != nullptr && !needs_->needs_whole_pools()) {
    raise({{},
           fmt::format("pool {} is invalid: duplicate device name {}", devices.invalid->pool,
                       devices.repeated_name)});
  }
  return false;
}

void Allocator::raise(AllocationError error) {
  if (!error_) error_ = std::move(error);
}

// A pick with admin access takes nothing from other pods, but its own pod's later requests cannot have that
// device; nor can one claim have a device twice.
bool Allocator::is_available(size_t alternative, const DeviceUse& use) const {
  if (free_->shortage(use) != FreeDevices::Shortage::None) return false;
  if (!has_admin_ || use.is_share) return true;
  const auto& all = needs_->alternatives();
  return std::ranges::none_of(picks_, [&](const Pick& pick) {
    return pick.use.device == use.device &&
           (!use.request->admin_access || all[pick.alternative].claim == all[alternative].claim);
  });
}

bool Allocator::meets_constraints(size_t alternative, size_t device) const {
  return std::ranges::all_of(needs_->alternatives()[alternative].constraints, [&](size_t index) {
    const DeviceConstraint& constraint = *needs_->constraints()[index];
    const DeviceAttribute* value = (*free_)[device].device->traits->attributes.find(constraint.attribute);
    if (value == nullptr) return false;
    const std::vector<const DeviceAttribute*>& earlier = constrained_[index];
    if (!constraint.is_distinct) return earlier.empty() || *earlier.front() == *value;
    return std::ranges::none_of(earlier, [&](const DeviceAttribute* each) { return *each == *value; });
  });
}

bool Allocator::is_usable(size_t alternative, const Candidate& candidate) const {
  return candidate.mismatch == Mismatch::None && is_available(alternative, candidate.use) &&
         meets_constraints(alternative, candidate.use.device);
}

void Allocator::take(size_t alternative, const DeviceUse& use) {
  const DeviceNeeds::Alternative& asked = needs_->alternatives()[alternative];
  const DeviceTraits& traits = *(*free_)[use.device].device->traits;
  work_.count(asked.constraints.size() + (has_admin_ ? picks_.size() * free_->size() / 8 : 0));
  for (const size_t index : asked.constraints)
    constrained_[index].push_back(traits.attributes.find(needs_->constraints()[index]->attribute));
  ++claim_sizes_[asked.claim];
  free_->count(use, 1);
  picks_.push_back({alternative, use});
}

void Allocator::give_back() {
  const DeviceNeeds::Alternative& asked = needs_->alternatives()[picks_.back().alternative];
  for (const size_t index : asked.constraints) constrained_[index].pop_back();
  --claim_sizes_[asked.claim];
  free_->count(picks_.back().use, -1);
  picks_.pop_back();
}

// Each request stands for as many slots as its smallest alternative that is still possible, and each slot
// needs a device of its own that one of them could use. Requests that could share a device are only counted.
bool Allocator::have_matching(size_t first_request) {
  slots_.clear();
  reach_.resize(std::max(reach_.size(), requests_.size()));
  for (size_t request = first_request; request < requests_.size(); ++request) {
    std::vector<size_t>& reach = reach_[request];
    reach.clear();
    size_t least = SIZE_MAX;
    bool shares = false;
    for (size_t alternative = requests_[request]->begin; alternative < requests_[request]->end;
         ++alternative) {
      const auto& [list, wanted, has_error] = candidates_[alternative];
      const size_t before = reach.size();
      work_.spend(1 + list.size());
      for (const Candidate& each : list) {
        if (!is_usable(alternative, each)) continue;
        reach.push_back(each.use.device);
        shares = shares || each.use.is_share || each.use.request->admin_access;
      }
      if (wanted > 0 && reach.size() - before >= wanted) {
        least = std::min(least, wanted);
      } else {
        reach.resize(before);
      }
    }
    if (least == SIZE_MAX) return false;
    if (!shares) slots_.insert(slots_.end(), least, request);
  }
  if (slots_.size() > free_->size()) return false;
  matched_.assign(free_->size(), kUnmatched);
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    visited_.assign(free_->size(), false);
    if (!augment(slot)) return false;
  }
  return true;
}

bool Allocator::augment(size_t slot) {
  const std::vector<size_t>& reach = reach_[slots_[slot]];
  work_.spend(1 + reach.size() / 4);
  auto found = std::ranges::find(reach, kUnmatched, [this](size_t device) { return matched_[device]; });
  if (found == reach.end()) {
    found = std::ranges::find_if(reach, [this](size_t device) {
      if (visited_[device]) return false;
      visited_[device] = true;
      return augment(matched_[device]);
    });
  }
  if (found != reach.end()) matched_[*found] = slot;
  return found != reach.end();
}

// Swapping two such devices turns any solution into another. Admin access tells devices apart by who picked
// them, and shares and counters by what is left.
uint64_t Allocator::likeness(size_t device) {
  if (has_admin_) return 0;
  if (!likeness_.empty()) return likeness_[device];
  work_.spend(free_->size() * (needs_->alternatives().size() + needs_->constraints().size()));
  likeness_.assign(free_->size(), 1);
  for (const DeviceNeeds::Request* request : requests_) {
    for (size_t alternative = request->begin; alternative < request->end; ++alternative) {
      for (const auto& [use, mismatch] : candidates_[alternative].list)
        likeness_[use.device] = mix(mix(likeness_[use.device], alternative), static_cast<uint64_t>(mismatch));
    }
  }
  for (size_t each = 0; each < free_->size(); ++each) {
    const ReachedDevice& reached = (*free_)[each];
    for (const DeviceConstraint* constraint : needs_->constraints()) {
      const DeviceAttribute* value = reached.device->traits->attributes.find(constraint->attribute);
      likeness_[each] = mix(likeness_[each], value != nullptr ? hash_of(*value) : 0);
    }
    if (!reached.draws.empty() || reached.device->traits->allows_multiple) likeness_[each] = 0;
  }
  return likeness_[device];
}

}  // namespace berth::plugins
