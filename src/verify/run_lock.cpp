#include "verify/run_lock.h"

#include "base/format.h"
#include "base/json_writer.h"
#include "client/wire.h"
#include "verify/names.h"
#include "verify/workspace.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

constexpr Duration kBeat = 1s;
constexpr Duration kLockPoll = 250ms;
constexpr Duration kDeadAfter = 10s;
constexpr int kStatusInvalid = 422;

std::string lock_path() { return object_path(Kind::PriorityClass, {{}, Symbol(kVerifyPrefix)}); }

Result<std::optional<LockHolder>> read_lock(ApiSession& api) {
  const Reply reply = api.call({.path = lock_path()});
  if (reply.status == kStatusNotFound) return std::nullopt;
  if (!reply.ok()) return cannot(fmt::format("read the PriorityClass {}", kVerifyPrefix), reply);
  const Value meta = tree_of(reply)["metadata"];
  if (meta["labels"][kRunLabel].is_null())
    return fail(fmt::format("there is a PriorityClass {} that verify did not make", kVerifyPrefix));
  return LockHolder{std::string(meta["labels"][kRunLabel].text()), std::string(meta["uid"].text()),
                    std::string(meta["resourceVersion"].text())};
}

// Only if it has stayed silent, so that of several who wait, none removes another's new lock.
Result<> break_lock(ApiSession& api, const LockHolder& holder) {
  JsonWriter json;
  json.open_map().key("preconditions").open_map().field("uid", holder.uid);
  json.field("resourceVersion", holder.version).close_map().close_map();
  const Reply reply = api.call({.method = Method::Delete, .path = lock_path(), .body = json.take()});
  if (reply.ok() || reply.status == kStatusNotFound || reply.status == kStatusConflict) return {};
  return cannot("remove the lock of a dead run", reply);
}

}  // namespace

Result<std::optional<LockHolder>> observe_lock(ApiSession& api, Duration silence) {
  Result<std::optional<LockHolder>> first = read_lock(api);
  for (const Instant end = api.now() + silence; first && *first && api.now() < end;) {
    api.pause(kLockPoll);
    Result<std::optional<LockHolder>> holder = read_lock(api);
    if (!holder || !*holder) return holder;
    (*holder)->alive = (*holder)->version != (*first)->version;
    if ((*holder)->alive) return holder;
  }
  return first;
}

Result<> RunLock::acquire(const VerifyPlan& plan, const Narrator& narrate) {
  const Request create =
      post_request(info(Kind::PriorityClass).path(), class_manifest(plan, PodRank::Ordinary));
  for (std::string awaited;;) {
    const Reply reply = api_.call(create);
    if (!reply.ok() && reply.status != kStatusConflict) return cannot("create a PriorityClass", reply);
    // The reply to a creation that worked may have been lost.
    Result<std::optional<LockHolder>> holder = read_lock(api_);
    if (holder && *holder && (*holder)->run == plan.run) {
      uid_ = (*holder)->uid;
      timer_.set_after(kBeat);
      return {};
    }
    if (holder && *holder && std::exchange(awaited, (*holder)->run) != (*holder)->run)
      narrate(fmt::format("waiting for run {} to end, or to prove dead", awaited));
    if (holder) holder = observe_lock(api_, kDeadAfter);
    if (!holder) return fail(holder.error());
    if (!*holder || (*holder)->alive) continue;
    if (Result<> broken = break_lock(api_, **holder); !broken) return broken;
  }
}

// The uid makes the patch fail on another run's lock.
void RunLock::beat() {
  JsonWriter json;
  json.open_map().key("metadata").open_map().field("uid", uid_).key("annotations").open_map();
  json.field("verify.berth/beat", std::to_string(++beats_)).close_map().close_map().close_map();
  const auto on_reply = [this](const Reply& reply) {
    if (reply.ok() || reply.is_transient()) return timer_.set_after(kBeat);
    const bool lost =
        reply.status == kStatusNotFound || reply.status == kStatusConflict || reply.status == kStatusInvalid;
    api_.abort(lost ? "the run was taken for dead, and has lost its lock"
                    : cannot("renew the run's lock", reply).value().cause);
  };
  beat_call_ = api_.connection().send(merge_patch_request(lock_path(), json.take()), on_reply, {});
}

}  // namespace berth::verify
