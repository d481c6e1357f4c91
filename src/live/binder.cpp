#include "live/binder.h"

#include "client/backoff.h"
#include "live/change.h"
#include "live/extenders/messages.h"
#include "live/writes.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// The watch usually settles a doubt before the first.
constexpr Duration kFirstFence = 500ms;
constexpr Duration kLongestBetweenFences = 4s;
constexpr Duration kExtenderDoubt = 60s;
constexpr int kMostExtenderCalls = 32;

}  // namespace

Binder::Binder(Loop& loop, Dispatcher& dispatcher, LiveCluster& cache, const Extenders& extenders,
               Callbacks callbacks)
    : loop_(loop),
      dispatcher_(dispatcher),
      extenders_(extenders),
      callbacks_(std::move(callbacks)),
      volumes_(loop, dispatcher, cache.cluster(),
               [this](const ObjectKey& pod, const Result<>& outcome) {
                 outcome ? bind_devices(attempts_.at(pod)) : release(pod, outcome.error().cause);
               }),
      devices_(
          loop, dispatcher, cache,
          [this](const ObjectKey& pod, const Result<>& outcome) {
            outcome ? bind_when_all_are_ready(attempts_.at(pod)) : release(pod, outcome.error().cause);
          },
          callbacks_.progressed) {}

Binder::Attempt& Binder::add(Placement placement) {
  const ObjectKey key = placement.pod->meta.key();
  Extender* extender = extenders_.binding(*placement.pod);
  return attempts_[key] = {std::move(placement), ++last_attempt_, extender};
}

void Binder::start(Placement placement, Duration volume_timeout) {
  prepare(add(std::move(placement)), volume_timeout);
}

void Binder::start_gang(const GangKey& gang, std::vector<std::pair<Placement, Duration>> members) {
  Gathering gathering{.unready = members.size()};
  for (auto& [placement, timeout] : members) {
    gathering.members.push_back(placement.pod->meta.key());
    add(std::move(placement)).gathers_with = gang;
  }
  gathering_[gang] = gathering;
  for (size_t i = 0; i < members.size(); ++i) prepare(attempts_.at(gathering.members[i]), members[i].second);
}

void Binder::prepare(Attempt& attempt, Duration volume_timeout) {
  attempt.placement.volumes.empty() ? bind_devices(attempt)
                                    : volumes_.start(attempt.placement, volume_timeout);
}

void Binder::bind_devices(Attempt& attempt) {
  DeviceBinder::is_needed_for(attempt.placement) ? devices_.start(attempt.placement)
                                                 : bind_when_all_are_ready(attempt);
}

void Binder::bind_when_all_are_ready(Attempt& attempt) {
  if (!attempt.gathers_with) return bind(attempt);
  const GangKey gang = *attempt.gathers_with;
  if (--gathering_.at(gang).unready > 0) return;
  const std::vector<ObjectKey> members = std::move(gathering_.at(gang).members);
  gathering_.erase(gang);
  for (const ObjectKey& member : members) {
    attempts_.at(member).gathers_with.reset();
    bind(attempts_.at(member));
  }
}

Binder::Attempt* Binder::find(const ObjectKey& pod, uint64_t id) {
  Attempt* attempt = lookup(attempts_, pod);
  return attempt != nullptr && attempt->id == id ? attempt : nullptr;
}

bool Binder::has_room() const { return dispatcher_.has_room() && extender_calls_ < kMostExtenderCalls; }

void Binder::bind_through_extender(Attempt& attempt) {
  const auto take = [this, key = attempt.placement.pod->meta.key(),
                     id = attempt.id](const Extender::Answer& answer) {
    --extender_calls_;
    callbacks_.progressed();
    Attempt* current = find(key, id);
    if (current == nullptr) return;
    const Result<> outcome = answer.body.and_then(read_bind_answer);
    current->stage = outcome ? Stage::Settled : Stage::InDoubt;
    if (outcome) return report_bound(*current);
    if (!answer.in_doubt) return release(key, outcome.error().cause);
    current->next_fence =
        std::make_unique<Timer>(loop_, [this, key, error = outcome.error().cause] { release(key, error); });
    current->next_fence->set_after(kExtenderDoubt);
  };
  attempt.stage = Stage::Sent;
  ++extender_calls_;
  attempt.extender->call(attempt.extender->settings().bind_verb,
                         bind_message(*attempt.placement.pod, attempt.placement.node), take,
                         dispatcher_.permit());
}

void Binder::bind(Attempt& attempt) {
  if (attempt.extender != nullptr) return bind_through_extender(attempt);
  const ObjectKey key = attempt.placement.pod->meta.key();
  dispatcher_.submit(
      Urgency::Binding,
      [this, key, id = attempt.id]() -> std::optional<Request> {
        Attempt* current = find(key, id);
        if (current == nullptr) return std::nullopt;
        current->stage = Stage::Sent;
        return bind_request(*current->placement.pod, current->placement.node);
      },
      [this, key, id = attempt.id](const Reply& reply) {
        if (Attempt* current = find(key, id)) take_reply(*current, reply);
      });
}

void Binder::take_reply(Attempt& attempt, const Reply& reply) {
  if (reply.ok()) {
    attempt.stage = Stage::Settled;
    return report_bound(attempt);
  }
  const ObjectKey key = attempt.placement.pod->meta.key();
  attempt.error = "running Bind plugin \"DefaultBinder\": " + reply.message();
  // A conflict may be with a binding to this very node, which the watch has yet to show.
  if (reply.had_no_effect() && reply.status != kStatusConflict) return release(key, attempt.error);
  attempt.stage = Stage::InDoubt;
  attempt.next_fence = std::make_unique<Timer>(loop_, [this, key, id = attempt.id] { fence(key, id); });
  attempt.next_fence->set_after(kFirstFence);
}

void Binder::fence(const ObjectKey& pod, uint64_t id) {
  dispatcher_.submit(
      Urgency::Binding,
      [this, pod, id]() -> std::optional<Request> {
        const Attempt* attempt = find(pod, id);
        if (attempt == nullptr) return std::nullopt;
        return fence_request(*attempt->placement.pod, attempt->error, loop_.wall_time());
      },
      [this, pod, id](const Reply& reply) {
        Attempt* attempt = find(pod, id);
        if (attempt == nullptr) return;
        // Only these prove that the old version is gone: a patch can succeed by changing nothing.
        if (reply.status == kStatusConflict || reply.status == kStatusNotFound) {
          attempt->stage = Stage::Settled;
        } else {
          attempt->next_fence->set_after(backoff(++attempt->fences, kFirstFence, kLongestBetweenFences));
        }
      });
}

void Binder::pod_changed(const PodPtr& pod) {
  const ObjectKey key = pod->meta.key();
  Attempt* attempt = lookup(attempts_, key);
  if (attempt == nullptr) return;
  const Pod& decided = *attempt->placement.pod;
  if (!pod->node_name.empty()) {
    if (attempt->stage != Stage::Unsent && pod->node_name == attempt->placement.node) report_bound(*attempt);
    return drop(key);
  }
  if (pod->meta.resource_version == decided.meta.resource_version) return;
  // Extenders often annotate a pod before they bind it.
  if (attempt->extender != nullptr && attempt->stage != Stage::Unsent) return;
  if (attempt->stage == Stage::Unsent && is_alike_to_schedule(decided, *pod)) {
    attempt->placement.pod = pod;
    return devices_.pod_changed(pod);
  }
  const bool fenced = pod->status.scheduled->message == attempt->error;
  release(key, fenced ? attempt->error : "");
}

void Binder::report_bound(Attempt& attempt) {
  if (!std::exchange(attempt.reported_bound, true)) callbacks_.bound(attempt.placement);
}

void Binder::drop(const ObjectKey& pod) {
  const Attempt* attempt = lookup(attempts_, pod);
  if (attempt == nullptr) return;
  const std::optional<GangKey> gang = attempt->gathers_with;
  attempts_.erase(pod);
  volumes_.cancel(pod);
  devices_.cancel(pod);
  Gathering* gathering = gang ? lookup(gathering_, *gang) : nullptr;
  if (gathering == nullptr) return;
  const std::vector<ObjectKey> members = std::move(gathering->members);
  gathering_.erase(*gang);
  for (const ObjectKey& member : members) recall(member);
}

// By value: both may live in the attempt.
void Binder::release(ObjectKey pod, std::string error) {
  const Placement& placement = attempts_.at(pod).placement;
  for (const DeviceChoice& choice : placement.devices)
    devices_.unreserve(placement.pod->meta, choice.claim->meta.key(), choice.is_new);
  drop(pod);
  callbacks_.released(pod, error);
}

bool Binder::recall(const ObjectKey& pod) {
  const Attempt* attempt = lookup(attempts_, pod);
  if (attempt == nullptr || attempt->stage != Stage::Unsent) return false;
  release(pod, {});
  return true;
}

void Binder::recall_all() {
  std::vector<ObjectKey> pods;
  for (const auto& [pod, attempt] : attempts_) pods.push_back(pod);
  for (const ObjectKey& pod : pods) recall(pod);
}

bool Binder::is_settled() const {
  return devices_.is_settled() && std::ranges::none_of(attempts_, [](const auto& entry) {
           return entry.second.stage == Stage::Sent || entry.second.stage == Stage::InDoubt;
         });
}

}  // namespace berth::live
