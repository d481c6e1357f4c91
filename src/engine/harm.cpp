#include "engine/harm.h"

#include <cassert>

#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

// Added to each victim's priority, so that one more victim never lowers the sum.
constexpr int64_t kMakesPositive = int64_t{1} << 31;
constexpr size_t kMostRankedResources = 16;

}  // namespace

Harm harm_of(const Candidate& candidate) {
  assert(!candidate.victims.empty());
  const Pod& first = *candidate.victims.front().pod;
  Harm harm{candidate.budget_violations, first.priority(), 0, std::ssize(candidate.victims),
            -start_of(first).time_since_epoch()};
  for (const Victim& victim : candidate.victims) harm.priority_sum += victim.pod->priority() + kMakesPositive;
  const VictimSum& more = candidate.elsewhere;
  harm.broken_budgets += more.budget_violations;
  harm.highest_priority = std::max(harm.highest_priority, more.highest_priority);
  harm.priority_sum += more.priority_sum + more.count * kMakesPositive;
  harm.victims += more.count;
  return harm;
}

void HarmBounds::start(int32_t priority, const Amounts& needs) {
  const Usage& usage = cluster_.usage();
  const bool patched = usage.changes().replay(version_, SIZE_MAX, [this](NodeId node) {
    for (const auto& entry : rankings_) (*entry.second)[node].clear();
  });
  if (!patched || rankings_.size() > kMostRankedResources) rankings_.clear();
  version_ = usage.changes().version();

  const auto need_of = [&](const Amount& amount) {
    auto& rankings = rankings_[amount.resource];
    if (!rankings) rankings = std::make_unique<std::vector<PodsByImportance>>(cluster_.nodes().capacity());
    return Need{amount.resource, amount.value, &usage[amount.resource].free, rankings.get()};
  };
  priority_ = priority;
  any_pod_ = need_of({resource::pods()});
  needs_.clear();
  std::ranges::transform(needs, std::back_inserter(needs_), need_of);
}

const HarmBounds::PodsByImportance& HarmBounds::ranking(const Need& need, NodeId node) {
  // Nodes are asked about in order, and their rankings lie far apart.
  constexpr size_t kAhead = 8;
  if (node + kAhead < need.rankings->size()) {
    const PodsByImportance& later = (*need.rankings)[node + kAhead];
    for (size_t i = 0; i < std::min<size_t>(later.size(), kAhead); i += 2) __builtin_prefetch(&later[i]);
  }
  PodsByImportance& ranked = (*need.rankings)[node];
  if (!ranked.empty()) return ranked;
  ranked.reserve(cluster_.nodes().pods(node).size());
  for (const PodInfo* pod : cluster_.nodes().pods(node)) {
    const int64_t amount = amount_of(pod->demand->requested, need.resource);
    ranked.push_back({amount, amount, start_of(*pod->pod), pod->pod->priority()});
  }
  std::ranges::sort(ranked, [](const RankedPod& a, const RankedPod& b) {
    return std::tie(a.priority, b.start) < std::tie(b.priority, a.start);
  });
  for (size_t i = 1; i < ranked.size(); ++i) {
    ranked[i].freed = std::min(ranked[i].freed + ranked[i - 1].freed, kLargestAmount);
    ranked[i].largest = std::max(ranked[i].largest, ranked[i - 1].largest);
  }
  for (size_t i = ranked.size(); i-- > 1;) {
    if (ranked[i - 1].priority == ranked[i].priority) ranked[i - 1].largest = ranked[i].largest;
  }
  return ranked;
}

// The pods below the first pod that frees enough do not suffice, so one victim is at least as important as
// that pivot. If none has a higher priority, it also takes a certain number of them.
std::optional<Harm> HarmBounds::least(NodeId node) {
  std::optional<Harm> bound;
  const auto raise = [&](const Need& need, int64_t lacking) {
    const PodsByImportance& ranked = ranking(need, node);
    const auto pivot =
        std::ranges::find_if(ranked, [=](const RankedPod& pod) { return pod.freed >= lacking; });
    if (pivot == ranked.end() || pivot->priority >= priority_) return false;
    const int64_t victims = lacking <= pivot->largest ? 1 : (lacking - 1) / pivot->largest + 1;
    const int64_t sum = pivot->priority + (victims - 1) * ranked.front().priority + victims * kMakesPositive;
    const Harm harm{0, pivot->priority, sum, victims, -pivot->start.time_since_epoch()};
    if (!bound || harm.highest_priority > bound->highest_priority) {
      bound = harm;
    } else if (harm.highest_priority == bound->highest_priority) {
      bound = {0, harm.highest_priority, std::max(sum, bound->priority_sum),
               std::max(victims, bound->victims), std::max(harm.seniority, bound->seniority)};
    }
    return true;
  };
  for (const Need& need : needs_) {
    const int64_t lacking = need.amount - (*need.free)[node];
    if (lacking > 0 && !raise(need, lacking)) return std::nullopt;
  }
  if (!bound) raise(any_pod_, 1);
  return bound;
}

}  // namespace berth::engine
