// Runs an Election on a thread and a loop of its own, so that no decision can delay a renewal. It is used,
// and calls back, on the thread of the loop that it is given.
#pragma once

#include <thread>

#include "client/system_loop.h"
#include "live/election/election.h"

namespace berth::live {

class ElectionThread final : public Candidacy {
 public:
  // The observer and the options' is_stuck are called on the election's thread.
  ElectionThread(SystemLoop& home, SystemLoop::Observer observer, const Endpoint& api_server,
                 ElectionOptions options, uint64_t seed, Callbacks callbacks);
  ~ElectionThread() override;

  void resign(std::function<void()> done) override;

 private:
  // Has the home thread call back, unless by then the callbacks have been replaced.
  void tell(const std::weak_ptr<Callbacks>& whom, std::function<void(const Callbacks&)> call);

  SystemLoop& home_;
  std::shared_ptr<Callbacks> callbacks_;
  // These three belong to the election's thread while it runs.
  SystemLoop loop_;
  std::optional<Election> election_;
  bool ended_ = false;
  std::thread thread_;
};

}  // namespace berth::live
