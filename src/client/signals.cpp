#include "client/signals.h"

#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

namespace berth::client {

Signals::Signals(SystemLoop& loop, std::initializer_list<int> numbers, std::function<void(int)> on_signal)
    : loop_(loop) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : numbers) sigaddset(&set, number);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  descriptor_ = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
  loop_.watch(descriptor_, EPOLLIN, [this, callback = std::move(on_signal)](uint32_t) {
    signalfd_siginfo received{};
    if (read(descriptor_, &received, sizeof(received)) > 0) callback(static_cast<int>(received.ssi_signo));
  });
}

Signals::~Signals() {
  loop_.unwatch(descriptor_);
  close(descriptor_);
}

}  // namespace berth::client
