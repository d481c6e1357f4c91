// The gangs that have pending members, and which of them is tried next. It reads no clock. For one thread.
//
// One that has started goes first; the others go by their lowest priority, and then by age. A gang that is
// refused waits for a change, and for a pause that grows with its cost and with the number that wait. So all
// retries together take at most a twentieth of the time.
#pragma once

#include <map>
#include <set>

#include "cluster/cluster.h"
#include "engine/wake_events.h"
#include "live/serving/metrics.h"

namespace berth::live {

struct QueuedGang {
  // Whether it has yet to start, its negated priority, its age, and the order of arrival.
  using Rank = std::tuple<bool, int64_t, Time, uint64_t>;

  GangKey key;
  std::map<Symbol, int32_t> members;  // with their priorities; also those whose bindings are under way
  Rank rank;
  std::optional<GangState> state;  // nothing unless it waits as a whole
  Instant waiting_since;
  Instant not_before = Instant::min();
  int errors = 0;

  bool has_members_aside = false;
  bool has_nominations = false;
  ObjectKey preemptor;  // the member in whose name victims were last deleted

  // What its members were last told.
  struct Told {
    int outcome = -1;
    uint64_t digest = 0;
    std::string message;
    Instant next = Instant::min();
  } told;
  std::optional<Instant> tells_of_absence;

  std::optional<Instant> hold_ends;  // once its turn to hold has begun
  Instant may_hold_from = Instant::min();

  bool has_started() const { return !std::get<bool>(rank); }
  int32_t priority() const { return static_cast<int32_t>(-std::get<int64_t>(rank)); }
};

class GangQueue {
 public:
  GangQueue(const Cluster& cluster, Metrics& metrics) : cluster_(cluster), metrics_(metrics) {}

  bool empty() const { return entries_.empty(); }
  // For each version of a pending pod. Its gang is woken if it is new to it.
  void put(const Pod& pod, Instant now);
  void remove(const ObjectKey& pod, Instant now);
  // Null if it has no pending members. Valid until the last of them is removed.
  QueuedGang* find(const GangKey& key);
  // Whether a pending pod names a PodGroup of the kind.
  bool awaits(Kind kind) const { return lookup(gangs_of_kind_, kind) != nullptr; }
  size_t gangs() const { return entries_.size(); }
  size_t members() const { return gang_of_.size(); }

  // Each has it tried once its pause is over.
  void wake(const GangKey& key, Instant now);
  void wake(ClusterEvents happened, Instant now);
  // With no pause.
  void wake_all(Instant now);

  // The first that is due, if it ranks with a pod of that priority or above. It then sleeps until it is
  // woken.
  QueuedGang* pop(Instant now, std::optional<int32_t> next_pod_priority);
  // It is woken by one of these, or then.
  void park(QueuedGang& gang, ClusterEvents events, Instant until);
  // After an attempt in vain.
  void pause(QueuedGang& gang, Duration cost, bool holds, Instant now);
  void set_state(QueuedGang& gang, std::optional<GangState> state);

  // Those that lack only room, the first in rank first.
  const std::map<QueuedGang::Rank, QueuedGang*>& blocked() const { return blocked_; }
  Instant next_due() const;

 private:
  struct Entry : QueuedGang {
    std::map<int32_t, int> priorities;
    std::optional<Instant> due;
    bool is_ready = false;
    ClusterEvents awaited = 0;
  };

  void rerank(Entry& entry);
  void wake(Entry& entry, Instant now);
  void set_due(Entry& entry, std::optional<Instant> due);
  void set_awaited(Entry& entry, ClusterEvents events);
  void count_priority(Entry& entry, int32_t priority, int sign);

  const Cluster& cluster_;
  Metrics& metrics_;
  Map<GangKey, std::unique_ptr<Entry>> entries_;
  Map<ObjectKey, GangName> gang_of_;
  Map<Kind, int> gangs_of_kind_;
  std::map<QueuedGang::Rank, Entry*> ready_;
  std::map<std::pair<Instant, uint64_t>, Entry*> timers_;
  std::array<std::map<uint64_t, Entry*>, kClusterEventCount> parked_;
  std::map<QueuedGang::Rank, QueuedGang*> blocked_;
  std::array<size_t, kGangStateCount> in_state_{};
  Instant next_turn_ = Instant::min();  // of any gang that has not started
  uint64_t arrivals_ = 0;
};

}  // namespace berth::live
