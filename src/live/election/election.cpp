#include "live/election/election.h"

#include "base/log.h"

namespace berth::live {

using namespace std::chrono_literals;

Election::Election(Loop& loop, std::unique_ptr<Connection> connection, ElectionOptions options, uint64_t seed,
                   Callbacks callbacks)
    : loop_(loop),
      options_(std::move(options)),
      callbacks_(std::move(callbacks)),
      random_(seed),
      connection_(std::move(connection)) {
  attempt();
}

void Election::resign(std::function<void()> done) {
  resigned_ = std::move(done);
  leading_until_.reset();
  deadline_.clear();
  if (!calling_) next_attempt_.set_soon();
}

void Election::attempt() { up_to_date_ ? act() : read(); }

void Election::send(Method method, std::string body, OnReply on_reply) {
  std::string path = "/apis/coordination.k8s.io/v1/namespaces/" + url_escape(options_.ns) + "/leases";
  if (method != Method::Post) path += "/" + url_escape(options_.name);
  calling_ = true;
  // A third of the deadline leaves time for another try on a new connection.
  const Duration timeout = std::max<Duration>(1s, options_.renew_deadline / 3);
  connection_->send({.method = method, .path = std::move(path), .body = std::move(body), .timeout = timeout},
                    [this, then = std::move(on_reply)](const Reply& reply) {
                      calling_ = false;
                      if (leading_until_ && loop_.now() >= *leading_until_) lose("it was renewed too late");
                      then(reply);
                    },
                    {});
}

void Election::read() {
  send(Method::Get, {}, [this](const Reply& reply) { take_read(reply); });
}

void Election::take_read(const Reply& reply) {
  if (reply.status == kStatusNotFound) {
    lose("it was deleted");
    lease_ = {};
    return act();
  }
  auto lease = reply.ok() ? Lease::decode(reply.body) : fail(reply.message());
  if (!lease) {
    log_warning("Could not read the Lease", {{"err", lease.error().cause}});
    return wait();
  }
  observe(std::move(*lease));
  act();
}

void Election::observe(Lease lease) {
  if (!lease.has_record_of(lease_)) observed_ = loop_.now();
  if (lease.holder != lease_.holder && lease.holder != options_.identity && !lease.holder.empty()) {
    log_info("Another replica leads", {{"holder", lease.holder}});
  }
  lease_ = std::move(lease);
  if (!is_ours()) lose("it was taken from us");
}

void Election::act() {
  if (resigned_ && !is_ours()) return resigned_();
  if (!resigned_ && options_.is_stuck()) {
    if (leading_until_) log_warning("Not renewing the Lease, since the scheduler is stuck");
    up_to_date_ = false;
    return wait();
  }
  if (!is_ours() && !lease_.holder.empty() && loop_.now() < expiry()) return wait();
  const bool exists = !lease_.metadata.empty();
  Lease next = exists ? lease_ : Lease::named(options_.ns, options_.name);
  next.renewed = loop_.wall_time();
  if (!is_ours()) next.acquired = next.renewed;
  if (!is_ours() && exists) ++next.transitions;
  next.holder = resigned_ ? "" : options_.identity;
  next.duration_seconds =
      resigned_ ? 1 : std::chrono::ceil<std::chrono::seconds>(options_.lease_duration).count();
  write(exists ? Method::Put : Method::Post, next);
}

void Election::write(Method method, const Lease& lease) {
  send(method, lease.encode(), [this, sent = loop_.now()](const Reply& reply) { take_written(reply, sent); });
}

void Election::take_written(const Reply& reply, Instant sent) {
  auto lease = reply.ok() ? Lease::decode(reply.body) : fail(reply.message());
  const bool was_up_to_date = std::exchange(up_to_date_, lease.has_value());
  if (!lease) {
    if (reply.status != kStatusConflict)
      log_warning("Could not write the Lease", {{"err", lease.error().cause}});
    return was_up_to_date ? read() : wait();
  }
  observe(std::move(*lease));
  if (resigned_) return act();
  const Instant until = sent + options_.renew_deadline;
  if (is_ours() && loop_.now() < until) {
    if (!leading_until_) log_info("Acquired the Lease", {{"identity", options_.identity}});
    leading_until_ = until;
    deadline_.set(until);
    callbacks_.leading(until);
  }
  wait();
}

void Election::wait() {
  constexpr Duration kHurry = 200ms;
  if (resigned_) return next_attempt_.set_after(kHurry);
  if (leading_until_) return next_attempt_.set_after(options_.retry_period);
  const Duration jitter(random_.below(static_cast<uint64_t>(options_.retry_period.count() / 2)));
  next_attempt_.set_after(options_.retry_period + jitter);
  if (expiry() > loop_.now()) next_attempt_.set_by(expiry());
}

void Election::lose(std::string_view cause) {
  if (!std::exchange(leading_until_, std::nullopt)) return;
  deadline_.clear();
  log_warning("Lost the Lease, and standing by", {{"cause", cause}});
  callbacks_.lost();
}

}  // namespace berth::live
