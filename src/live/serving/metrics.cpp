#include "live/serving/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "client/system_loop.h"
#include "live/serving/process_usage.h"

namespace berth::live {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;
using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;

Buckets growing(double first, int count, double factor = 2) {
  Buckets buckets(count);
  for (double& bound : buckets) bound = std::exchange(first, first * factor);
  return buckets;
}

Buckets request_seconds() { return {0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60}; }
Buckets request_sizes() {
  return {64, 256, 512, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216};
}

double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

constexpr std::array<std::string_view, 3> kResults = {"scheduled", "unschedulable", "error"};
constexpr std::array<std::string_view, 4> kQueues = {"active", "backoff", "unschedulable", "gated"};

constexpr std::array<std::string_view, kGangStateCount> kGangStates = {"incomplete", "unschedulable",
                                                                       "preempting", "broken"};

// A metric's series, found by their labels' values. There are few, so a scan beats building a key.
template <class Kind, size_t kLabels>
class Family {
 public:
  Family(prometheus::Registry& registry, const char* name, const char* help,
         std::array<const char*, kLabels> labels = {}, Buckets buckets = {})
      : family_(prometheus::detail::Builder<Kind>().Name(name).Help(help).Register(registry)),
        labels_(labels),
        buckets_(std::move(buckets)) {
    if constexpr (kLabels == 0) at({});
  }

  Kind& at(const std::array<std::string_view, kLabels>& values) {
    const std::lock_guard lock(mutex_);
    for (const Series& series : series_) {
      if (std::ranges::equal(series.values, values)) return *series.metric;
    }
    Series& added = series_.emplace_back();
    std::map<std::string, std::string> labels;
    for (size_t i = 0; i != kLabels; ++i) labels[labels_[i]] = added.values[i] = values[i];
    if constexpr (std::is_same_v<Kind, Histogram>) {
      added.metric = &family_.Add(labels, buckets_);
    } else {
      added.metric = &family_.Add(labels);
    }
    return *added.metric;
  }

 private:
  struct Series {
    std::array<std::string, kLabels> values;
    Kind* metric = nullptr;
  };

  prometheus::Family<Kind>& family_;
  std::array<const char*, kLabels> labels_;
  Buckets buckets_;
  std::mutex mutex_;
  std::vector<Series> series_;
};

prometheus::MetricFamily family_of(const ProcessFigure& figure) {
  prometheus::ClientMetric metric;
  metric.counter.value = metric.gauge.value = figure.value;
  const auto type = figure.name.ends_with("_total") ? Counter::metric_type : Gauge::metric_type;
  return {std::string(figure.name), std::string(figure.help), type, {metric}};
}

}  // namespace

struct Metrics::State {
  prometheus::Registry all;
  prometheus::Registry health;

  // clang-format off
  Family<Counter, 2> attempts{all, "scheduler_schedule_attempts_total",
      "Tries at placing a pod.", {"profile", "result"}};
  Family<Histogram, 2> attempt_seconds{all, "scheduler_scheduling_attempt_duration_seconds",
      "Time of one try: the decision and the binding.", {"profile", "result"}, growing(0.001, 15)};
  Family<Histogram, 0> algorithm_seconds{all, "scheduler_scheduling_algorithm_duration_seconds",
      "Time of one decision.", {}, growing(0.001, 15)};
  Family<Histogram, 3> point_seconds{all, "scheduler_framework_extension_point_duration_seconds",
      "Time of one step, for all its plugins.", {"extension_point", "profile", "status"}, growing(0.0001, 12)};
  Family<Histogram, 0> pod_attempts{all, "scheduler_pod_scheduling_attempts",
      "Tries that a bound pod needed.", {}, growing(1, 5)};
  Family<Histogram, 1> pod_seconds{all, "scheduler_pod_scheduling_sli_duration_seconds",
      "Time from a pod's arrival in the queue to its binding.", {"attempts"}, growing(0.01, 20)};
  Family<Counter, 2> incoming{all, "scheduler_queue_incoming_pods_total",
      "Pods that entered a queue, by the event that moved them.", {"event", "queue"}};
  Family<Gauge, 1> pending{all, "scheduler_pending_pods", "Pods in each queue.", {"queue"}};
  Family<Gauge, 1> cache{all, "scheduler_cache_size", "Objects in the scheduler's cache.", {"type"}};
  Family<Counter, 0> preemptions{all, "scheduler_preemption_attempts_total", "Searches for victims."};
  Family<Histogram, 0> victims{all, "scheduler_preemption_victims",
      "Victims of one preemption.", {}, growing(1, 7)};
  Family<Counter, 3> requests{all, "rest_client_requests_total",
      "Requests to the API server.", {"code", "host", "method"}};
  Family<Histogram, 2> request_time{all, "rest_client_request_duration_seconds",
      "Time from a request to its reply.", {"host", "verb"}, request_seconds()};
  Family<Histogram, 2> throttled_time{all, "rest_client_rate_limiter_duration_seconds",
      "Time that a request waited for the client's rate limit.", {"host", "verb"}, request_seconds()};
  Family<Histogram, 2> request_size{all, "rest_client_request_size_bytes",
      "Size of a request's body.", {"host", "verb"}, request_sizes()};
  Family<Histogram, 2> reply_size{all, "rest_client_response_size_bytes",
      "Size of a reply's body.", {"host", "verb"}, request_sizes()};
  Family<Gauge, 1> leading{all, "leader_election_master_status",
      "1 while this replica holds the Lease, else 0.", {"name"}};
  Family<Gauge, 1> gangs{all, "berth_waiting_gangs", "Gangs that lack their minimum, by why they wait.", {"state"}};
  Family<Histogram, 1> gang_seconds{all, "berth_gang_attempt_duration_seconds",
      "Time of one decision about a whole gang.", {"result"}, growing(0.0001, 14)};
  Family<Histogram, 0> gang_wait{all, "berth_gang_wait_duration_seconds",
      "Time from a gang's first pending member to its placement.", {}, growing(0.01, 24)};
  Family<Counter, 0> gang_holds{all, "berth_gang_holds_total", "Times that a blocked gang began to hold room."};
  Family<Gauge, 0> held_nodes{all, "berth_gang_held_nodes", "Nodes on which room is held for a gang."};
  Family<Counter, 0> failed_reloads{all, "berth_config_reload_failures_total",
      "Changes to the configuration that were refused."};
  Family<Counter, 0> dropped_records{all, "berth_decision_log_dropped_records_total",
      "Decisions that did not reach the decision log."};

  Family<Gauge, 2> healthy{health, "kubernetes_healthcheck", "1 if a check last passed, else 0.", {"name", "type"}};
  Family<Counter, 3> checks{health, "kubernetes_healthchecks_total", "Runs of a check.", {"name", "status", "type"}};
  // clang-format on
};

Metrics::Metrics() : state_(std::make_unique<State>()) {
  for (const std::string_view queue : kQueues) state_->pending.at({queue});
  for (const std::string_view state : kGangStates) state_->gangs.at({state});
}

Metrics::~Metrics() = default;

void Metrics::attempt_ended(std::string_view profile, AttemptResult result, Duration took) {
  const std::array labels = {profile, kResults[static_cast<size_t>(result)]};
  state_->attempts.at(labels).Increment();
  state_->attempt_seconds.at(labels).Observe(seconds(took));
}

void Metrics::algorithm_ran(Duration took) { state_->algorithm_seconds.at({}).Observe(seconds(took)); }

void Metrics::extension_point_ran(std::string_view profile, std::string_view point, std::string_view status,
                                  Duration took) {
  state_->point_seconds.at({point, profile, status}).Observe(seconds(took));
}

void Metrics::pod_scheduled(int attempts, Duration since_queued) {
  constexpr int kMostAttemptsShown = 15;
  state_->pod_attempts.at({}).Observe(attempts);
  const std::string label = attempts < kMostAttemptsShown ? std::to_string(attempts) : "15+";
  state_->pod_seconds.at({label}).Observe(seconds(since_queued));
}

void Metrics::pod_queued(PodQueue queue, std::string_view event) {
  state_->incoming.at({event, kQueues[static_cast<size_t>(queue)]}).Increment();
}

void Metrics::set_pending_pods(PodQueue queue, size_t count) {
  state_->pending.at({kQueues[static_cast<size_t>(queue)]}).Set(static_cast<double>(count));
}

void Metrics::set_cache_size(size_t nodes, size_t pods, size_t assumed_pods) {
  state_->cache.at({"nodes"}).Set(static_cast<double>(nodes));
  state_->cache.at({"pods"}).Set(static_cast<double>(pods));
  state_->cache.at({"assumed_pods"}).Set(static_cast<double>(assumed_pods));
}

void Metrics::preemption_attempted() { state_->preemptions.at({}).Increment(); }

void Metrics::victims_chosen(size_t count) { state_->victims.at({}).Observe(static_cast<double>(count)); }

void Metrics::gang_tried(bool placed, Duration took) {
  state_->gang_seconds.at({kResults[placed ? 0 : 1]}).Observe(seconds(took));
}

void Metrics::gang_placed(Duration waited) { state_->gang_wait.at({}).Observe(seconds(waited)); }

void Metrics::set_waiting_gangs(GangState state, size_t count) {
  state_->gangs.at({kGangStates[static_cast<size_t>(state)]}).Set(static_cast<double>(count));
}

void Metrics::gang_hold_began() { state_->gang_holds.at({}).Increment(); }

void Metrics::set_held_nodes(size_t count) { state_->held_nodes.at({}).Set(static_cast<double>(count)); }

void Metrics::request_ended(const CallRecord& call) {
  const std::string_view method = method_name(call.method);
  const std::string code = call.status == 0 ? "<error>" : std::to_string(call.status);
  state_->requests.at({code, call.host, method}).Increment();
  if (!call.duration) return;
  state_->request_time.at({call.host, method}).Observe(seconds(*call.duration));
  state_->request_size.at({call.host, method}).Observe(static_cast<double>(call.request_bytes));
  state_->reply_size.at({call.host, method}).Observe(static_cast<double>(call.reply_bytes));
}

void Metrics::request_throttled(std::string_view method, std::string_view host, Duration waited) {
  state_->throttled_time.at({host, method}).Observe(seconds(waited));
}

void Metrics::set_leading(std::string_view lease, bool leading) {
  state_->leading.at({lease}).Set(leading ? 1 : 0);
}

void Metrics::config_reload_failed() { state_->failed_reloads.at({}).Increment(); }

void Metrics::decision_records_dropped(size_t count) {
  state_->dropped_records.at({}).Increment(static_cast<double>(count));
}

void Metrics::health_checked(std::string_view probe, std::string_view check, bool passed) {
  state_->healthy.at({check, probe}).Set(passed ? 1 : 0);
  state_->checks.at({check, passed ? "success" : "error", probe}).Increment();
}

std::string Metrics::health_text() const {
  return prometheus::TextSerializer().Serialize(state_->health.Collect());
}

std::string Metrics::text() const {
  std::vector<prometheus::MetricFamily> families = state_->all.Collect();
  for (const ProcessFigure& figure : process_usage()) families.push_back(family_of(figure));
  std::ranges::sort(families, {}, &prometheus::MetricFamily::name);
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace berth::live
