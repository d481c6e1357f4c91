// All that a scheduler may have believed when it decided the binding that is next to be applied.
//
// It decided at some time between getting the pod and binding it. It then knew its own earlier decisions,
// bound or not, and had each watch up to some moment, at most the lag before. Our own watches of kinds other
// than Pod may be that much behind, so their changes count for that long after the binding too.
#pragma once

#include "live/shadow/observed_cluster.h"

namespace berth::live {

// Whether a pod was on a node in the scheduler's eyes.
enum class Presence : uint8_t {
  Certain,
  // Placed by the same scheduler, which may have decided the two in either order.
  BoundEarlier,
  BoundLater,
  // It came, went or changed meanwhile; or it may have been assumed, and never bound.
  Possible,
};

struct PodSighting {
  const Pod* pod;
  Symbol node;  // empty if it could be any
  Presence presence;
};

class DecisionWindow {
 public:
  // The cluster's next observation must be a binding, and none may be applied while this lives. With a first,
  // the window reaches back to that pod's decision.
  DecisionWindow(const ObservedCluster& observed, Duration lag, const WaitingPod* first = nullptr);

  const ObservedCluster& observed() const { return observed_; }
  const WaitingPod& waiting() const { return waiting_; }
  const Pod& pod() const { return *waiting_.pod; }
  const Symbol& node() const { return node_; }
  Duration lag() const { return lag_; }

  // False if the window may be too short, or lack versions of nodes. The other answers are then worthless.
  bool is_watched() const;
  // False if pods may have come and gone in it unseen. Only presence() then holds for pods.
  bool saw_all_pods() const { return !observed_.has_lost(Kind::Pod, start_); }
  // Whether nothing changed in it, and no other pod was waiting.
  bool is_quiet() const;
  bool has_changed(Kind kind) const;

  // Each node that changed, with its versions in order. Null stands for its absence.
  const Map<Symbol, std::vector<NodePtr>>& changed_nodes() const { return changed_nodes_; }
  // Those of any node, without its absence.
  std::vector<NodePtr> versions(const Symbol& node) const;
  // Whether it was there throughout, with the same labels.
  bool keeps_labels(const Symbol& node) const;

  // Of a pod that the cluster has now.
  Presence presence(const PodInfo& other) const;
  // Each other pod of the term that may have been on a node. One that changed is listed for each version.
  std::vector<PodSighting> sightings(const PodTerm& term) const;

 private:
  void gather_nodes(bool knows_own_node);
  void add_waiting(const PodTerm& term, std::vector<PodSighting>& found) const;

  const ObservedCluster& observed_;
  const WaitingPod& waiting_;
  const WaitingPod& first_;
  const Symbol node_;
  const Duration lag_;
  const Instant bound_at_;
  const Instant start_;
  Map<Symbol, std::vector<NodePtr>> changed_nodes_;
};

}  // namespace berth::live
