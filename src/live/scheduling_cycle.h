// Takes pending pods from the queue, has the engine decide, and sees each decision through. For the loop's
// thread.
#pragma once

#include "engine/engine.h"
#include "live/binder.h"
#include "live/extenders/consultation.h"
#include "live/gangs/gang_queue.h"
#include "live/gangs/volcano_phases.h"
#include "live/live_cluster.h"
#include "live/preemptor.h"
#include "live/queue.h"
#include "live/status_writer.h"
#include "records/decision_record.h"

namespace berth::live {

struct SchedulingCycleOptions {
  QueueOptions queue;
  // For events.
  std::string hostname;
  uint64_t seed = 0;
  // How long a blocked gang may hold room, and then must do without. Zero turns holds off.
  Duration gang_hold_time = std::chrono::minutes(10);
  // Gets a record of each attempt. It must not block.
  std::function<void(DecisionRecord)> on_record = [](const DecisionRecord&) {};
};

struct LiveProfile {
  Profile profile;
  // How many nodes extenders are asked about at a time.
  int percentage_of_nodes = 0;
};

// Of all that a failure's message says but its numbers.
uint64_t digest_of_reasons(const Failure& failure);
// The engine reads the nomination from the pod, whose status may not show ours yet.
PodPtr with_nomination(const PodPtr& pod, const Symbol& node);
// About how long that work takes. A simulated clock stands still meanwhile.
Duration time_of_steps(uint64_t steps);

class SchedulingCycle {
 public:
  // It starts paused, and with no profiles.
  SchedulingCycle(Loop& loop, Dispatcher& dispatcher, Extenders& extenders, Metrics& metrics,
                  const SchedulingCycleOptions& options);

  // May be called at any time. Placements under way stand, and every waiting pod is tried again.
  void set_profiles(std::vector<LiveProfile> profiles, const Features& features);

  void changed(const Decoded& decoded);
  void deleted(Kind kind, const ObjectKey& key);

  // From the watch of pods that have succeeded. Null if it has gone.
  void succeeded_changed(const ObjectKey& key, const Pod* pod);
  // Whether a pending pod names a PodGroup of the kind.
  bool awaits(Kind kind) const { return gangs_.awaits(kind); }
  // While paused it follows the cluster and decides nothing. Pausing drops all that has not been sent.
  void resume();
  void pause();
  bool is_settled() const { return binder_.is_settled(); }
  const Cluster& cluster() const { return cache_.cluster(); }

 private:
  // Any but a pod.
  void object_changed(Kind kind, const ObjectKey& key);
  void pod_changed(const PodPtr& pod);
  void pending_pod_changed(const PodPtr& pod, Engine& engine);
  void unreadable(const Decoded& decoded);
  // Ends all work on a pod, but leaves it the room that it may hold.
  void drop(const ObjectKey& key);

  void run();
  bool may_decide() const { return !paused_ && !consultation_ && binder_.has_room(); }
  void attempt(const PodPtr& pod, Effort effort);
  void consulted(const Result<Decision>& decision);
  void abandon_consultation();
  // Right after the engine has decided.
  void note_attempt(const Pod& pod, const Decision& decision, Instant start);
  // Reports an error, and has the pod back off.
  void fail_attempt(const QueuedPod& queued, const std::string& error);
  // For a pod that is out of the queue. The decision must hold for the cluster as it is now.
  void conclude(const PodPtr& pod, const Decision& decision);
  void refuse(const PodPtr& pod, const Decision& decision);
  void release_claims(const Pod& pod, const Failure& failure);
  void preempt(const PodPtr& pod, const Preemption& plan, QueueingHint hint);
  void report_failure(const PodPtr& pod, StatusChange change);
  void bound(const Placement& placement);
  void released(const ObjectKey& key, const std::string& error);
  // The victims to delete. Nothing if one has a binding under way, which must be awaited.
  std::optional<std::vector<PodPtr>> clear_the_way(std::span<const PodPtr> displaced,
                                                   std::span<const Victim> victims);
  void wake_for(const RecentChanges& recent, Instant now);
  Instant next_due() const { return std::min(queue_.next_due(), gangs_.next_due()); }

  // These are in gangs/scheduling_cycle_gangs.cpp.
  enum class Members : uint8_t { ForStanding, All };
  void group_changed(Kind kind, const ObjectKey& key);
  // Sets a pod that is out of the queue aside, unless it is to be placed by itself.
  bool joins_gang(const PodPtr& pod);
  std::vector<PodPtr> members_to_place(const QueuedGang& gang, Members which = Members::ForStanding);
  void attempt_gang(QueuedGang& gang);
  bool waits_for_members(QueuedGang& gang, const GangStanding& standing);
  void release_members(QueuedGang& gang);
  bool refuses_for_extenders(QueuedGang& gang, std::span<const PodPtr> members);
  void bind_gang(QueuedGang& gang, const GangDecision& decision);
  void refuse_gang(QueuedGang& gang, std::span<const PodPtr> members, const GangDecision& decision);
  const std::string& message_for(QueuedGang& gang, const GangDecision& decision);
  // Returns whether that was news to it.
  bool tell_member(const Pod& member, StatusChange change);
  void record_refused_member(const PodPtr& pod, const GangDecision& decision, const std::string& message);
  void preempt_for_gang(QueuedGang& gang, const GangDecision& decision);
  void back_off(QueuedGang& gang);
  void member_failed(const PodPtr& pod, const Symbol& node);
  QueuedGang* gang_holder();
  void review_hold();
  bool may_keep_hold(const QueuedGang& holder);
  void plan_hold(QueuedGang& gang);
  void set_hold(GangHoldPtr hold);

  // profiles_.size() if the pod is for another scheduler.
  size_t profile_of(const Pod& pod) const;
  Engine* engine_for(const Pod& pod);

  Loop& loop_;
  Dispatcher& dispatcher_;
  Extenders& extenders_;
  Metrics& metrics_;
  std::function<void(DecisionRecord)> on_record_;
  Random seeds_;
  LiveCluster cache_;
  std::vector<LiveProfile> profiles_;
  // One for each profile.
  std::vector<std::unique_ptr<Engine>> engines_;
  SchedulingQueue queue_;
  // Pending pods of other schedulers, which a new profile could make ours.
  Map<ObjectKey, PodPtr> foreign_;
  EventRecorder events_;
  StatusWriter status_;
  Binder binder_;
  Preemptor preemptor_;
  // One at a time, as in kube-scheduler: extenders that hand out devices count on that.
  std::unique_ptr<Consultation> consultation_;
  bool paused_ = true;

  GangQueue gangs_{cache_.cluster(), metrics_};
  VolcanoPhases volcano_{loop_, dispatcher_, cache_.cluster()};
  const Duration hold_time_;
  // As they were when the hold was planned, and the last version of the node table in which they still were.
  std::vector<NodePtr> held_nodes_;
  uint64_t held_nodes_version_ = 0;
  Instant next_hold_plan_ = Instant::min();
  Timer hold_review_{loop_, [this] {
                       if (!paused_) review_hold();
                     }};
  Timer run_{loop_, [this] { run(); }};
};

}  // namespace berth::live
