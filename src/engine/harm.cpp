#include "engine/harm.h"

#include <cassert>

#include "base/prefetch.h"
#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

// Added to each victim's priority, so that one more victim never lowers the sum.
constexpr int64_t kMakesPositive = int64_t{1} << 31;
constexpr size_t kMostRankedResources = 16;

// Both are bounds of the same victims.
void tighten(std::optional<Harm>& bound, const Harm& other) {
  if (!bound || other.highest_priority > bound->highest_priority) {
    bound = other;
  } else if (other.highest_priority == bound->highest_priority) {
    bound = {0, other.highest_priority, std::max(other.priority_sum, bound->priority_sum),
             std::max(other.victims, bound->victims), std::max(other.seniority, bound->seniority)};
  }
}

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
    for (size_t i = 0; i < std::min<size_t>(later.size(), kAhead); i += 2) prefetch_line(&later[i]);
  }
  PodsByImportance& ranked = (*need.rankings)[node];
  if (!ranked.empty()) return ranked;
  ranked.reserve(cluster_.nodes().pods(node).size());
  for (const PodInfo* pod : cluster_.nodes().pods(node)) {
    const int64_t amount = amount_of(pod->demand->requested, need.resource);
    ranked.push_back(
        {amount, 0, 0, start_of(*pod->pod), pod->pod->priority(), static_cast<uint32_t>(ranked.size())});
  }
  std::ranges::sort(ranked, [](const RankedPod& a, const RankedPod& b) {
    return std::tie(a.priority, b.start) < std::tie(b.priority, a.start);
  });
  add_up(ranked);
  return ranked;
}

void HarmBounds::add_up(PodsByImportance& ranked) {
  int64_t freed = 0;
  int64_t largest = 0;
  for (RankedPod& pod : ranked) {
    pod.freed = freed = std::min(freed + pod.amount, kLargestAmount);
    pod.largest = largest = std::max(largest, pod.amount);
  }
  for (size_t i = ranked.size(); i-- > 1;) {
    if (ranked[i - 1].priority == ranked[i].priority) ranked[i - 1].largest = ranked[i].largest;
  }
}

template <class Visit>
bool HarmBounds::for_each_shortage(NodeId node, Visit visit) const {
  bool is_short = false;
  for (const Need& need : needs_) {
    const int64_t lacking = need.amount - (*need.free)[node];
    if (lacking <= 0) continue;
    if (!visit(need, lacking)) return false;
    is_short = true;
  }
  return is_short || visit(any_pod_, 1);
}

// The pods below the first pod that frees enough do not suffice, so one victim is at least as important as
// that pivot. If none has a higher priority, it also takes a certain number of them.
inline bool HarmBounds::raise(std::optional<Harm>& bound, const PodsByImportance& ranked,
                              int64_t lacking) const {
  const auto pivot = std::ranges::find_if(ranked, [=](const RankedPod& pod) { return pod.freed >= lacking; });
  if (pivot == ranked.end() || pivot->priority >= priority_) return false;
  const int64_t victims = lacking <= pivot->largest ? 1 : (lacking - 1) / pivot->largest + 1;
  const int64_t sum = pivot->priority + (victims - 1) * ranked.front().priority + victims * kMakesPositive;
  tighten(bound, {0, pivot->priority, sum, victims, -pivot->start.time_since_epoch()});
  return true;
}

std::optional<Harm> HarmBounds::least(NodeId node) {
  std::optional<Harm> bound;
  const bool has_room = for_each_shortage(
      node, [&](const Need& need, int64_t lacking) { return raise(bound, ranking(need, node), lacking); });
  return has_room ? bound : std::nullopt;
}

int64_t HarmBounds::fewest_guarded(const PodsByImportance& ranked, const GuardedPods::Marks& guarded,
                                   int64_t lacking) const {
  int64_t largest = 1;
  for (const RankedPod& pod : ranked) {
    if (pod.priority >= priority_) break;
    if (guarded[pod.position]) {
      largest = std::max(largest, pod.amount);
    } else if ((lacking -= pod.amount) <= 0) {
      return 0;
    }
  }
  return lacking <= largest ? 1 : (lacking - 1) / largest + 1;
}

// Victims that break no budget are all unguarded. If they break some, one is at least as important as the
// guarded pod of that rank.
Harm HarmBounds::least(NodeId node, const GuardedPods::Marks& guarded) {
  if (guarded.none()) return *least(node);
  int64_t broken = 0;
  const PodsByImportance* pods = nullptr;
  for_each_shortage(node, [&](const Need& need, int64_t lacking) {
    pods = &ranking(need, node);
    broken = std::max(broken, fewest_guarded(*pods, guarded, lacking));
    return true;
  });
  const auto is_guarded = [&](const RankedPod& pod) { return guarded[pod.position]; };
  std::optional<Harm> bound;
  if (broken == 0) {
    for_each_shortage(node, [&](const Need& need, int64_t lacking) {
      subset_.clear();
      std::ranges::remove_copy_if(ranking(need, node), std::back_inserter(subset_), is_guarded);
      add_up(subset_);
      return raise(bound, subset_, lacking);
    });
    return *bound;
  }
  bound = least(node);
  int64_t rank = 0;
  for (const RankedPod& pod : *pods) {
    if (!is_guarded(pod) || ++rank < broken) continue;
    const int64_t sum = pod.priority + (broken - 1) * pods->front().priority + broken * kMakesPositive;
    tighten(bound, {0, pod.priority, sum, broken, -pod.start.time_since_epoch()});
    break;
  }
  bound->broken_budgets = broken;
  return *bound;
}

}  // namespace berth::engine
