// Nodes with far more pods than their peers, and the evictions that would level them.
#include <map>
#include <queue>

#include "analysis/audit/safe_eviction.h"
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"
#include "plugins/resources/missing_requests.h"
#include "simulation/pod_removal.h"
#include "simulation/resource_claims.h"

namespace berth::analysis {
namespace {

// A smaller pile is only a warning.
constexpr int64_t kHarmfulExcess = 20;

// The others are on every node, or are on their way out.
bool could_be_elsewhere(const Pod& pod) { return !pod.meta.terminating && !is_node_bound(pod); }

// The moves are made in the cluster, so that each later one, for any node, is decided in their light.
class Leveller {
 public:
  explicit Leveller(const Survey& survey)
      : survey_(survey),
        nodes_(survey.cluster.nodes()),
        judge_(survey),
        transaction_(survey.cluster),
        counts_(nodes_.capacity()) {
    for (const NodeId node : nodes_.present()) {
      counts_[node] = std::ranges::count_if(nodes_.pods(node),
                                            [](const PodInfo* pod) { return could_be_elsewhere(*pod->pod); });
    }
    norms_ = survey.peers.norms(counts_);
  }

  // The pile that is furthest from level gives up the next pod, so that none is emptied into another.
  std::vector<Finding> run() {
    std::vector<Pile> piles = find_piles();
    std::priority_queue<std::pair<int64_t, size_t>> queue;
    int64_t work = 0;
    for (size_t index = 0; index < piles.size(); ++index) {
      queue.emplace(piles[index].excess, index);
      work += piles[index].excess;
    }
    for (int64_t done = 0; !queue.empty(); ++done) {
      survey_.setup.meter("Levelling pile-ups", std::min(done, work), work);
      const size_t index = queue.top().second;
      queue.pop();
      Pile& pile = piles[index];
      try_next(pile);
      if (excess_on(pile.node) > 0 && !pile.untried.empty()) queue.emplace(excess_on(pile.node), index);
    }
    std::vector<Finding> findings;
    for (Pile& pile : piles) findings.push_back(conclude(std::move(pile)));
    return findings;
  }

 private:
  struct Pile {
    NodeId node;
    Finding finding;
    std::vector<PodPtr> untried;  // the next is last
    int64_t excess;               // before any move
    bool is_large;
    int64_t unjudged = 0;
    std::map<EvictionRisk, int64_t> unsafe;
    int64_t unsafe_but_placeable = 0;  // the scheduler would put their copies somewhere better
  };

  int64_t excess_on(NodeId node) const { return counts_[node] - norms_[node].level; }

  std::vector<Pile> find_piles() const {
    std::vector<Pile> piles;
    for (const Footprint& each : survey_.census.nodes) {
      const NodeId node = nodes_.find(each.name);
      if (counts_[node] <= norms_[node].limit() || excess_on(node) <= 0) continue;
      piles.push_back({node, describe(node), candidates(node), excess_on(node),
                       counts_[node] - norms_[node].usual >= kHarmfulExcess});
    }
    return piles;
  }

  void try_next(Pile& pile) {
    const PodPtr pod = std::move(pile.untried.back());
    pile.untried.pop_back();
    Engine* engine = survey_.schedulers.find(*pod);
    if (engine == nullptr) {
      ++pile.unjudged;
      return;
    }
    tl::expected<SafeEviction, EvictionRisk> eviction = judge_.judge(pod);
    const PodPtr successor = eviction ? eviction->replacement : successor_copy(survey_.cluster, *pod);
    Cluster::Transaction trial(survey_.cluster);
    survey_.cluster.erase(Kind::Pod, pod->meta.key());
    release_resource_claims(survey_.cluster, *pod);
    const std::optional<Placement> placement = better_place(*engine, successor, pile.node);
    if (!eviction) {
      ++pile.unsafe[eviction.error()];
      if (placement) ++pile.unsafe_but_placeable;
    } else if (placement) {
      remove_pod(survey_.cluster, pod, RemovalCause::Eviction);
      survey_.cluster.assume(*placement);
      trial.commit();
      --counts_[pile.node];
      ++counts_[nodes_.find(placement->node)];
      pile.finding.moves.push_back({pod, placement->node, std::move(eviction->caveat)});
    }
  }

  // Where the scheduler would put most of the pods back, their affinity or their requests ask for the pile.
  Finding conclude(Pile pile) const {
    const auto moves = std::ssize(pile.finding.moves);
    if (pile.is_large && 2 * (moves + pile.unjudged + pile.unsafe_but_placeable) >= pile.excess)
      pile.finding.severity = Severity::Error;
    if (pile.unjudged > 0)
      pile.finding.evidence.push_back(counted(pile.unjudged, "pod") + " of another scheduler, not tried");
    // Once the pile is level, the pods that are left have not all been looked at.
    if (excess_on(pile.node) <= 0) pile.unsafe.clear();
    for (const auto& [risk, pods] : pile.unsafe)
      pile.finding.evidence.push_back(fmt::format("{} must stay: {}", counted(pods, "pod"), text_of(risk)));
    pile.finding.remedy = remedy(pile);
    return std::move(pile.finding);
  }

  Finding describe(NodeId node) const {
    std::vector<PodPtr> pods;
    for (const PodInfo* pod : nodes_.pods(node)) pods.push_back(pod->pod);
    const Norm& norm = norms_[node];
    const int64_t others = std::ssize(pods) - counts_[node];
    const auto without =
        std::ranges::count_if(nodes_.pods(node), [](const PodInfo* pod) { return lacks_requests(*pod); });
    return {
        .subject = fmt::format("Node/{}", nodes_.name(node)),
        .message = fmt::format(
            "it holds {} pods{}, where {} is usual", counts_[node],
            others > 0 ? fmt::format(" besides {} that are tied to it or leaving", others) : "", norm.usual),
        .evidence = {fmt::format("of {} like it, {} hold at most {} for its size",
                                 counted(norm.peers, "node"), norm.is_median ? "half" : "three in four",
                                 norm.usual),
                     fmt::format("{} of its pods lack a cpu or a memory request", without),
                     "they are " + owners_text(survey_.cluster, pods)},
        .weight = static_cast<double>(counts_[node])};
  }

  // The least harmful last: those that the scheduler cannot see, of low priority, and new.
  std::vector<PodPtr> candidates(NodeId node) const {
    std::vector<std::pair<PodPtr, bool>> ranked;
    for (const PodInfo* pod : nodes_.pods(node)) {
      if (could_be_elsewhere(*pod->pod)) ranked.emplace_back(pod->pod, lacks_requests(*pod));
    }
    std::ranges::sort(ranked, std::greater(), [](const std::pair<PodPtr, bool>& each) {
      const Pod& pod = *each.first;
      return std::tuple(!each.second, pod.priority(), -pod.meta.created.time_since_epoch(),
                        pod.meta.ns.view(), pod.meta.name.view());
    });
    std::vector<PodPtr> pods;
    pods.reserve(ranked.size());
    for (auto& [pod, lacks] : ranked) pods.push_back(std::move(pod));
    return pods;
  }

  // Where the scheduler would put a pod's successor. Nothing if that is no better than where the pod was.
  std::optional<Placement> better_place(Engine& engine, const PodPtr& successor, NodeId from) {
    if (!successor->node_name.empty()) return std::nullopt;
    Decision decision = engine.decide(successor);
    const NodeId to = decision.failure ? from : nodes_.find(decision.placement.node);
    if (to == from || !is_better(to, from)) return std::nullopt;
    return std::move(decision.placement);
  }

  bool is_better(NodeId to, NodeId from) const {
    const auto density = [&](NodeId node, int change) {
      return static_cast<double>(counts_[node] + change) / survey_.peers.size(node);
    };
    return density(to, 1) <= density(from, -1);
  }

  std::string remedy(const Pile& pile) const {
    constexpr std::string_view kPrevention =
        "Requests, or berth's PodDensity, keep the pile from forming again.";
    const std::string next =
        pile.unsafe_but_placeable > 0 && !pile.unsafe.empty()
            ? fmt::format("Leave the pods that must stay to their owners, to make again elsewhere. {}",
                          kPrevention)
            : "Check the pods' affinity, selectors and volumes, and the room elsewhere.";
    const auto moves = std::ssize(pile.finding.moves);
    if (moves == 0) return "No eviction is known to be safe and to send a pod anywhere better. " + next;
    const std::string evict = fmt::format(
        "Evict {}, which leaves {}. Take one of a workload at a time, and wait until its replacement is "
        "ready.",
        counted(moves, "pod"), counts_[pile.node]);
    if (excess_on(pile.node) > 0) return fmt::format("{} No other is safe and would help. {}", evict, next);
    return fmt::format("{} {}", evict, kPrevention);
  }

  const Survey& survey_;
  const NodeTable& nodes_;
  EvictionJudge judge_;
  Cluster::Transaction transaction_;
  std::vector<int64_t> counts_;
  std::vector<Norm> norms_;
};

}  // namespace

std::vector<Finding> find_pile_ups(const Survey& survey) { return Leveller(survey).run(); }

}  // namespace berth::analysis
