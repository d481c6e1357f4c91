// Finds devices on one node for all requests of some claims, if there are any.
//
// The search is depth-first: requests in order, alternatives in order, and the first whole solution wins. It
// tries sets of devices, never their permutations, and three things cut it short. A request is counted before
// it is searched. The requests that remain must have a matching to distinct devices. And where one device has
// failed, those that no request or constraint can tell from it are skipped.
//
// An error counts only if a plain search would meet it before a solution. So where there is one to meet,
// devices keep their slices' order, and nothing is cut that would hide it.
#pragma once

#include "plugins/devices/device_needs.h"
#include "plugins/devices/free_devices.h"

namespace berth::plugins {

class Allocator {
 public:
  enum class Outcome : uint8_t { Found, None, Error };
  enum class Order : uint8_t { AsPublished, SmallestFirst };

  struct Pick {
    size_t alternative;
    DeviceUse use;
  };

  explicit Allocator(WorkMeter& work) : work_(work) {}

  // With Found, the picks have been taken from free. It may throw OutOfSteps, which leaves free spoilt.
  Outcome solve(const DeviceNeeds& needs, NodeId node, FreeDevices& free, Order order);
  // Both are of the last call.
  const std::vector<Pick>& picks() const { return picks_; }
  const AllocationError& error() const { return *error_; }

 private:
  struct Candidate {
    DeviceUse use;
    DeviceMismatch::Cause mismatch;  // None or SelectorError; for a request of all, also Taint
  };
  struct Candidates {
    std::vector<Candidate> list;
    size_t wanted = 0;
    bool has_error = false;
  };

  void find_candidates(size_t alternative);
  void check_all_request(size_t alternative);
  void check_claim_sizes();
  void sort_by_size();

  // Each returns whether all requests from there on were filled. If not, it leaves the picks as they were.
  bool fill_request(size_t request);
  bool fill(size_t request, size_t alternative, size_t from, size_t wanted);
  bool fill_with_all(size_t request, size_t alternative);
  // Where a plain search would run out of devices.
  bool exhausted();
  void raise(AllocationError error);

  bool is_available(size_t alternative, const DeviceUse& use) const;
  bool meets_constraints(size_t alternative, size_t device) const;
  bool is_usable(size_t alternative, const Candidate& candidate) const;
  void take(size_t alternative, const DeviceUse& use);
  void give_back();

  bool have_matching(size_t first_request);
  bool augment(size_t slot);
  // Equal for devices that are interchangeable, and 0 for one that is like no other.
  uint64_t likeness(size_t device);

  WorkMeter& work_;
  const DeviceNeeds* needs_ = nullptr;
  FreeDevices* free_ = nullptr;
  std::vector<const DeviceNeeds::Request*> requests_;  // that apply on the node
  std::vector<Candidates> candidates_;                 // by alternative
  bool may_fail_ = false;
  bool has_admin_ = false;
  std::optional<AllocationError> error_;

  std::vector<Pick> picks_;
  std::vector<size_t> claim_sizes_;
  std::vector<std::vector<const DeviceAttribute*>> constrained_;  // the picks' values, by constraint
  std::vector<uint64_t> likeness_;                                // empty until a pick has failed

  // For have_matching(): the devices of each request, the request of each slot, and the slot of each device.
  std::vector<std::vector<size_t>> reach_;
  std::vector<size_t> slots_;
  std::vector<size_t> matched_;
  std::vector<bool> visited_;
};

}  // namespace berth::plugins
