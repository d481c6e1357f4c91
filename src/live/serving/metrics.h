// The scheduler's metrics, under kube-scheduler's names, labels and buckets, so that dashboards carry over.
// Safe on any thread. Recording allocates only the first time that a set of labels is seen.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/time.h"
#include "live/room.h"

namespace berth::client {
struct CallRecord;
}  // namespace berth::client

namespace berth::live {

enum class AttemptResult : uint8_t { Scheduled, Unschedulable, Error };
enum class PodQueue : uint8_t { Active, Backoff, Unschedulable, Gated };

// Why a gang waits. A Broken one has members on nodes, and no room for the rest of its minimum.
enum class GangState : uint8_t { Incomplete, Unschedulable, Preempting, Broken };
constexpr size_t kGangStateCount = static_cast<size_t>(GangState::Broken) + 1;

class Metrics {
 public:
  Metrics();
  ~Metrics();

  // One try at one pod, from leaving the queue to its failure or the end of its binding.
  void attempt_ended(std::string_view profile, AttemptResult result, Duration took);
  // The decision alone.
  void algorithm_ran(Duration took);
  // point is "Filter", "Score", "PostFilter", "PreBind", "Bind"...; status is "Success", "Unschedulable",
  // "Error".
  void extension_point_ran(std::string_view profile, std::string_view point, std::string_view status,
                           Duration took);
  // since_queued runs from the pod's first arrival in the active queue.
  void pod_scheduled(int attempts, Duration since_queued);

  // event is upstream's: "UnschedulablePodAdd", "ScheduleAttemptFailure", "BackoffComplete", "NodeAdd"...
  void pod_queued(PodQueue queue, std::string_view event);
  void set_pending_pods(PodQueue queue, size_t count);
  void set_cache_size(size_t nodes, size_t pods, size_t assumed_pods);

  void preemption_attempted();
  void victims_chosen(size_t count);
  void gang_tried(bool placed, Duration took);
  void gang_placed(Duration waited);
  void set_waiting_gangs(GangState state, size_t count);
  void gang_hold_began();
  void set_held_nodes(size_t count);

  void request_ended(const CallRecord& call);
  void request_throttled(std::string_view method, std::string_view host, Duration waited);

  void set_leading(std::string_view lease, bool leading);
  void config_reload_failed();
  void decision_records_dropped(size_t count);

  // probe is "healthz", "livez" or "readyz".
  void health_checked(std::string_view probe, std::string_view check, bool passed);
  // Those of the health checks alone, for /metrics/slis.
  std::string health_text() const;

  // The others and the process's own, in Prometheus' text format.
  std::string text() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace berth::live
