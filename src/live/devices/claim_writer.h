// Sends writes to ResourceClaims, at most one for each version of a claim. For the loop's thread.
//
// A write names the claim's version, so it can take effect only while the claim has that version. It is under
// way until the watch shows another, or the server refuses it for certain; and for that long the cluster
// holds the devices that it names, whatever becomes of the pod. When the outcome is in doubt, the writer
// brings another version about itself, by changing an annotation. A write is never sent again: another leader
// may have been at work since.
#pragma once

#include "client/dispatcher.h"
#include "live/devices/claim_writes.h"
#include "live/live_cluster.h"

namespace berth::live {

class ClaimWriter {
 public:
  struct Callbacks {
    // The write was refused, or is in doubt. A conflict is neither.
    std::function<void(const ObjectKey& claim, const Reply& reply)> failed;
    // The cluster no longer holds its devices for it.
    std::function<void()> released;
  };

  ClaimWriter(Loop& loop, Dispatcher& dispatcher, LiveCluster& cache, Callbacks callbacks)
      : loop_(loop), dispatcher_(dispatcher), cache_(cache), callbacks_(std::move(callbacks)) {}

  // The claim is the cluster's, or one to be created, and has no write under way. allocation may be null.
  void send(ResourceClaimPtr claim, ClaimWrite write, AllocationPtr allocation = nullptr);
  bool is_writing(const ObjectKey& claim) const { return writes_.contains(claim); }
  // After the cluster has taken a new version of the claim, or lost it.
  void claim_changed(const ObjectKey& claim);
  // Whether no write that was sent can still take effect.
  bool is_settled() const;

 private:
  struct Write {
    uint64_t id = 0;
    ResourceClaimPtr claim;
    AllocationPtr allocation;
    bool is_of_status = false;  // any other is harmless, whenever it takes effect
    bool is_settled = false;
    int fences = 0;
    std::unique_ptr<Timer> next_fence;
  };
  using OnWritten = std::function<void(Write&, const Reply&)>;

  Write* find(const ObjectKey& claim, uint64_t id);
  // Neither sends, nor calls back, once the write has ended.
  void call(const ObjectKey& claim, uint64_t id, Request request, OnWritten on_reply);
  void perform(const ObjectKey& claim, uint64_t id, ClaimWrite write, const OnWritten& on_reply);
  void take_reply(Write& write, const Reply& reply);
  void fence(const ObjectKey& claim, uint64_t id);
  void end(const ObjectKey& claim);

  Loop& loop_;
  Dispatcher& dispatcher_;
  LiveCluster& cache_;
  const Callbacks callbacks_;
  Map<ObjectKey, Write> writes_;
  uint64_t last_write_ = 0;
};

}  // namespace berth::live
