// How many pods each node has been given in the last few minutes, also pods that have since ended or gone,
// and how many of its pods are still starting.
#pragma once

#include "base/hash_table.h"
#include "cluster/count_column.h"
#include "cluster/usage.h"

namespace berth::cluster {

class Arrivals {
 public:
  static constexpr Duration kWindow = std::chrono::minutes(5);
  // Stands for one pod, which may arrive on several nodes.
  using Id = uint64_t;

  // It reports each node whose counts change to usage's log.
  Arrivals(NodeTable& nodes, Usage& usage) : nodes_(nodes), usage_(usage) {}

  static Id id_of(const Pod& pod) { return mix(pod.meta.key_hash(), pod.meta.uid.hash()); }
  static bool is_starting(const Pod& pod) { return pod.status.phase == PodStatus::Phase::Pending; }

  Time now() const { return now_; }
  const CountColumn& placed() const { return placed_; }
  const CountColumn& starting() const { return starting_; }

  void reserve(size_t more) { entries_.reserve(entries_.size() + more); }
  void prefetch(Id id) const { entries_.prefetch(id); }
  void advance(Time now);
  // Returns false, having done nothing, if the arrival is known already or is not recent.
  bool add(Id id, const Symbol& node, Time when);
  // Returns when it was, if it was known.
  std::optional<Time> remove(Id id, const Symbol& node);
  void count_starting(const PodInfo& pod, int sign);
  // Follows the node table.
  void fit_capacity() {
    placed_.resize(nodes_.capacity());
    starting_.resize(nodes_.capacity());
  }

 private:
  struct Entry {
    Time when;
    NodeId node;
  };

  bool is_recent(Time when) const { return when > step_ - kWindow; }
  const Entry* find(Id id, const Symbol& node) const;

  NodeTable& nodes_;
  Usage& usage_;
  Time now_;
  Time step_;  // now, rounded down, so that entries are looked over only now and then
  HashTable<Entry> entries_;
  CountColumn placed_;
  CountColumn starting_;
};

}  // namespace berth::cluster
