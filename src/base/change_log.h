// The latest changes to something, so that a cache of it can be patched instead of rebuilt.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace berth::base {

template <class Change, size_t kCapacity>
class ChangeLog {
 public:
  // The version of a cache that holds nothing yet.
  static constexpr uint64_t kNever = 0;

  uint64_t version() const {
    seen_ = true;
    return first_ + recorded_;
  }

  void record(const Change& change) {
    if (ring_.size() < kCapacity) ring_.emplace_back();
    ring_[recorded_++ % kCapacity] = change;
    seen_ = false;
  }

  // For a change that says only where to look again: it need not follow itself unless a cache came between.
  [[gnu::always_inline]] void record_once(const Change& change) {
    if (seen_ || ring_[(recorded_ - 1) % kCapacity] != change) record(change);
  }

  // Makes every cache rebuild.
  void invalidate() {
    first_ = version() + 1;
    recorded_ = 0;
  }

  // Calls apply(change) for each change since the version. Returns false, having called nothing, if they are
  // no longer all known or are more than most.
  template <class Apply>
  bool replay(uint64_t since, size_t most, Apply apply) const {
    if (since < first_ || version() - since > most || version() - since > kCapacity) return false;
    for (uint64_t i = since - first_; i < recorded_; ++i) apply(ring_[i % kCapacity]);
    return true;
  }

 private:
  std::vector<Change> ring_;
  uint64_t first_ = kNever + 1;
  uint64_t recorded_ = 0;
  mutable bool seen_ = true;  // the version has been asked for since the last change
};

}  // namespace berth::base
