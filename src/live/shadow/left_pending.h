// Finds the pods that the scheduler calls unschedulable though berth would place them. Each is counted once,
// when one node has had room for it for so long that the scheduler must have tried again.
#pragma once

#include "engine/engine.h"
#include "live/shadow/observed_cluster.h"
#include "records/shadow_findings.h"

namespace berth::live {

class LeftPending {
 public:
  // Null for a pod that is not to be judged.
  using EngineOf = std::function<Engine*(const Pod&)>;

  // max_backoff is the longest that the scheduler holds a pod back before it tries again.
  LeftPending(const ObservedCluster& observed, EngineOf engine_of, Duration max_lag, Duration max_backoff)
      : observed_(observed), engine_of_(std::move(engine_of)), max_lag_(max_lag), max_backoff_(max_backoff) {}

  // For each observation, before it is applied. They show how far the scheduler has come in its queue.
  void note(const Observation& next);
  // Looks at the next few pods. now is the moment that the cluster shows.
  std::vector<ShadowDifference> step(Instant now);
  // Whether a pod that may have had room at that time is still to be counted, or to lose it.
  bool is_deciding(Instant end) const;

 private:
  struct Room {
    PackedText uid;
    Symbol node;  // empty once the pod is counted
    Instant since;
    bool is_slow = false;  // its binding would wait for volumes or devices
  };

  void start_round(Instant now);
  std::optional<ShadowDifference> look_at(const WaitingPod& waiting, Engine& engine, Instant now);
  bool was_free_throughout(const Room& room) const;
  bool has_had_its_turn(const Pod& pod, const Room& room, Instant now) const;

  const ObservedCluster& observed_;
  const EngineOf engine_of_;
  const Duration max_lag_;
  const Duration max_backoff_;
  Map<ObjectKey, Room> rooms_;
  std::vector<ObjectKey> round_;
  Instant round_started_ = Instant::min();
  Instant covered_ = Instant::min();  // the start of the last whole round
  // Whether the scheduler may hold a node, unseen, for a pod whose volumes or devices are on their way.
  bool room_may_be_held_ = false;
  Instant last_decision_ = Instant::min();
  // By priority, when the youngest pod that it has tried began to wait.
  std::map<int32_t, Instant> reached_;
};

}  // namespace berth::live
