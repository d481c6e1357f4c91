// VolumeBinding's PreBind: asks for the volumes that were chosen for a pod, and waits until its claims are
// bound. For the loop's thread.
#pragma once

#include "client/dispatcher.h"
#include "cluster/cluster.h"
#include "live/room.h"

namespace berth::live {

class VolumeBinder {
 public:
  using OnDone = std::function<void(const ObjectKey& pod, const Result<>& outcome)>;

  // on_done is called from the loop.
  VolumeBinder(Loop& loop, Dispatcher& dispatcher, const Cluster& cluster, OnDone on_done)
      : loop_(loop), dispatcher_(dispatcher), cluster_(cluster), on_done_(std::move(on_done)) {}

  // The cluster must be as it was for the decision.
  void start(const Placement& placement, Duration timeout);
  // What has been written stays: the volume controller finishes it.
  void cancel(const ObjectKey& pod) { jobs_.erase(pod); }
  // After a change to volumes, claims or nodes.
  void check_soon();

 private:
  struct Step {
    VolumeChoice choice;
    // Of the volume or claim that is patched. Only later versions must show the patch.
    PackedText patched_version;
  };
  struct Job {
    uint64_t id;
    Symbol node;
    Instant deadline;
    std::vector<Step> steps;
    int unanswered = 0;
    std::optional<Error> error;
  };

  void write(const ObjectKey& pod, Job& job, Step& step);
  void check();
  // Whether it is complete.
  Result<bool> progress(const Job& job) const;
  Result<bool> progress(const Step& step, const Node& node) const;

  Loop& loop_;
  Dispatcher& dispatcher_;
  const Cluster& cluster_;
  const OnDone on_done_;
  Map<ObjectKey, Job> jobs_;
  uint64_t last_job_ = 0;
  Timer check_{loop_, [this] { check(); }};
};

}  // namespace berth::live
