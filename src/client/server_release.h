// Which release an API server runs, or emulates.
#pragma once

#include "api/release.h"
#include "client/loop.h"

namespace berth::client {

Request version_request();
// Nothing if the reply does not tell.
std::optional<KubernetesRelease> release_in(const Reply& reply);
// One blocking call.
std::optional<KubernetesRelease> ask_release(const Endpoint& endpoint);

// Tells the server's release once it has answered, and again whenever that changes. If the server will not
// say, it tells the default. For the loop's thread.
class ReleaseWatch {
 public:
  using OnChange = std::function<void(const ClusterRelease&)>;

  ReleaseWatch(Loop& loop, const Endpoint& endpoint, OnChange on_change);

  bool has_told() const { return told_.has_value(); }

 private:
  void ask();
  void take(const Reply& reply);

  std::unique_ptr<Connection> connection_;
  OnChange on_change_;
  std::optional<ClusterRelease> told_;
  bool has_complained_ = false;
  Timer next_;
};

// Logs which release's rules apply, with a warning if that is not the cluster's own.
void log_release(const ClusterRelease& release);

}  // namespace berth::client
