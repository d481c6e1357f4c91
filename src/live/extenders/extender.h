// One HTTP extender, on a connection of its own. For the loop's thread.
#pragma once

#include "base/document.h"
#include "base/error.h"
#include "client/loop.h"
#include "config/settings.h"
#include "live/room.h"

namespace berth::live {

// An extender's settings, with its certificates read.
struct ExtenderAccess {
  ExtenderSettings settings;
  Endpoint endpoint;
};

Result<ExtenderAccess> open_extender(const ExtenderSettings& settings);

class Extender {
 public:
  struct Answer {
    // Valid during the callback.
    Result<Value> body;
    // Whether it may yet act on the call.
    bool in_doubt = false;
  };

  Extender(Loop& loop, const ExtenderAccess& access);

  const ExtenderSettings& settings() const { return settings_; }
  // Calls back once, within httpTimeout. Nothing is sent after send_by.
  void call(const std::string& verb, std::string body, std::function<void(const Answer&)> on_answer,
            Instant send_by = Instant::max());

 private:
  Answer answer_of(const std::string& verb, const Reply& reply) const;

  Loop& loop_;
  const ExtenderSettings settings_;
  std::map<uint64_t, Timer> deadlines_;
  uint64_t calls_ = 0;
  std::unique_ptr<Connection> connection_;
};

}  // namespace berth::live
