// Keeps a sink in step with all objects of one kind: a list, then watches that resume, and a new list when
// they cannot. Every list is consistent, so an object's versions never go back in time. For the loop's
// thread.
#pragma once

#include "base/map.h"
#include "base/random.h"
#include "client/loop.h"
#include "client/wire.h"

namespace berth::client {

// Its functions must not call the watcher.
class WatchSink {
 public:
  virtual ~WatchSink() = default;

  // The object is new or has a new version. It may also be another object of the same name.
  virtual void changed(const Decoded& decoded) = 0;
  virtual void deleted(Kind kind, const ObjectKey& key) = 0;
  // A list has been handed over whole, its deletions too.
  virtual void listed(Kind kind) = 0;
};

struct WatchOptions {
  Kind kind{};
  std::string field_selector;
  // Whether the kind counts as empty for as long as it has only ever been forbidden or not served.
  bool optional = false;
  uint64_t seed = 0;
  // For a custom resource, whose definition may come and go: whether anything waits for it now. While that is
  // so, an absent kind is looked for every few seconds.
  std::function<bool()> is_awaited;
};

class Watcher {
 public:
  // It starts with the first catch_up().
  Watcher(Loop& loop, Connection& connection, const WatchOptions& options, WatchSink& sink);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { connection_.cancel(call_); }

  // Drops what is under way, and lists afresh.
  void catch_up();
  // Whether the sink has all that the server had at the last catch_up().
  bool is_caught_up() const { return caught_up_; }
  // Whether it has caught up, and has had no failure since from which it is yet to recover.
  bool is_current() const;
  Kind kind() const { return kind_; }

 private:
  struct Seen {
    uint64_t version;
    uint64_t list;
  };

  void resume();
  void request_page(std::string_view next);
  void take_page(const Reply& reply);
  void go_on_without(const Reply& reply);
  void drop_unlisted();
  void finish_list(std::string version);
  void watch();
  void take_events(const std::vector<WatchEvent>& events);
  void watch_ended(const Reply& reply);
  void hand_over(const Decoded& decoded);
  void retry(std::string_view cause, std::optional<Duration> asked = {});

  Loop& loop_;
  Connection& connection_;
  WatchSink& sink_;
  const Kind kind_;
  const std::string query_;
  size_t variant_ = 0;  // of the kind's versions
  bool optional_;
  const std::function<bool()> is_awaited_;
  Instant next_look_;  // for an absent kind that nothing waits for
  Random random_;
  Map<ObjectKey, Seen> seen_;
  uint64_t lists_ = 0;
  // Where to resume. Empty if a list is needed.
  std::string version_;
  bool paged_ = true;
  bool caught_up_ = false;
  int failures_ = 0;
  CallId call_ = 0;
  Instant watch_started_;
  std::optional<WatchStream> stream_;
  Timer retry_{loop_, [this] { resume(); }};
};

}  // namespace berth::client
