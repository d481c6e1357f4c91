// Carries out placements: volumes first, then devices, then the binding. For the loop's thread.
//
// A binding names the pod's version, so it can take effect only while the pod has that version. Once one may
// have reached the server, the pod keeps its room until the watch shows a newer version: bound, or unbound
// and so out of that binding's reach. When the outcome is in doubt, the binder brings a newer version about
// itself, with a status patch that names the same old one. Only one of the two can win.
// An extender's binding names no version, so one in doubt can only be waited out.
#pragma once

#include "live/devices/device_binder.h"
#include "live/extenders/extenders.h"
#include "live/volume_binder.h"

namespace berth::live {

class Binder {
 public:
  struct Callbacks {
    std::function<void(const Placement&)> bound;
    // No binding of this placement can take effect any more. With no error, it was only out of date.
    std::function<void(const ObjectKey& pod, const std::string& error)> released;
    // has_room() may have become true, or devices free.
    std::function<void()> progressed;
  };

  Binder(Loop& loop, Dispatcher& dispatcher, LiveCluster& cache, const Extenders& extenders,
         Callbacks callbacks);

  void start(Placement placement, Duration volume_timeout);
  // Each with its timeout. No binding is sent until all have their volumes and devices; if one fails or goes
  // before then, all are released.
  void start_gang(const GangKey& gang, std::vector<std::pair<Placement, Duration>> members);
  bool is_gathering(const GangKey& gang) const { return gathering_.contains(gang); }
  bool holds(const ObjectKey& pod) const { return attempts_.contains(pod); }
  // Whether another binding would soon be sent.
  bool has_room() const;
  size_t size() const { return attempts_.size(); }
  // For each new version of a pod. Once it is bound, the binder no longer holds it.
  void pod_changed(const PodPtr& pod);
  // With no callback.
  void drop(const ObjectKey& pod);
  void storage_changed() { volumes_.check_soon(); }
  DeviceBinder& devices() { return devices_; }

  // Releases the pod if no binding has been sent for it, and tells whether it did.
  bool recall(const ObjectKey& pod);
  void recall_all();
  // Whether no binding or allocation that was sent can still take effect.
  bool is_settled() const;

 private:
  enum class Stage : uint8_t { Unsent, Sent, InDoubt, Settled };
  struct Attempt {
    Placement placement;
    uint64_t id = 0;
    Extender* extender = nullptr;
    Stage stage = Stage::Unsent;
    bool reported_bound = false;
    std::string error;
    int fences = 0;
    std::unique_ptr<Timer> next_fence;
    std::optional<GangKey> gathers_with;
  };
  struct Gathering {
    std::vector<ObjectKey> members;
    size_t unready = 0;
  };

  Attempt* find(const ObjectKey& pod, uint64_t id);
  void bind_devices(Attempt& attempt);
  Attempt& add(Placement placement);
  void prepare(Attempt& attempt, Duration volume_timeout);
  void bind_when_all_are_ready(Attempt& attempt);
  void bind(Attempt& attempt);
  void bind_through_extender(Attempt& attempt);
  void take_reply(Attempt& attempt, const Reply& reply);
  void fence(const ObjectKey& pod, uint64_t id);
  void report_bound(Attempt& attempt);
  void release(ObjectKey pod, std::string error);

  Loop& loop_;
  Dispatcher& dispatcher_;
  const Extenders& extenders_;
  const Callbacks callbacks_;
  VolumeBinder volumes_;
  DeviceBinder devices_;
  Map<ObjectKey, Attempt> attempts_;
  Map<GangKey, Gathering> gathering_;
  uint64_t last_attempt_ = 0;
  int extender_calls_ = 0;
};

}  // namespace berth::live
