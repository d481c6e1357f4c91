#include "client/system_loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <span>
#include <thread>

#include "base/log.h"
#include "client/curl_connection.h"

namespace berth::client {
namespace {

using namespace std::chrono_literals;

// epoll's timeout stands still while the machine is suspended, and now() does not.
constexpr Duration kLongestWait = 1s;
constexpr size_t kEventsPerTurn = 64;

}  // namespace

SystemLoop::SystemLoop(Observer observer)
    : observer_(std::move(observer)),
      epoll_(epoll_create1(EPOLL_CLOEXEC)),
      wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (epoll_ < 0 || wake_ < 0) {
    log_error("Out of file descriptors");
    std::abort();
  }
  watch(wake_, EPOLLIN, [this](uint32_t) { run_posted(); });
}

SystemLoop::~SystemLoop() {
  close(wake_);
  close(epoll_);
}

Instant SystemLoop::now() const {
  timespec reading{};
  clock_gettime(CLOCK_BOOTTIME, &reading);
  return Instant(std::chrono::seconds(reading.tv_sec) +
                 std::chrono::duration_cast<Duration>(std::chrono::nanoseconds(reading.tv_nsec)));
}

Time SystemLoop::wall_time() const {
  return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

std::unique_ptr<Connection> SystemLoop::connect(const Endpoint& endpoint) {
  return make_curl_connection(*this, endpoint);
}

void SystemLoop::run_until(const std::function<bool()>& done) {
  while (!done()) turn();
}

void SystemLoop::turn() {
  const auto until_timer = [this](Duration limit) {
    return std::clamp<Duration>(next_timer() - now(), 0s, limit);
  };
  if (const Duration rest = until_timer(linger_); rest > 0s) {
    linger_ = {};
    std::this_thread::sleep_for(rest);
  }
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(until_timer(kLongestWait));
  std::array<epoll_event, kEventsPerTurn> events{};
  const int count = epoll_wait(epoll_, events.data(), events.size(), static_cast<int>(wait.count()));
  for (const epoll_event& event : std::span(events).first(static_cast<size_t>(std::max(count, 0)))) {
    const auto found = watched_.find(int{event.data.fd});
    if (found == watched_.end()) continue;
    const OnReady on_ready = found->second;  // it may unwatch itself
    on_ready(event.events);
  }
  fire_timers();
}

void SystemLoop::post(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  posted_.push_back(std::move(task));
  eventfd_write(wake_, 1);
}

void SystemLoop::run_posted() {
  std::vector<std::function<void()>> tasks;
  {
    const std::scoped_lock lock(mutex_);
    eventfd_t ignored = 0;
    eventfd_read(wake_, &ignored);
    tasks.swap(posted_);
  }
  for (const auto& task : tasks) task();
}

void SystemLoop::watch(int descriptor, uint32_t events, OnReady on_ready) {
  epoll_event event{.events = events, .data = {.fd = descriptor}};
  if (epoll_ctl(epoll_, EPOLL_CTL_MOD, descriptor, &event) != 0) {
    epoll_ctl(epoll_, EPOLL_CTL_ADD, descriptor, &event);
  }
  watched_[descriptor] = std::move(on_ready);
}

void SystemLoop::unwatch(int descriptor) {
  epoll_ctl(epoll_, EPOLL_CTL_DEL, descriptor, nullptr);
  watched_.erase(descriptor);
}

void SystemLoop::record(const CallRecord& call) const {
  if (observer_) observer_(call);
}

}  // namespace berth::client
