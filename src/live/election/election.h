// Leader election by kube-scheduler's protocol. No two machines' clocks are ever compared.
// A leader that loses the Lease becomes a candidate again. For the loop's thread.
#pragma once

#include "base/random.h"
#include "client/loop.h"
#include "live/election/lease.h"

namespace berth::live {

struct ElectionOptions {
  std::string ns;
  std::string name;
  std::string identity;
  Duration lease_duration;
  Duration renew_deadline;
  Duration retry_period;
  // While it gives true, the Lease is neither taken nor renewed.
  std::function<bool()> is_stuck = [] { return false; };
};

// One replica's part in an election, on whichever thread that runs.
class Candidacy {
 public:
  struct Callbacks {
    // We lead until then: renew_deadline after our last renewal was sent. No other replica takes over until
    // lease_duration after it arrived. Called for each renewal.
    std::function<void(Instant until)> leading;
    std::function<void()> lost;
  };

  virtual ~Candidacy() = default;

  // Leaves the election, and frees the Lease if it is ours. Only done is called from now on.
  virtual void resign(std::function<void()> done) = 0;
};

class Election final : public Candidacy {
 public:
  Election(Loop& loop, std::unique_ptr<Connection> connection, ElectionOptions options, uint64_t seed,
           Callbacks callbacks);

  void resign(std::function<void()> done) override;

 private:
  void attempt();
  void read();
  void take_read(const Reply& reply);
  void write(Method method, const Lease& lease);
  void take_written(const Reply& reply, Instant sent);
  void send(Method method, std::string body, OnReply on_reply);
  void observe(Lease lease);
  void act();
  void wait();
  void lose(std::string_view cause);
  bool is_ours() const { return lease_.holder == options_.identity; }
  Instant expiry() const { return observed_ + std::chrono::seconds(lease_.duration_seconds); }

  Loop& loop_;
  const ElectionOptions options_;
  const Callbacks callbacks_;
  Random random_;
  Lease lease_;
  // When we first saw its present record.
  Instant observed_;
  // Whether our last write went through, so that the next needs no read.
  bool up_to_date_ = false;
  bool calling_ = false;
  std::optional<Instant> leading_until_;
  std::function<void()> resigned_;
  Timer next_attempt_{loop_, [this] { attempt(); }};
  Timer deadline_{loop_, [this] { lose("it could not be renewed in time"); }};
  std::unique_ptr<Connection> connection_;
};

}  // namespace berth::live
