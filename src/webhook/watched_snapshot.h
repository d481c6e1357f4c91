// A ClusterSnapshot that watches keep in step with the API server. Pods that wait for a node are left out:
// quotas count them already, and they hold no room. For the loop's thread.
#pragma once

#include "client/watcher.h"
#include "load/policy_parameters.h"
#include "simulation/cluster_snapshot.h"
#include "webhook/room.h"

namespace berth::webhook {

class WatchedSnapshot final : private WatchSink {
 public:
  WatchedSnapshot(Loop& loop, const Endpoint& api_server, AdmissionSettings settings);

  ClusterSnapshot& snapshot() { return snapshot_; }
  // Whether every kind has been listed once.
  bool was_read() const { return was_read_; }
  // Whether every watch is open, and the API server has been heard from lately.
  bool is_current() const;
  // Asks the API server for a sign of life, on the watches' own connection. It also does so by itself.
  void probe();
  // When the last probe that succeeded was sent.
  Instant last_contact() const { return last_contact_; }

 private:
  void read_parameters(Instant probed);
  void changed(const Decoded& decoded) override;
  void deleted(Kind kind, const ObjectKey& key) override;
  void listed(Kind kind) override;

  Loop& loop_;
  ClusterSnapshot snapshot_;
  PolicyParameters parameters_;
  std::unique_ptr<Connection> connection_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
  bool was_read_ = false;
  Instant last_contact_ = Instant::min();
  bool probing_ = false;
  // Whether another probe was asked for while one was under way.
  bool probe_again_ = false;
  Timer next_probe_{loop_, [this] { probe(); }};
};

}  // namespace berth::webhook
