#include "analysis/audit/owners.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {

std::vector<std::pair<Owner, int64_t>> count_by_owner(const Cluster& cluster, std::span<const PodPtr> pods) {
  Map<Owner, int64_t> counts;
  for (const PodPtr& pod : pods) ++counts[owner_of(cluster, *pod)];
  std::vector<std::pair<Owner, int64_t>> ranked(counts.begin(), counts.end());
  std::ranges::sort(ranked, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  return ranked;
}

std::string owners_text(const Cluster& cluster, std::span<const PodPtr> pods) {
  constexpr size_t kMost = 3;
  const std::vector<std::pair<Owner, int64_t>> ranked = count_by_owner(cluster, pods);
  std::vector<std::string> parts;
  for (const auto& [owner, count] : std::span(ranked).first(std::min(kMost, ranked.size())))
    parts.push_back(owner.kind == "Pod" ? owner.subject() : fmt::format("{} ({})", owner.subject(), count));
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
