// The cluster as watches showed it up to some moment, with what changed before that moment and what has
// been seen since. Only the pods' watch gives an order that another scheduler must have seen too. For one
// thread.
#pragma once

#include <deque>

#include "client/http.h"
#include "cluster/cluster.h"
#include "live/room.h"

namespace berth::live {

// A decision is taken to be bound within this time, which is longer than kube-scheduler waits for volumes.
inline constexpr Duration kLongestBinding = std::chrono::minutes(15);

struct Observation {
  // Whether it happened at about the time that it was seen.
  enum class Origin : uint8_t { Watch, FirstList, Relist };

  Instant at;
  Origin origin = Origin::Watch;
  Kind kind{};
  ObjectKey key;
  ObjectPtr object;  // null if it was deleted
  bool unreadable = false;
};

// A pod without a node, of any scheduler.
struct WaitingPod {
  PodPtr pod;
  // No scheduler had it earlier. order is its place among the observations.
  Instant since;
  uint64_t order = 0;
  bool listed = false;  // it was there at the first list, so since is too late
  bool edited = false;  // in a way that bears on its decision
};

// A change to a pod that its scheduler had to learn of, or that took back a node which it may have assumed.
// Either version may be null. A before without a node may have been assumed on any.
struct PodHistoryEntry {
  Instant at;
  uint64_t order = 0;
  PodPtr before;
  PodPtr after;
};

struct NodeHistoryEntry {
  Instant at;
  Symbol name;
  NodePtr before;
  NodePtr after;
};

// When a placed pod became what it is.
struct PodStamp {
  Instant at;
  uint64_t order = 0;
  bool by_binding = false;
};

// Whether a scheduler may hold a node for the pod for minutes, while volumes or devices are made ready.
bool binds_slowly(const Pod& pod);
// Whether the pod's status says that no node fits it.
bool is_marked_unschedulable(const Pod& pod);
// Whether the status of a pod without a node could be that of a binding which failed.
bool may_have_lost_a_node(const Pod& pod);

class ObservedCluster {
 public:
  // It takes effect when apply_next() comes to it.
  void observe(Observation observation) { ahead_.push_back(std::move(observation)); }
  void apply_next();
  // In that time any watch, ours or a scheduler's, may have been behind by more than the usual lag.
  void note_interruption(Instant from, Instant until);
  // Up to then, changes to the kind may have been missed for good.
  void note_loss(Kind kind, Instant until);
  // Drops the history that no waiting pod's decision can need, and at a limit also the oldest that one could.
  void trim(Duration max_lag);

  // Change it only within a transaction.
  Cluster& cluster() { return cluster_; }
  const Cluster& cluster() const { return cluster_; }
  const Map<ObjectKey, WaitingPod>& waiting() const { return waiting_; }
  // The pod to which the observation gives its node, or null.
  const WaitingPod* bound_by(const Observation& observation) const;

  // All of these are oldest first.
  const std::deque<Observation>& ahead() const { return ahead_; }
  const std::deque<PodHistoryEntry>& pod_history() const { return pod_history_; }
  const std::deque<PodHistoryEntry>& latest_bindings() const { return latest_bindings_; }
  const std::deque<NodeHistoryEntry>& node_history() const { return node_history_; }

  // Null if it is as the first list had it.
  const PodStamp* stamp(const ObjectKey& pod) const { return lookup(stamps_, pod); }
  // Whether it has changed since then, or may have. For a kind other than Pod and Node.
  bool may_have_changed(Kind kind, Instant since) const;
  bool has_lost(Kind kind, Instant since) const;
  bool was_interrupted(Instant from, Instant until) const;
  // Whether bindings have come without a pause since before the first list, so that any of them may have been
  // decided before it. It counts in the next binding.
  bool has_first_backlog() const;
  // Whether any pod has been seen whose required affinity reads the labels of namespaces.
  bool reads_namespaces() const { return reads_namespaces_; }
  // Whether the node, or a pod on it, could not be decoded.
  bool has_unreadable(const Symbol& node) const;
  bool has_unreadable(Kind kind) const;
  bool is_unreadable(const ObjectKey& pod) const { return unreadable_.contains({Kind::Pod, pod}); }

 private:
  void apply_pod(const Observation& seen);
  void remove_pod(const Observation& seen);
  void put_waiting(const Observation& seen, const PodPtr& pod);
  void put_placed(const Observation& seen, const PodPtr& pod);
  void apply_node(const Observation& seen);
  void apply_other(const Observation& seen);
  void record(const Observation& seen, PodPtr before, PodPtr after);
  void measure_delay(const Observation& seen, const Pod& pod);
  bool follows_a_pause(const Pod& bound) const;

  Cluster cluster_;
  Map<ObjectKey, WaitingPod> waiting_;
  Map<ObjectKey, PodStamp> stamps_;
  // With the node that each bears on, if any.
  std::map<std::pair<Kind, ObjectKey>, Symbol> unreadable_;

  std::deque<Observation> ahead_;
  Instant now_;  // of the last observation that was applied
  uint64_t order_ = 0;
  std::deque<PodHistoryEntry> pod_history_;
  std::deque<PodHistoryEntry> latest_bindings_;
  std::deque<NodeHistoryEntry> node_history_;
  std::map<Kind, Instant> last_changes_;
  std::map<Kind, Instant> last_losses_;
  // They do not overlap.
  std::deque<std::pair<Instant, Instant>> interruptions_;

  // The least that our clock was ever ahead of a new pod's creationTimestamp, and how far beyond that the
  // latest one was.
  Duration clock_offset_ = Duration::max();
  Duration pod_delay_{};
  std::optional<Time> last_binding_;  // by the server's clock
  bool first_backlog_ = true;
  bool reads_namespaces_ = false;
};

}  // namespace berth::live
