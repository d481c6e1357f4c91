// Finds fixes, and proves each by playing the whole apply again. For the cluster's thread.
#pragma once

#include "analysis/fixes.h"
#include "analysis/play.h"

namespace berth {

class FixSearch {
 public:
  explicit FixSearch(const Setup& setup) : setup_(setup) {}

  // For the manifest of that index, which must have its document. None if it passes as it is.
  std::vector<Fix> fixes(const std::vector<Manifest>& manifests, size_t index);
  // Whether it has done so much work that a command should ask no more of it.
  bool is_spent() const { return work_ > kMostWork; }

 private:
  static constexpr int64_t kMostWork = 300'000;

  Setup setup_;
  int64_t work_ = 0;
};

}  // namespace berth
