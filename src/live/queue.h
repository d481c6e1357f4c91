// The pods that wait for a node, and which of them is tried next. It reads no clock. For one thread.
//
// Pods that no filter could tell apart wait in one line. A change wakes only the first of them, and the next
// is woken only when that one gets further. So a flood of replicas costs what one pod costs.
//
// A pod is first given a brief effort. One that needs more waits among the costly pods, which take turns with
// long pauses in between. So a flood of those leaves the others most of the time.
#pragma once

#include <map>

#include "api/core/pod_signature.h"
#include "base/function_ref.h"
#include "base/map.h"
#include "client/http.h"
#include "engine/pod_budget.h"
#include "live/queueing_hint.h"
#include "live/serving/metrics.h"

namespace berth::live {

struct QueueOptions {
  Duration initial_backoff = std::chrono::seconds(1);
  Duration max_backoff = std::chrono::seconds(10);
  // After this long a pod is tried again, though nothing has woken it.
  Duration max_unschedulable = std::chrono::minutes(5);
};

struct QueuedPod {
  PodPtr pod;
  int attempts = 0;
  Instant first_queued;
  Instant popped;
  Effort effort = Effort::Brief;
};

class SchedulingQueue {
 public:
  SchedulingQueue(const QueueOptions& options, Metrics& metrics) : options_(options), metrics_(metrics) {}

  // Adds a pod, or takes a new version of it.
  void put(const PodPtr& pod, bool gated, Instant now);
  void remove(const ObjectKey& key);
  // Null if the pod is not here. A pod that is out still is.
  const QueuedPod* find(const ObjectKey& key) const;
  std::vector<PodPtr> pods() const;

  // The pod is then out, until it is removed or one of the next four takes it back. Null if none is due.
  const QueuedPod* pop(Instant now);
  // It fits nowhere.
  void park(const ObjectKey& key, QueueingHint hint, Instant now);
  // After an error.
  void back_off(const ObjectKey& key, Instant now);
  // Its decision is out of date.
  void retry(const ObjectKey& key);
  // It needs the full effort.
  void defer(const ObjectKey& key);
  // No costly pod is popped before then.
  void pause_costly(Instant until) { costly_turn_ = until; }
  // Whether to tell of a failure with these reasons. The same ones are told again only after
  // max_unschedulable, whatever the number of nodes that each has.
  bool is_news(const ObjectKey& key, uint64_t reasons, Instant now);
  // It has been given a node, and stays out.
  void placed(const ObjectKey& key);

  // A gang's member waits for its gang, unless it is gated. It stands aside until it is taken out for its
  // binding, or is brought back to be tried by itself, or is edited.
  void set_aside(const ObjectKey& key);
  const QueuedPod& take(const ObjectKey& key, Instant now);
  void bring_back(const ObjectKey& key);

  // Wakes the pods that wait for one of these changes, and for which could_help agrees.
  void wake(ClusterEvents happened, FunctionRef<bool(const PodPtr&, const QueueingHint&)> could_help,
            Instant now);
  // Every pod that is neither gated nor out.
  void wake_all();

  // When pop() will next have a pod, if nothing else happens.
  Instant next_due() const;
  // Of the pod that pop() would give, the costly ones apart.
  std::optional<int32_t> next_priority(Instant now);
  Duration max_unschedulable() const { return options_.max_unschedulable; }
  Duration backoff_after(int errors) const;
  void report_sizes() const;

 private:
  struct Entry;
  // A negated priority or a time, and then the order of arrival.
  using Rank = std::pair<int64_t, uint64_t>;
  using Ranking = std::map<Rank, Entry*>;

  struct LineKey {
    WakeEvents wake_events;
    PodSignature signature;  // of all that the filters which refused the pod can see

    bool operator==(const LineKey&) const = default;
  };
  using Line = std::map<uint64_t, Entry*>;

  struct Entry : QueuedPod {
    // Null while it is out.
    Ranking* ranking = nullptr;
    Ranking::iterator position;
    uint64_t order = 0;
    int rejections = 0;
    int errors = 0;
    Instant failed;
    QueueingHint hint;
    // The reasons that were last told, and when.
    std::optional<std::pair<uint64_t, Instant>> told;
    // The line that it waits in, or that it was woken from and still answers for.
    std::unique_ptr<LineKey> line;
    // While it is out: the count of wakes when it left, and whether it has been edited since.
    uint64_t left_at = 0;
    bool edited = false;
  };

  Entry* out(const ObjectKey& key);
  void move(Entry& entry, Ranking* ranking, int64_t major = 0);
  void activate(Entry& entry, std::string_view event);
  void wake_one(Entry& entry, Instant now);
  void leave_line(Entry& entry);
  void pass_turn(Entry& entry);
  void release_due(Instant now);

  const QueueOptions options_;
  Metrics& metrics_;
  Map<ObjectKey, std::unique_ptr<Entry>> entries_;
  // All three are active.
  Ranking fresh_;
  Ranking retried_;
  Ranking costly_;
  Instant costly_turn_ = Instant::min();
  Ranking backoff_;
  Ranking parked_;
  Ranking gated_;
  Ranking aside_;
  std::map<WakeEvents, Map<PodSignature, Line>> lines_;
  size_t line_count_ = 0;
  uint64_t arrivals_ = 0;
  uint64_t wakes_ = 0;
  std::array<uint64_t, kClusterEventCount> last_wake_{};
  int rejections_in_a_row_ = 0;
};

}  // namespace berth::live
