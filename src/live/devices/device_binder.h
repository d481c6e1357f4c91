// DynamicResources' PreBind and Unreserve: brings a pod's claims to what was decided, and back. It goes only
// by the claims as the watch shows them, so once a pod may be bound, the cluster has its allocation from the
// claim itself. For the loop's thread.
#pragma once

#include "live/devices/claim_writer.h"

namespace berth::live {

class DeviceBinder {
 public:
  using OnDone = std::function<void(const ObjectKey& pod, const Result<>& outcome)>;

  // Both are called from the loop; on_released when devices may have become free.
  DeviceBinder(Loop& loop, Dispatcher& dispatcher, LiveCluster& cache, OnDone on_done,
               std::function<void()> on_released);

  static bool is_needed_for(const Placement& placement) {
    return !placement.devices.empty() || !placement.pod->status.extended_claim.empty();
  }
  // The pod must be assumed.
  void start(const Placement& placement);
  // What has been written stays.
  void cancel(const ObjectKey& pod);
  // For a pod that no binding can reach. If nobody else uses the claim, may_deallocate frees its devices; and
  // without that the reservation stays, so that the claim controller frees them when the pod goes.
  void unreserve(const ObjectMeta& pod, const ObjectKey& claim, bool may_deallocate);

  void pod_changed(const PodPtr& pod);
  void claim_changed(const ObjectKey& claim);
  // While paused nothing is unreserved: another leader may bind the pod by what is written.
  void set_paused(bool paused);
  bool is_settled() const { return writer_.is_settled(); }

 private:
  struct Job {
    PodPtr pod;
    std::vector<DeviceChoice> choices;
    Instant deadline;
    PackedText patched_version;  // of the pod, for its extendedResourceClaimStatus
  };
  struct Leaver {
    ObjectMeta pod;
    bool may_deallocate = false;
  };
  // What is wanted of one claim.
  struct ClaimEdits {
    std::vector<ObjectKey> pods;  // of jobs
    std::vector<Leaver> leavers;
  };

  void touch(const ObjectKey& claim);
  void check();
  void tick();
  void end(const ObjectKey& pod, const Result<>& outcome);
  void write_failed(const ObjectKey& claim, const Reply& reply);

  // Whether the pod may be bound.
  Result<bool> progress(const Job& job) const;
  Result<bool> progress(const Job& job, const DeviceChoice& choice) const;
  void advance(const ObjectKey& pod);
  void name_extended_claim(Job& job);
  // Each returns whether it started a write.
  bool write_for_pods(const ObjectKey& key, const ResourceClaimPtr& stored);
  bool write_for_leavers(const ObjectKey& key, const ResourceClaimPtr& stored);

  Loop& loop_;
  Dispatcher& dispatcher_;
  const Cluster& cluster_;
  const OnDone on_done_;
  ClaimWriter writer_;
  Map<ObjectKey, Job> jobs_;
  Map<ObjectKey, ClaimEdits> edits_;
  std::vector<ObjectKey> touched_pods_;
  std::vector<ObjectKey> touched_claims_;
  bool paused_ = true;
  Timer check_{loop_, [this] { check(); }};
  Timer tick_{loop_, [this] { tick(); }};
};

}  // namespace berth::live
