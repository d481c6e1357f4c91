#include "live/event_recorder.h"

#include "base/format.h"
#include "base/log.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

constexpr size_t kLargestBacklog = 20000;
constexpr int kMostTries = 3;
constexpr Duration kSeriesEndsAfter = 6min;
constexpr Duration kSeriesRefresh = 30min;
constexpr Duration kSweepEvery = 1min;
constexpr Duration kComplainEvery = 10s;

// The API server's limits.
constexpr size_t kLongestNote = 1024;
constexpr size_t kLongestInstance = 128;
constexpr size_t kLongestNameStem = 236;

std::string shortened(std::string_view note) {
  constexpr std::string_view kMore = " ...";
  if (note.size() <= kLongestNote) return std::string(note);
  size_t end = kLongestNote - kMore.size();
  while (end > 0 && (note[end] & '\xc0') == '\x80') --end;  // not inside a character
  return fmt::format("{}{}", note.substr(0, end), kMore);
}

std::string name_of(const Symbol& pod, Time first) {
  std::string_view stem = pod.view().substr(0, kLongestNameStem);
  stem = stem.substr(0, stem.find_last_not_of("-.") + 1);
  return fmt::format("{}.{:x}", stem, std::chrono::nanoseconds(first.time_since_epoch()).count());
}

}  // namespace

void EventRecorder::Reference::write(JsonWriter& json, std::string_view field) const {
  json.key(field).open_map().field("apiVersion", "v1").field("kind", "Pod").field("namespace", key.ns);
  json.field("name", key.name).field("uid", uid).field("resourceVersion", resource_version).close_map();
}

void EventRecorder::scheduled(const PodPtr& pod, const Symbol& node) {
  if (!has_room()) return;
  assignments_.push_back({Reference::to(*pod), node, pod->spec->scheduler_name, next_time()});
  send_assignments();
}

void EventRecorder::send_assignments() {
  static constexpr Type kType{"Normal", "Scheduled", "Binding"};
  constexpr size_t kEnough = 64;
  while (!assignments_.empty() && dispatcher_.unfinished(Urgency::Event) < kEnough) {
    const Assignment next = std::move(assignments_.front());
    assignments_.pop_front();
    send({.type = &kType,
          .regarding = next.pod,
          .profile = next.profile,
          .note = fmt::format("Successfully assigned {} to {}", next.pod.key.text(), next.node),
          .first = next.when,
          .last = next.when},
         Method::Post);
  }
}

void EventRecorder::preempted(const PodPtr& victim, const PodPtr& preemptor) {
  static constexpr Type kType{"Normal", "Preempted", "Preempting"};
  Event event = make(kType, victim,
                     fmt::format("Preempted by pod {} on node {}", preemptor->meta.uid, victim->node_name));
  event.related = Reference::to(*preemptor);
  event.profile = preemptor->spec->scheduler_name;
  if (has_room()) send(event, Method::Post);
}

void EventRecorder::failed(const PodPtr& pod, std::string_view message) {
  static constexpr Type kType{"Warning", "FailedScheduling", "Scheduling"};
  Event event = make(kType, pod, message);
  sweep_.set_by(loop_.now() + kSweepEvery);
  Series& series = series_[pod->meta.key()];
  if (series.event.type != nullptr && series.event.regarding.uid == pod->meta.uid &&
      series.event.note == event.note) {
    series.repeated = loop_.now();
    series.event.last = event.last;
    if (++series.event.count == 2) write_count(series);
    return;
  }
  write_count(series);
  if (has_room()) send(event, Method::Post);
  series = {.event = std::move(event), .written = loop_.now(), .repeated = loop_.now()};
}

Time EventRecorder::next_time() { return last_made_ = std::max(loop_.wall_time(), last_made_ + 1us); }

EventRecorder::Event EventRecorder::make(const Type& type, const PodPtr& regarding, std::string_view note) {
  const Time now = next_time();
  return {.type = &type,
          .regarding = Reference::to(*regarding),
          .profile = regarding->spec->scheduler_name,
          .note = shortened(note),
          .first = now,
          .last = now};
}

Request EventRecorder::request_for(const Event& event, Method method) const {
  const ObjectKey& pod = event.regarding.key;
  const std::string name = name_of(pod.name, event.first);
  Request request{
      .method = method,
      .path = fmt::format("/apis/events.k8s.io/v1/namespaces/{}/events", url_escape(pod.ns.view())),
      .accept = kProtobufOrJson};
  JsonWriter json;
  json.open_map();
  if (event.count > 1) {
    json.key("series").open_map().field("count", event.count);
    json.field("lastObservedTime", format_micro_time(event.last)).close_map();
  }
  if (method == Method::Patch) {
    request.path += "/" + url_escape(name);
    request.content_type = kMergePatchType;
  } else {
    const Symbol& profile = event.profile;
    json.field("apiVersion", "events.k8s.io/v1").field("kind", "Event");
    json.key("metadata").open_map().field("namespace", pod.ns).field("name", name).close_map();
    json.field("eventTime", format_micro_time(event.first)).field("reportingController", profile);
    json.field("reportingInstance", fmt::format("{}-{}", profile, hostname_).substr(0, kLongestInstance));
    json.field("type", event.type->type)
        .field("reason", event.type->reason)
        .field("action", event.type->action);
    event.regarding.write(json.field("note", event.note), "regarding");
    if (event.related) event.related->write(json, "related");
  }
  request.body = json.close_map().take();
  return request;
}

void EventRecorder::complain(std::string_view cause) {
  if (loop_.now() < next_complaint_) return;
  next_complaint_ = loop_.now() + kComplainEvery;
  log_warning("Dropping events", {{"err", cause}});
}

bool EventRecorder::has_room() {
  if (dispatcher_.unfinished(Urgency::Event) + assignments_.size() < kLargestBacklog) return true;
  complain("too many wait to be written");
  return false;
}

void EventRecorder::send(const Event& event, Method method, int tries) {
  const auto kept = std::make_shared<const Event>(event);
  dispatcher_.submit(
      Urgency::Event, [this, kept, method] { return request_for(*kept, method); },
      [this, kept, method, tries](const Reply& reply) {
        send_assignments();
        if (reply.ok() || (reply.status == kStatusConflict && kept->count == 1)) return;
        // The event has expired, or the patch overtook it.
        const bool missing = method == Method::Patch && reply.status == kStatusNotFound;
        const bool exists = method == Method::Post && reply.status == kStatusConflict;
        if (tries >= kMostTries || !(missing || exists || reply.status == 0))
          return complain(reply.message());
        send(*kept, missing ? Method::Post : (exists ? Method::Patch : method), tries + 1);
      });
}

void EventRecorder::write_count(Series& series) {
  if (std::exchange(series.count_written, series.event.count) == series.event.count) return;
  series.written = loop_.now();
  if (has_room()) send(series.event, Method::Patch);
}

void EventRecorder::sweep() {
  const Instant now = loop_.now();
  for (auto each = series_.begin(); each != series_.end();) {
    const auto current = each++;
    Series& series = current->second;
    const bool ended = now - series.repeated >= kSeriesEndsAfter;
    if (ended || now - series.written >= kSeriesRefresh) write_count(series);
    if (ended) series_.erase(current);
  }
  if (!series_.empty()) sweep_.set_after(kSweepEvery);
}

}  // namespace berth::live
