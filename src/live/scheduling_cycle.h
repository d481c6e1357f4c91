// Takes pending pods from the queue, has the engine decide, and sees each decision through. For the loop's
// thread.
#pragma once

#include "engine/engine.h"
#include "live/binder.h"
#include "live/extenders/consultation.h"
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
  // Gets a record of each attempt. It must not block.
  std::function<void(DecisionRecord)> on_record = [](const DecisionRecord&) {};
};

struct LiveProfile {
  Profile profile;
  // How many nodes extenders are asked about at a time.
  int percentage_of_nodes = 0;
};

class SchedulingCycle {
 public:
  // It starts paused, and with no profiles.
  SchedulingCycle(Loop& loop, Dispatcher& dispatcher, Extenders& extenders, Metrics& metrics,
                  const SchedulingCycleOptions& options);

  // May be called at any time. Placements under way stand, and every waiting pod is tried again.
  void set_profiles(std::vector<LiveProfile> profiles, const Features& features);

  void changed(const Decoded& decoded);
  void deleted(Kind kind, const ObjectKey& key);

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
  Timer run_{loop_, [this] { run(); }};
};

}  // namespace berth::live
