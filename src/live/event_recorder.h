// Writes events.k8s.io/v1 events about pods, behind all other calls. Events are a courtesy: when too many
// wait, new ones are dropped. For the loop's thread.
#pragma once

#include <deque>
#include "api/core/pod.h"
#include "base/json_writer.h"
#include "base/map.h"
#include "client/dispatcher.h"
#include "live/room.h"

namespace berth::live {

class EventRecorder {
 public:
  EventRecorder(Loop& loop, Dispatcher& dispatcher, std::string hostname)
      : loop_(loop), dispatcher_(dispatcher), hostname_(std::move(hostname)) {}

  void scheduled(const PodPtr& pod, const Symbol& node);
  // Repeats of a pod's last message form a series. The second is written at once, and later ones now and
  // then.
  void failed(const PodPtr& pod, std::string_view message);
  void preempted(const PodPtr& victim, const PodPtr& preemptor);

 private:
  struct Type {
    std::string_view type;
    std::string_view reason;
    std::string_view action;
  };
  // Of a pod.
  struct Reference {
    ObjectKey key;
    PackedText uid;
    PackedText resource_version;

    static Reference to(const Pod& pod) { return {pod.meta.key(), pod.meta.uid, pod.meta.resource_version}; }
    void write(JsonWriter& json, std::string_view field) const;
  };
  struct Event {
    const Type* type = nullptr;
    Reference regarding;
    std::optional<Reference> related;
    Symbol profile;
    std::string note;
    // No two events have the same, so it also makes the name.
    Time first;
    Time last;
    int count = 1;
  };
  struct Series {
    Event event;
    int count_written = 1;
    Instant written;
    Instant repeated;
  };

  // There may be one for each pod of a backlog, so it is smaller than an Event.
  struct Assignment {
    Reference pod;
    Symbol node;
    Symbol profile;
    Time when;
  };

  Time next_time();
  bool has_room();
  void complain(std::string_view cause);
  // Hands the dispatcher enough of them to keep it busy.
  void send_assignments();
  Event make(const Type& type, const PodPtr& regarding, std::string_view note);
  Request request_for(const Event& event, Method method) const;
  void send(const Event& event, Method method, int tries = 1);
  void write_count(Series& series);
  void sweep();

  Loop& loop_;
  Dispatcher& dispatcher_;
  const std::string hostname_;
  Map<ObjectKey, Series> series_;
  std::deque<Assignment> assignments_;
  Time last_made_;
  Instant next_complaint_;
  Timer sweep_{loop_, [this] { sweep(); }};
};

}  // namespace berth::live
