#include "engine/harm.h"

#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth {
namespace {

// Added to each victim's priority, so that one more victim never lowers the sum.
constexpr int64_t kMakesPositive = int64_t{1} << 31;
constexpr size_t kMostLadderResources = 16;

}  // namespace

Harm harm_of(const Candidate& candidate) {
  const Pod& first = *candidate.victims.front().pod;
  Harm harm{candidate.budget_violations, first.priority(), 0, std::ssize(candidate.victims),
            -start_of(first).time_since_epoch()};
  for (const Victim& victim : candidate.victims) harm.priority_sum += victim.pod->priority() + kMakesPositive;
  return harm;
}

void HarmBounds::start(int32_t priority, const Amounts& needs) {
  const Usage& usage = cluster_.usage();
  const bool patched = usage.changes().replay(version_, SIZE_MAX, [this](NodeId node) {
    for (const auto& entry : ladders_) (*entry.second)[node].clear();
  });
  if (!patched || ladders_.size() > kMostLadderResources) ladders_.clear();
  version_ = usage.changes().version();

  const auto need_of = [&](const Amount& amount) {
    auto& ladders = ladders_[amount.resource];
    if (!ladders) ladders = std::make_unique<std::vector<Ladder>>(cluster_.nodes().capacity());
    return Need{amount.resource, amount.value, &usage[amount.resource].free, ladders.get()};
  };
  priority_ = priority;
  any_pod_ = need_of({resource::pods()});
  needs_.clear();
  std::ranges::transform(needs, std::back_inserter(needs_), need_of);
}

const HarmBounds::Ladder& HarmBounds::ladder(const Need& need, NodeId node) {
  // Nodes are asked about in order, and their ladders lie far apart.
  constexpr size_t kAhead = 8;
  if (node + kAhead < need.ladders->size()) {
    const Ladder& later = (*need.ladders)[node + kAhead];
    for (size_t i = 0; i < std::min<size_t>(later.size(), kAhead); i += 2) __builtin_prefetch(&later[i]);
  }
  Ladder& rungs = (*need.ladders)[node];
  if (!rungs.empty()) return rungs;
  rungs.reserve(cluster_.nodes().pods(node).size());
  for (const PodInfo* pod : cluster_.nodes().pods(node)) {
    const int64_t amount = amount_of(pod->demand->requested, need.resource);
    rungs.push_back({amount, amount, start_of(*pod->pod), pod->pod->priority()});
  }
  std::ranges::sort(rungs, [](const Rung& a, const Rung& b) {
    return std::tie(a.priority, b.start) < std::tie(b.priority, a.start);
  });
  for (size_t i = 1; i < rungs.size(); ++i) {
    rungs[i].freed = std::min(rungs[i].freed + rungs[i - 1].freed, kLargestAmount);
    rungs[i].largest = std::max(rungs[i].largest, rungs[i - 1].largest);
  }
  for (size_t i = rungs.size(); i-- > 1;) {
    if (rungs[i - 1].priority == rungs[i].priority) rungs[i - 1].largest = rungs[i].largest;
  }
  return rungs;
}

// The pods below the first rung that frees enough do not suffice, so one victim is at least as important as
// that pivot. If none has a higher priority, it also takes a certain number of them.
std::optional<Harm> HarmBounds::least(NodeId node) {
  std::optional<Harm> bound;
  const auto raise = [&](const Need& need, int64_t lacking) {
    const Ladder& rungs = ladder(need, node);
    const auto pivot = std::ranges::find_if(rungs, [=](const Rung& rung) { return rung.freed >= lacking; });
    if (pivot == rungs.end() || pivot->priority >= priority_) return false;
    const int64_t victims = lacking <= pivot->largest ? 1 : (lacking - 1) / pivot->largest + 1;
    const int64_t sum = pivot->priority + (victims - 1) * rungs.front().priority + victims * kMakesPositive;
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

}  // namespace berth
