#include "client/loop.h"

#include <algorithm>

namespace berth::client {

Instant Loop::next_timer() const { return timers_.empty() ? Instant::max() : timers_.begin()->first.first; }

void Loop::fire_timers() {
  const Key limit(now(), timers_set_);
  while (!timers_.empty() && timers_.begin()->first < limit) {
    Timer& timer = *timers_.begin()->second;
    timer.clear();
    const std::function<void()> callback = timer.callback_;
    callback();
  }
}

void Timer::set(Instant when) {
  clear();
  if (when == Instant::max()) return;
  key_ = Loop::Key(std::max(when, loop_.now()), loop_.timers_set_++);
  loop_.timers_.emplace(*key_, this);
}

void Timer::set_by(Instant when) {
  if (!key_ || when < key_->first) set(when);
}

void Timer::set_soon() { set_by(loop_.now()); }

void Timer::clear() {
  if (key_) loop_.timers_.erase(*key_);
  key_.reset();
}

}  // namespace berth::client
