// The live scheduler: watches, the election, and a scheduling cycle that works only while it is safe to. It
// meets the outside through the Loop alone, and belongs to that loop's thread.
#pragma once

#include "client/watcher.h"
#include "live/election/election.h"
#include "live/scheduling_cycle.h"

namespace berth::live {

struct SchedulerOptions {
  Endpoint api_server;
  RateLimit rate;
  // Without it, this is the only replica.
  std::optional<ElectionOptions> election;
  // Starts it elsewhere than on the scheduler's loop, if given.
  std::function<std::unique_ptr<Candidacy>(const ElectionOptions&, uint64_t seed, Candidacy::Callbacks)>
      start_election;
  // Whether a standby reads nothing until it first leads.
  bool delay_cache_until_active = false;
  std::vector<ExtenderAccess> extenders;
  SchedulingCycleOptions cycle;
  std::vector<LiveProfile> profiles;
  Features features;
};

class Scheduler : private WatchSink {
 public:
  Scheduler(Loop& loop, Metrics& metrics, SchedulerOptions options);

  // If the features need a kind that was not watched, nothing is placed until that has been read.
  void set_profiles(std::vector<LiveProfile> profiles, const Features& features = {});

  // Drops the bindings that have not been sent, sees the others through, and then frees the Lease. If one
  // stays in doubt, the Lease is left to run out.
  void stop();
  bool has_stopped() const { return phase_ == Phase::Stopped; }
  // Whether it has read the cluster once, or is not meant to yet.
  bool is_synced() const { return synced_ || watchers_.empty(); }
  const Cluster& cluster() const { return cycle_.cluster(); }

 private:
  enum class Phase : uint8_t { Standby, CatchingUp, Leading, Settling, Resigning, Stopped };

  // The main watch loses a pod when it ends, and cannot tell how.
  struct SucceededPods : WatchSink {
    explicit SucceededPods(SchedulingCycle& of) : cycle(of) {}
    void changed(const Decoded& decoded) override {
      cycle.succeeded_changed(decoded.object->meta.key(), as<Pod>(decoded.object).get());
    }
    void deleted(Kind /*kind*/, const ObjectKey& key) override { cycle.succeeded_changed(key, nullptr); }
    void listed(Kind /*kind*/) override {}

    SchedulingCycle& cycle;
  };

  void changed(const Decoded& decoded) override;
  void deleted(Kind kind, const ObjectKey& key) override { cycle_.deleted(kind, key); }
  void listed(Kind kind) override;

  void start_watching();
  void lead(Instant until);
  void stand_by();
  void wind_down();

  Loop& loop_;
  Metrics& metrics_;
  Random seeds_;
  const std::string lease_name_;
  Phase phase_ = Phase::Standby;
  bool synced_ = false;
  bool resigned_ = true;
  Instant phase_deadline_;
  // Watches, writes and the Lease each have a connection, so that none waits for another.
  std::unique_ptr<Connection> watch_connection_;
  Dispatcher dispatcher_;
  Extenders extenders_;
  SchedulingCycle cycle_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
  SucceededPods succeeded_{cycle_};
  std::unique_ptr<Watcher> succeeded_watcher_;  // from the first PodGroup on
  std::unique_ptr<Candidacy> election_;
  Timer wind_down_{loop_, [this] { wind_down(); }};
};

}  // namespace berth::live
