// A Scene that watches keep in step with the API server. Pods that wait for a node are left out: quotas count
// them already, and they hold no room. For the loop's thread.
#pragma once

#include "analysis/scene.h"
#include "client/watcher.h"

namespace berth {

class WatchedScene final : private WatchSink {
 public:
  WatchedScene(Loop& loop, const Endpoint& api_server, AdmissionSettings settings);

  Scene& scene() { return scene_; }
  // Whether every kind has been listed once.
  bool is_ready() const { return ready_; }

 private:
  void changed(const Decoded& decoded) override;
  void deleted(Kind kind, const ObjectKey& key) override;
  void listed(Kind kind) override;

  Scene scene_;
  std::unique_ptr<Connection> connection_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
  bool ready_ = false;
};

}  // namespace berth
