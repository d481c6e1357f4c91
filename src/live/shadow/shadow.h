// Follows another scheduler by list and watch alone, and compares what it does with what berth would. It
// meets the outside through the Loop alone, and belongs to that loop's thread.
//
// Observations are applied in the order of their arrival. At a binding that differs from berth's decision
// they queue up for a moment, so that what arrives just after it can explain it.
#pragma once

#include "client/watcher.h"
#include "config/settings.h"
#include "live/shadow/binding_verdict.h"
#include "live/shadow/left_pending.h"

namespace berth::live {

struct ShadowOptions {
  Endpoint api_server;
  // Pods that name none of them are another scheduler's.
  std::vector<Profile> profiles;
  Features features;
  // They are never called.
  std::vector<ExtenderSettings> extenders;
  // How far any watch, ours or the scheduler's, may be behind another.
  Duration max_lag = std::chrono::seconds(5);
  Duration max_backoff = BackoffSettings().max;
  // From when the cluster has been read. Without it, until finish().
  std::optional<Duration> duration;
  uint64_t seed = 0;
  std::function<void(const ShadowDifference&)> on_difference = [](const ShadowDifference&) {};
};

class Shadow : private WatchSink {
 public:
  enum class Phase : uint8_t { Reading, Watching, Finishing, Finished };

  Shadow(Loop& loop, ShadowOptions options);
  ~Shadow() override;

  // Takes no more bindings, and waits for what the last verdicts need. A second call ends the wait, and
  // those are then unsure.
  void finish();

  Phase phase() const { return phase_; }
  // Whether it has read the cluster, and no watch has been down for more than a moment.
  bool is_current() const { return current_; }
  // Why it finished without an answer: a right that it lacks, or a server that it cannot reach.
  const std::optional<Error>& failure() const { return failure_; }
  const Cluster& cluster() const { return observed_.cluster(); }
  const ShadowCounts& counts() const { return counts_; }
  Duration watched() const;
  ShadowFindings findings() const;

 private:
  class Line;

  void changed(const Decoded& decoded) override;
  void deleted(Kind kind, const ObjectKey& key) override;
  void listed(Kind kind) override;
  void listing(Kind kind);
  void observe(Observation observation);
  // Returns whether the watcher is to hear of the reply.
  bool take_reply(const WatchOptions& watch, bool of_watch, const Reply& reply);
  void give_up();

  void tick();
  void check_watches();
  void replay();
  // Returns false if the next observation has to wait.
  bool judge_next();
  void count(const ObjectKey& pod, BindingVerdict verdict);
  void keep(ShadowDifference difference);
  Engine* engine_of(const Pod& pod) const;
  bool is_extended(const Pod& pod) const;

  Loop& loop_;
  const ShadowOptions options_;
  ObservedCluster observed_;
  // One for each profile.
  std::vector<std::unique_ptr<Engine>> engines_;
  LeftPending left_pending_;

  Phase phase_ = Phase::Reading;
  Set<Kind> listed_;
  bool relisting_pods_ = false;
  bool current_ = false;
  Time started_;
  Instant start_ = loop_.now();  // of reading, and then of watching
  Instant last_check_;
  Instant last_up_;
  Duration interrupted_{};
  Instant last_trim_;
  // Of the next observation, which is a binding.
  Instant held_until_ = Instant::min();
  // Bindings that arrive after the first do not count. At the second it stops waiting.
  Instant end_ = Instant::max();
  Instant deadline_ = Instant::max();

  ShadowCounts counts_;
  // By verdict and broken rule, so that a frequent sort does not crowd out a rare one.
  std::map<std::pair<ShadowVerdict, std::string>, std::deque<ShadowDifference>> differences_;

  // By verb.
  std::map<std::string, std::vector<std::string>> forbidden_;
  std::optional<Error> failure_;

  std::unique_ptr<Connection> connection_;
  std::vector<std::unique_ptr<Line>> lines_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
  Timer tick_{loop_, [this] { tick(); }};
  Timer replay_{loop_, [this] { replay(); }};
  Timer give_up_{loop_, [this] { give_up(); }};
};

}  // namespace berth::live
