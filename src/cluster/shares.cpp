#include "cluster/shares.h"

#include <cassert>

#include "cluster/usage.h"

namespace berth::cluster {
namespace {

constexpr double kOne = 1 << 16;
constexpr int kLargestFactor = 128;

// Rounds down, also past what a double may be off by, so it is short by at most one and a hair.
uint16_t at_most(double value, uint16_t limit) {
  return static_cast<uint16_t>(std::clamp<double>(value - 1e-6, 0, limit));
}

}  // namespace

void Shares::rebuild(const ResourceColumn& column) {
  smallest_ = kLargestAmount;
  for (const int64_t size : column.allocatable) smallest_ = size > 0 ? std::min(smallest_, size) : smallest_;
  for (auto* cells : {&inverse_size_, &unrequested_, &unrequested_non_zero_})
    cells->resize(column.allocatable.size());
  for (NodeId node = 0; node < column.allocatable.size(); ++node) store(column, node);
}

void Shares::patch(const ResourceColumn& column, NodeId node) {
  const int64_t size = column.allocatable[node];
  size > 0 && size < smallest_ ? rebuild(column) : store(column, node);
}

void Shares::store(const ResourceColumn& column, NodeId node) {
  const int64_t size = column.allocatable[node];
  assert(size <= 0 || size >= smallest_);
  const double inverse = size > 0 ? 1 / static_cast<double>(size) : 0;
  const auto left = [inverse](int64_t used) -> uint16_t {
    return kWholeNode - at_most(static_cast<double>(used) * inverse * kWholeNode, kWholeNode);
  };
  inverse_size_[node] = at_most(static_cast<double>(smallest_) * inverse * kOne, UINT16_MAX);
  const auto differs = [&] { return unrequested_[node] != unrequested_non_zero_[node] ? 1 : 0; };
  differing_ -= differs();
  unrequested_[node] = left(column.requested[node]);
  unrequested_non_zero_[node] = left(column.non_zero[node]);
  differing_ += differs();
}

// The request, the inverse size and their product are each rounded down, and so is the share in use. Each
// loses at most a step and a hair, and two of them a 65,536th less, which outweighs the hairs.
std::optional<ShareLeft> Shares::left_with(Sum sum, int64_t request) const {
  const double share = static_cast<double>(request) / static_cast<double>(smallest_) * kWholeNode;
  if (share >= kLargestFactor * kOne) return std::nullopt;
  const auto factor = static_cast<uint16_t>(share / kOne + 1);
  return ShareLeft{(sum == Sum::Requested || differing_ == 0 ? unrequested_ : unrequested_non_zero_).data(),
                   inverse_size_.data(),
                   at_most(factor == 1 ? share : share / factor, UINT16_MAX),
                   factor,
                   static_cast<uint16_t>(factor == 1 ? UINT16_MAX : UINT16_MAX / factor),
                   slack_for(factor)};
}

}  // namespace berth::cluster
