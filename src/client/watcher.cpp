#include "client/watcher.h"

#include "base/log.h"
#include "client/backoff.h"

namespace berth::client {
namespace {

using namespace std::chrono_literals;

constexpr Duration kFirstRetry = 200ms;
constexpr Duration kLongestRetry = 5s;
constexpr Duration kAbsentKindRetry = 60s;
constexpr Duration kAwaitedKindRetry = 2s;
// A watch that lasted this long did not fail at once, so it is resumed at once.
constexpr Duration kHealthyWatch = 2s;
constexpr std::chrono::seconds kShortestLifetime = 300s;

}  // namespace

Watcher::Watcher(Loop& loop, Connection& connection, const WatchOptions& options, WatchSink& sink)
    : loop_(loop),
      connection_(connection),
      sink_(sink),
      kind_(options.kind),
      query_(options.field_selector.empty() ? "" : "&fieldSelector=" + url_escape(options.field_selector)),
      optional_(options.optional),
      is_awaited_(options.is_awaited),
      random_(options.seed) {}

void Watcher::catch_up() {
  connection_.cancel(call_);
  retry_.clear();
  caught_up_ = false;
  version_.clear();
  next_look_ = {};
  resume();
}

bool Watcher::is_current() const {
  if (optional_ || !caught_up_) return caught_up_;
  if (version_.empty() || retry_.is_set()) return false;
  return failures_ == 0 || loop_.now() - watch_started_ >= kHealthyWatch;
}

void Watcher::resume() {
  if (!version_.empty()) return watch();
  if (optional_ && is_awaited_ && loop_.now() < next_look_ && !is_awaited_())
    return retry_.set_after(kAwaitedKindRetry);
  ++lists_;
  request_page({});
}

void Watcher::request_page(std::string_view next) {
  call_ = connection_.send(list_request(kind_, query_, next, paged_, {}, variant_),
                           [this](const Reply& reply) { take_page(reply); }, {});
}

void Watcher::take_page(const Reply& reply) {
  if (reply.status == kStatusNotFound) {
    variant_ = info(kind_).has_variant(variant_ + 1) ? variant_ + 1 : 0;
    if (variant_ > 0) return request_page({});
  }
  if (is_awaited_ && !optional_ && reply.status == kStatusNotFound) {
    optional_ = true;
    drop_unlisted();
  }
  if (optional_ && (reply.status == kStatusNotFound || reply.status == kStatusForbidden))
    return go_on_without(reply);
  // The pages came too slowly for the server's history, and would again.
  if (reply.status == kStatusGone) paged_ = false;
  if (!reply.ok()) return retry(reply.message(), reply.retry_after);
  auto page = decode_page(kind_, reply);
  if (!page) return retry(page.error().cause);
  for (const Decoded& item : page->items) hand_over(item);
  page->next.empty() ? finish_list(std::move(page->version)) : request_page(page->next);
}

void Watcher::go_on_without(const Reply& reply) {
  if (!std::exchange(caught_up_, true)) {
    // Most clusters lack most custom resources.
    if (!is_awaited_) {
      log_warning("Going on without a kind", {{"kind", info(kind_).name}, {"err", reply.message()}});
    } else if (log_enabled(1)) {
      log_info("Going on without a kind", {{"kind", info(kind_).path()}, {"err", reply.message()}});
    }
    sink_.listed(kind_);
  }
  // The sink is at work by the time that the kind appears, and must not see only a page of it.
  paged_ = false;
  next_look_ = loop_.now() + kAbsentKindRetry;
  retry_.set_after(is_awaited_ ? kAwaitedKindRetry : kAbsentKindRetry);
}

void Watcher::drop_unlisted() {
  std::vector<ObjectKey> gone;
  for (const auto& [key, seen] : seen_) {
    if (seen.list != lists_) gone.push_back(key);
  }
  for (const ObjectKey& key : gone) {
    seen_.erase(key);
    sink_.deleted(kind_, key);
  }
}

void Watcher::finish_list(std::string version) {
  drop_unlisted();
  version_ = std::move(version);
  paged_ = true;
  optional_ = false;
  caught_up_ = true;
  watch();
  sink_.listed(kind_);
}

void Watcher::watch() {
  const auto lifetime = kShortestLifetime + std::chrono::seconds(random_.below(kShortestLifetime.count()));
  stream_.emplace(kind_);
  watch_started_ = loop_.now();
  call_ = connection_.send(
      watch_request(kind_, query_, version_, lifetime, variant_),
      [this](const Reply& reply) { watch_ended(reply); },
      [this](const Reply& head, std::string_view piece) {
        take_events(stream_->feed(head.content_type, piece));
      });
}

void Watcher::take_events(const std::vector<WatchEvent>& events) {
  for (const WatchEvent& event : events) {
    if (event.type == WatchEvent::Type::Error) {
      connection_.cancel(call_);
      return watch_ended({.status = kStatusGone, .failure = event.status.message});
    }
    const ObjectMeta& meta = event.content.object->meta;
    if (!meta.resource_version.empty()) version_ = meta.resource_version.str();
    if (event.type == WatchEvent::Type::Changed) hand_over(event.content);
    if (event.type == WatchEvent::Type::Deleted && seen_.erase(meta.key()) != 0)
      sink_.deleted(kind_, meta.key());
  }
}

void Watcher::watch_ended(const Reply& reply) {
  const bool lasted = loop_.now() - watch_started_ >= kHealthyWatch;
  if (lasted) failures_ = 0;
  if (lasted && reply.ok()) return watch();
  if (reply.status == kStatusGone || (is_awaited_ && reply.status == kStatusNotFound)) version_.clear();
  if (reply.ok()) return retry("the watch ended at once");
  retry(reply.failure.empty() ? reply.message() : reply.failure, reply.retry_after);
}

void Watcher::hand_over(const Decoded& decoded) {
  const ObjectMeta& meta = decoded.object->meta;
  const Seen now{meta.resource_version.hash(), lists_};
  const Seen before = std::exchange(seen_[meta.key()], now);
  if (before.version != now.version || meta.resource_version.empty()) sink_.changed(decoded);
}

void Watcher::retry(std::string_view cause, std::optional<Duration> asked) {
  // Watches end for harmless reasons too, so a single failure is no news.
  if (++failures_ > 1 || !caught_up_ || log_enabled(2)) {
    log_warning(version_.empty() ? "Will list again" : "Will watch again",
                {{"kind", info(kind_).name}, {"err", cause}});
  }
  const Duration delay = backoff(failures_, kFirstRetry, kLongestRetry);
  const Duration jitter(random_.below(static_cast<uint64_t>(delay.count())));
  retry_.set_after(std::max(delay, asked.value_or(0s)) + jitter);
}

}  // namespace berth::client
