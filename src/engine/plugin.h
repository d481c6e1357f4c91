// What a plugin implements. An instance is made for one cluster and one engine, and keeps its own caches.
// Each is first told the pod; its other calls are about that pod, and the cluster does not change in between.
#pragma once

#include <optional>

#include "base/function_ref.h"
#include "cluster/node_counts.h"
#include "cluster/pod_info.h"
#include "engine/levels.h"
#include "engine/misses.h"
#include "engine/overlay.h"
#include "engine/verdicts.h"

namespace berth::engine {

constexpr int kMaxNodeScore = 100;

struct Prefilter {
  // If not, the filter is left out for this pod, also in preemption.
  bool applies = true;
  // Why no node can take the pod, whatever is on it.
  std::optional<Reason> rejection;
  // If given, the other nodes are not looked at.
  const NodeSet* only = nullptr;
};

// The facts behind a reason, for a person. They may name taints and other tenants' pods, unlike the reason's
// message.
struct Detail {
  std::string text;
  // From just above 0 for a near miss, to 1 for a rule that has no degrees.
  double distance = 1;
  // Whether the text quotes a label that holds the node's own name, and so differs for nodes that are alike.
  bool quotes_own_name = false;
};

inline bool holds_name(const Symbol& label, const Symbol& node) {
  return label.view().find(node.view()) != std::string_view::npos;
}

// What a filter has to say, and to do, for a pod that fits nowhere.
struct Postfilter {
  std::string_view remark;  // for the message
  // A ResourceClaim whose devices are to be given up, since they tie the pod to the wrong nodes.
  ResourceClaimPtr deallocate;
};

class Filter {
 public:
  // What a verdict on one node reads, besides the pod.
  enum class Reach : uint8_t { NodeObject, NodeAndItsPods, Cluster };

  virtual ~Filter() = default;

  // The pod outlives the calls that follow.
  virtual Prefilter prefilter(const PodInfo& pod) = 0;
  // The same rule in two forms: for all nodes at once, and for one whose pods are imagined otherwise.
  virtual void filter(Verdicts& verdicts) = 0;
  virtual Reasons fits(NodeId node, const Overlay& overlay) = 0;
  // For a reason that fits() gave.
  virtual Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) = 0;
  // Adds to each of the nodes the Miss of each of its reasons. Override it where that can do without words.
  virtual void add_misses(const NodeSet& nodes, std::span<Miss> misses) {
    const Overlay none;
    for (const NodeId node : nodes) {
      for (const Reason& reason : fits(node, none))
        misses[node].add(Miss::of(reason, detail(node, none, reason)));
    }
  }
  // For the rejection that prefilter() gave, if there is more to say than its message.
  virtual Detail rejection_detail() { return {}; }
  virtual Reach reach() const { return Reach::Cluster; }
  // If so, it is not even told of a pod that has none.
  virtual bool is_about_volumes() const { return false; }
  // Whether a verdict may be an error, which fails the pod whatever the other nodes are like.
  virtual bool may_err() const { return false; }
  // Adds the amounts that a node must have free to pass, by which preemption skips nodes.
  virtual void add_needs(Amounts& /*needs*/) const {}
  // Adds what the filter chose for the pod on its winning node. The overlay has the node's nominees.
  virtual void reserve(NodeId /*node*/, const Overlay& /*overlay*/, Placement& /*placement*/) {}
  // After a filter() that kept reasons and left no node, or after its own rejection.
  virtual Postfilter postfilter() { return {}; }
  // Whether all that it lacks on the node is held for pods that were preempted, and so will soon be free.
  virtual bool awaits_release(NodeId /*node*/, const Overlay& /*overlay*/) { return false; }
  // Adds counts such that, while they, the nodes, the namespaces and the storage objects stay as they are, it
  // goes on refusing what it refuses now, also in preemption. Returns false if it knows of none that would
  // do.
  virtual bool add_grounds(std::vector<NodeCountsPtr>& /*counts*/) const { return false; }

 protected:
  // An add_misses() that puts only the first node of each sort into words. fits() must give one reason.
  void add_misses_by_sort(const NodeSet& nodes, std::span<Miss> misses,
                          FunctionRef<uint64_t(NodeId)> sort_of);
};

// A score from 0 to kMaxNodeScore that depends only on a shape and on one node with its pods. The engine
// keeps it for each shape of pod, and asks again only about nodes in Usage::changes().
class LocalScorer {
 public:
  using Shape = std::vector<int64_t>;
  // Marks a score of score_all() as only a bound from above.
  static constexpr uint8_t kAtMost = 0x80;

  virtual ~LocalScorer() = default;

  // Appends to the shape all that it reads of the pod and of the feasible nodes as a whole. Returns false if
  // it gives this pod no score.
  virtual bool prescore(const PodInfo& pod, const NodeSet& feasible, Shape& shape) = 0;
  // The node may not be present, and then any score in range will do.
  virtual int score(NodeId node) = 0;
  // Adds the weight times each node's score to its total. Override it with add_each_score(*this, ...).
  virtual void add_scores(std::span<const NodeId> nodes, uint64_t weight, std::span<uint64_t> totals) {
    add_each_score(*this, nodes, weight, totals);
  }
  // The score of every index, which a plugin overrides with a vector loop. Where that cannot be sure of Go's
  // rounding it gives a bound, and the engine asks again if the node could win.
  virtual void score_all(std::span<uint8_t> scores) {
    for (NodeId node = 0; node < scores.size(); ++node) scores[node] = static_cast<uint8_t>(score(node));
  }
  // If it can do so in one pass: its score_all() plus the other's, with the bounds apart from the sums.
  virtual bool try_score_all_with(LocalScorer& /*other*/, std::span<uint8_t> /*sums*/, NodeSet& /*bounds*/) {
    return false;
  }

 protected:
  // With a final Scorer, there is no call for each node.
  template <class Scorer>
  static void add_each_score(Scorer& scorer, std::span<const NodeId> nodes, uint64_t weight,
                             std::span<uint64_t> totals) {
    for (size_t i = 0; i < nodes.size(); ++i)
      totals[i] += weight * static_cast<uint64_t>(scorer.score(nodes[i]));
  }
};

// A score that depends on other nodes too, such as on which are feasible.
class NormalizedScorer {
 public:
  virtual ~NormalizedScorer() = default;

  // The score of every node for every pod, if the cluster has nothing that the plugin looks for.
  virtual std::optional<int64_t> same_everywhere() const { return std::nullopt; }
  // Gives each feasible node a whole score from 0 to kMaxNodeScore, or returns false if it gives this pod
  // none.
  virtual bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) = 0;
};

}  // namespace berth::engine
