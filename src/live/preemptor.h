// Marks and deletes the victims of a preemption. For the loop's thread.
#pragma once

#include "cluster/cluster.h"
#include "live/event_recorder.h"

namespace berth::live {

class Preemptor {
 public:
  // Called from the loop: after an error, or once the cluster shows every victim terminating or gone. To
  // decide about the pod any earlier would be to choose victims twice.
  using OnDone = std::function<void(const Result<>& outcome)>;

  Preemptor(Loop& loop, Dispatcher& dispatcher, const Cluster& cluster, EventRecorder& events)
      : loop_(loop), dispatcher_(dispatcher), cluster_(cluster), events_(events) {}

  void start(const PodPtr& pod, std::vector<PodPtr> victims, OnDone on_done);
  // No further victim is deleted for it, and on_done is not called.
  void cancel(const ObjectKey& pod) { jobs_.erase(pod); }
  bool is_at_work_for(const ObjectKey& pod) const { return jobs_.contains(pod); }
  // The pods whose jobs it ended.
  std::vector<ObjectKey> cancel_all();
  // After a change to any pod.
  void check_soon();

 private:
  struct Job {
    uint64_t id;
    PodPtr pod;
    std::vector<PodPtr> victims;
    OnDone on_done;
    std::optional<Error> error;
  };

  void call(const Job& job, Request request, std::function<void(const Job*)> on_success);
  void evict(const Job& job, const PodPtr& victim);
  bool is_leaving(const PodPtr& victim) const;
  void check();

  Loop& loop_;
  Dispatcher& dispatcher_;
  const Cluster& cluster_;
  EventRecorder& events_;
  Map<ObjectKey, Job> jobs_;
  uint64_t last_job_ = 0;
  Timer check_{loop_, [this] { check(); }};
};

}  // namespace berth::live
