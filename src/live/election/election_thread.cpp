#include "live/election/election_thread.h"

namespace berth::live {

ElectionThread::ElectionThread(SystemLoop& home, SystemLoop::Observer observer, const Endpoint& api_server,
                               ElectionOptions options, uint64_t seed, Callbacks callbacks)
    : home_(home), callbacks_(std::make_shared<Callbacks>(std::move(callbacks))), loop_(std::move(observer)) {
  const std::weak_ptr<Callbacks> whom = callbacks_;
  const auto leading = [this, whom](Instant until) {
    tell(whom, [until](const Callbacks& each) { each.leading(until); });
  };
  const auto lost = [this, whom] { tell(whom, [](const Callbacks& each) { each.lost(); }); };
  election_.emplace(loop_, loop_.connect(api_server), std::move(options), seed, Callbacks{leading, lost});
  thread_ = std::thread([this] { loop_.run_until([this] { return ended_; }); });
}

ElectionThread::~ElectionThread() {
  loop_.post([this] { ended_ = true; });
  thread_.join();
}

void ElectionThread::resign(std::function<void()> done) {
  callbacks_ = std::make_shared<Callbacks>(Callbacks{.lost = std::move(done)});
  loop_.post([this, whom = std::weak_ptr(callbacks_)] {
    election_->resign([this, whom] { tell(whom, [](const Callbacks& each) { each.lost(); }); });
  });
}

void ElectionThread::tell(const std::weak_ptr<Callbacks>& whom, std::function<void(const Callbacks&)> call) {
  home_.post([whom, then = std::move(call)] {
    if (const std::shared_ptr<Callbacks> callbacks = whom.lock()) then(*callbacks);
  });
}

}  // namespace berth::live
