// The real Loop: the machine's clocks, and HTTP through libcurl. Only post() and the clocks are safe on other
// threads.
#pragma once

#include <mutex>
#include <vector>

#include "client/loop.h"

namespace berth::client {

// A call that has ended, for metrics.
struct CallRecord {
  Method method;
  std::string_view host;
  // 0 if no reply came.
  int status;
  // Unknown for a stream.
  std::optional<Duration> duration;
  size_t request_bytes;
  size_t reply_bytes;
};

class SystemLoop final : public Loop {
 public:
  using Observer = std::function<void(const CallRecord&)>;
  // Takes epoll's event bits.
  using OnReady = std::function<void(uint32_t events)>;

  explicit SystemLoop(Observer observer = {});
  ~SystemLoop() override;

  Instant now() const override;
  Time wall_time() const override;
  std::unique_ptr<Connection> connect(const Endpoint& endpoint) override;

  // done is asked after each turn.
  void run_until(const std::function<bool()>& done);
  // Has the loop's thread run the task.
  void post(std::function<void()> task);

  // Calls back while the descriptor is ready for any of epoll's events. Replaces what it had.
  void watch(int descriptor, uint32_t events, OnReady on_ready);
  void unwatch(int descriptor);
  // Lets input gather for so long before the next turn, unless a timer is due.
  void linger(Duration time) { linger_ = time; }
  void record(const CallRecord& call) const;

 private:
  void turn();
  void run_posted();

  Observer observer_;
  int epoll_;
  int wake_;
  Duration linger_{};
  std::map<int, OnReady> watched_;
  std::mutex mutex_;
  std::vector<std::function<void()>> posted_;
};

}  // namespace berth::client
