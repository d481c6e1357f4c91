// Nodes with far more pods than their peers, and the evictions that would level them.
#include <queue>

#include "analysis/audit/survey.h"
#include "analysis/displacement.h"
#include "base/format.h"
#include "base/text.h"
#include "plugins/missing_requests.h"

namespace berth {
namespace {

// A smaller pile is only a warning.
constexpr int64_t kHarmfulExcess = 20;

// The others are on every node, or are on their way out.
bool could_be_elsewhere(const Pod& pod) {
  return !pod.meta.terminating && sequel_of(pod) != Sequel::NodeBound;
}

std::string eviction_caveat(const Survey& survey, const Pod& pod) {
  if (pod.meta.controller.is_default()) return "no controller would make it again";
  for (const PodGroup* budget : survey.cluster.objects().selecting(Kind::PodDisruptionBudget, pod.meta)) {
    if (survey.blocking_budgets.contains(budget->meta.key()))
      return fmt::format("the budget {} allows no eviction now", budget->meta.name);
  }
  return pod.has_empty_dir || pod.has_host_path ? "its data on the node stays behind" : "";
}

// The moves are made in the cluster, so that each later one, for any node, is decided in their light.
class Leveller {
 public:
  explicit Leveller(const Survey& survey)
      : survey_(survey),
        nodes_(survey.cluster.nodes()),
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
    std::vector<Move> untried;  // the next is last
    int64_t excess;             // before any move
    bool is_large;
    int64_t unjudged = 0;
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
    Move move = std::move(pile.untried.back());
    pile.untried.pop_back();
    if (Engine* engine = survey_.schedulers.find(*move.pod)) {
      move.to = try_move(*engine, move.pod, pile.node);
      if (!move.to.empty()) pile.finding.moves.push_back(std::move(move));
    } else {
      ++pile.unjudged;
    }
  }

  // Where the scheduler would put most of the pods back, their affinity or their requests ask for the pile.
  Finding conclude(Pile pile) const {
    const auto moves = std::ssize(pile.finding.moves);
    if (pile.is_large && 2 * (moves + pile.unjudged) >= pile.excess) pile.finding.severity = Severity::Error;
    if (pile.unjudged > 0)
      pile.finding.evidence.push_back(counted(pile.unjudged, "pod") + " of another scheduler, not tried");
    pile.finding.remedy = remedy(pile.node, moves);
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

  // The least harmful last: those that nothing stands in the way of, that the scheduler cannot see, of low
  // priority, and new.
  std::vector<Move> candidates(NodeId node) const {
    std::vector<std::pair<Move, bool>> ranked;
    for (const PodInfo* pod : nodes_.pods(node)) {
      if (could_be_elsewhere(*pod->pod))
        ranked.emplace_back(Move{pod->pod, {}, eviction_caveat(survey_, *pod->pod)}, lacks_requests(*pod));
    }
    std::ranges::sort(ranked, std::greater(), [](const std::pair<Move, bool>& each) {
      const Pod& pod = *each.first.pod;
      return std::tuple(!each.first.caveat.empty(), !each.second, pod.priority(),
                        -pod.meta.created.time_since_epoch(), pod.meta.ns.view(), pod.meta.name.view());
    });
    std::vector<Move> moves;
    for (auto& [move, lacks] : ranked) moves.push_back(std::move(move));
    return moves;
  }

  // Returns the pod's new node. If that would be no better than the old, the pod stays, and it returns none.
  Symbol try_move(Engine& engine, const PodPtr& pod, NodeId from) {
    const PodPtr successor = successor_copy(survey_.cluster, *pod);
    if (!successor->node_name.empty()) return {};
    survey_.cluster.erase(Kind::Pod, pod->meta.key());
    const Decision decision = engine.decide(successor);
    const NodeId to = decision.failure ? from : nodes_.find(decision.placement.node);
    if (to == from || !is_better(to, from)) {
      survey_.cluster.put(pod);
      return {};
    }
    survey_.cluster.assume(decision.placement);
    --counts_[from];
    ++counts_[to];
    return decision.placement.node;
  }

  bool is_better(NodeId to, NodeId from) const {
    const auto density = [&](NodeId node, int change) {
      return static_cast<double>(counts_[node] + change) / survey_.peers.size(node);
    };
    return density(to, 1) <= density(from, -1);
  }

  std::string remedy(NodeId node, int64_t moves) const {
    constexpr std::string_view kCheck =
        "Check the pods' affinity, selectors and volumes, and the room elsewhere.";
    if (moves == 0) return fmt::format("No eviction is known to send a pod anywhere better. {}", kCheck);
    const std::string evict = fmt::format("Evict {}, which leaves {}.", counted(moves, "pod"), counts_[node]);
    if (excess_on(node) > 0) return fmt::format("{} No other would help. {}", evict, kCheck);
    return evict + " Requests, or berth's PodDensity, keep the pile from forming again.";
  }

  const Survey& survey_;
  const NodeTable& nodes_;
  Cluster::Transaction transaction_;
  std::vector<int64_t> counts_;
  std::vector<Norm> norms_;
};

}  // namespace

std::vector<Finding> find_pile_ups(const Survey& survey) { return Leveller(survey).run(); }

}  // namespace berth
