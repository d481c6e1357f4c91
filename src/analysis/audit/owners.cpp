#include "analysis/audit/owners.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {

std::string owners_text(const Cluster& cluster, std::span<const PodPtr> pods) {
  constexpr size_t kMost = 3;
  Map<Owner, int64_t> counts;
  for (const PodPtr& pod : pods) ++counts[owner_of(cluster, *pod)];
  std::vector<std::pair<int64_t, Owner>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [owner, count] : counts) ranked.emplace_back(-count, owner);
  const std::span shown = std::span(ranked).first(std::min(kMost, ranked.size()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(shown));
  std::vector<std::string> parts;
  for (const auto& [negated, owner] : shown)
    parts.push_back(owner.kind == "Pod" ? owner.subject()
                                        : fmt::format("{} ({})", owner.subject(), -negated));
  return join(parts, ", ") +
         (ranked.size() > kMost ? fmt::format(" and {} more", ranked.size() - kMost) : "");
}

Owners::Owners(const Cluster& cluster, std::span<const PodPtr> waiting) {
  const auto add = [&](const PodPtr& pod) {
    if (!pod->meta.terminating && !pod->meta.controller.is_default())
      pods_[owner_of(cluster, *pod)].push_back(pod);
  };
  cluster.pods().for_each([&](const PodInfo& placed) { add(placed.pod); });
  for (const PodPtr& pod : waiting) add(pod);
}

}  // namespace berth::analysis
