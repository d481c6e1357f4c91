// Holds signals back from this thread and all that it starts, and delivers them through the loop.
#pragma once

#include "client/system_loop.h"

namespace berth::client {

class Signals {
 public:
  Signals(SystemLoop& loop, std::initializer_list<int> numbers, std::function<void(int)> on_signal);
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

 private:
  SystemLoop& loop_;
  int descriptor_;
};

}  // namespace berth::client
