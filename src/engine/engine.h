// Decides where one pod goes under one profile. It reads the cluster and never changes it, and knows no
// clock. For the cluster's thread. The cluster must outlive it.
#pragma once

#include "api/core/pod_signature.h"
#include "base/random.h"
#include "engine/advice.h"
#include "engine/explanation.h"
#include "engine/pod_budget.h"
#include "engine/preemption.h"

namespace berth::engine {

// How one member is decided about, amid the search for its gang.
struct MemberTerms {
  const NodeSet* only = nullptr;
  bool packs = false;      // the fullest node wins, whatever the scores
  bool diagnoses = false;  // else a failure says nothing
  bool preempts = false;   // only if it diagnoses, and if the profile does
};

class Engine {
 public:
  // The seed breaks ties.
  Engine(const Cluster& cluster, const Profile& profile, uint64_t seed);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() = default;

  // Whether scheduling gates keep the pod from being tried.
  bool is_gated(const Pod& pod) const { return honours_gates_ && !pod.spec->scheduling_gates.empty(); }

  // The best of all nodes, or why there is none and what preemption could do. The pod must not be in the
  // cluster. Its status.nominatedNodeName is tried first. A heavy pod may fail as over its budget.
  Decision decide(const PodPtr& pod, Effort effort = Effort::Full) { return decide(pod, nullptr, effort); }
  // False if the node's own labels, taints or cordon keep the pod off it, whatever else is so.
  bool node_allows(const PodPtr& pod, NodeId node);
  // Of the last decision, before the cluster changes; empty if that placed nothing. It scores at most count
  // nodes, and leaves out what extenders said.
  Reasoning reasoning(size_t count);
  // Filter::add_grounds(), for a plugin that the failure of the last decision names.
  bool add_grounds(std::string_view plugin, std::vector<NodeCountsPtr>& counts) const {
    return filtering_.add_grounds(plugin, counts);
  }
  // A decision with nothing cut short.
  Explanation explain(const PodPtr& pod);
  // The same decision, in memory that does not grow with the cluster.
  Explanation explain(const PodPtr& pod, const Summary& summary);
  // What that says of these nodes, which must be present, and no decision.
  std::vector<NodeVerdict> verdicts(const PodPtr& pod, const NodeSet& nodes);

  // For a caller that asks extenders in between, while the cluster goes on changing: the nodes that the pod
  // fits, its nominated node first and then by falling total; and the decision, made afresh, with what they
  // said.
  std::vector<Symbol> rank(const PodPtr& pod);
  Decision decide(const PodPtr& pod, const Advice& advice) { return decide(pod, &advice, Effort::Full); }

  // Where the next tie falls. A trial that is undone puts it back, and so leaves no trace.
  Random& random() { return random_; }
  int64_t preemption_trials() const { return preempting_.nodes_tried(); }

  // For engine/gangs.
  struct Vacancy {
    NodeId node = kNoNode;
    bool is_free_now = false;
  };
  bool preempts() const { return preempts_; }
  Decision decide_member(const PodPtr& pod, const MemberTerms& terms);
  // Whether pods that were preempted there have yet to go, or to free their devices.
  bool awaits_victims(const PodPtr& pod, NodeId node);
  // The first of the nodes that the pod would fit once those of its pods had left.
  std::optional<Vacancy> first_vacancy(const PodPtr& pod, std::span<const NodeId> nodes,
                                       FunctionRef<bool(const Pod&)> leaves);

 private:
  static constexpr MemberTerms kAlone{.diagnoses = true, .preempts = true};
  // In place of a plugin's.
  static constexpr std::string_view kBudgetName = "Budget";
  // With its minute, since the cluster changes.
  using Attempt = std::pair<PodSignature, int64_t>;

  // Returns false if the work was cut short.
  bool within_budget(const Pod& pod, Effort effort, FunctionRef<void()> work);
  Reason over_budget(const Pod& pod) const;
  Decision decide(const PodPtr& pod, const Advice* advice, Effort effort);
  Decision decide_freely(const PodPtr& pod, const Advice* advice);
  Rejection start(const PodPtr& pod);
  // The pod's feasible nodes, scored. Nothing if it is over its budget.
  std::optional<NodeSet> score_feasible(const PodPtr& pod);
  // After that.
  NodeVerdict verdict_on(NodeId node, const std::optional<NodeSet>& feasible, const Pod& pod);
  void add_best(Explanation& explanation, const std::optional<NodeSet>& feasible, const Symbol& with);
  const Verdicts& filter(Verdicts::Keep keep, const Advice* advice);
  const NodeSet& best(const NodeSet& feasible, const Advice* advice);
  const NodeSet& fullest(const NodeSet& feasible);
  NodeId usable_nomination(const Advice* advice);
  Failure diagnose(const Rejection& refusal, const Advice* advice);

  const Cluster& cluster_;
  bool honours_gates_;
  bool preempts_;
  Filtering filtering_;
  Scoring scoring_;
  Random random_;
  Preempting preempting_{cluster_, filtering_, random_};
  MemberTerms terms_ = kAlone;
  PodInfo pod_;
  NodeId winner_ = kNoNode;  // of the last decision
  NodeSet advised_best_;
  Attempt last_over_budget_;  // so that its replicas do not each spend the budget
};

}  // namespace berth::engine
