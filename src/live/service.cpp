#include "live/service.h"

#include <atomic>
#include <csignal>

#include "base/log.h"
#include "base/program_pages.h"
#include "client/server_release.h"
#include "client/signals.h"
#include "live/election/election_thread.h"
#include "live/records/log_writer.h"
#include "live/records/recent_decisions.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// kube-scheduler's default lease, and the 20 s that it allows beyond.
constexpr Duration kStuckAfter = 35s;
// A loop that has not turned for this long, or for the renew deadline, gives up the Lease.
constexpr Duration kLeastStall = 10s;
constexpr Duration kBetweenReloadChecks = 1s;

// What the loop's thread tells the other threads.
struct LoopStatus {
  std::atomic<Instant> last_turn;
  std::atomic<bool> synced = false;
  std::atomic<bool> stopping = false;
  mutable std::mutex config_mutex;
  std::string config;
};

ServedContent content_of(const LoopStatus& loop_status, const SystemLoop& loop,
                         const RecentDecisions& recent) {
  const auto check = [](std::string name, std::function<bool()> holds, const char* cause) {
    return HealthCheck{std::move(name),
                       [test = std::move(holds), cause] { return test() ? Result<>() : fail(cause); }};
  };
  const HealthCheck election = check(
      "leaderElection", [&] { return loop.now() - loop_status.last_turn.load() < kStuckAfter; },
      "the scheduler is stuck");
  return {.healthz = {election},
          .readyz = {election,
                     check(
                         "shutdown", [&] { return !loop_status.stopping; }, "process is shutting down"),
                     check(
                         "sched-handler-sync", [&] { return loop_status.synced.load(); },
                         "the cluster has not been read yet")},
          .config =
              [&loop_status] {
                const std::lock_guard lock(loop_status.config_mutex);
                return loop_status.config;
              },
          .decisions = [&recent](const std::vector<HttpField>& query) { return recent.lines(query); }};
}

void put_in_force(Reloaded reloaded, Scheduler& scheduler, LoopStatus& loop_status) {
  scheduler.set_profiles(std::move(reloaded.profiles), reloaded.features);
  const std::lock_guard lock(loop_status.config_mutex);
  loop_status.config = std::move(reloaded.config_json);
}

void take_reload(Result<Reloaded> reloaded, Scheduler& scheduler, LoopStatus& loop_status, Metrics& metrics) {
  if (!reloaded) {
    metrics.config_reload_failed();
    return log_error("Could not reload the configuration, so the old profiles stay in force",
                     {{"err", reloaded.error().text()}});
  }
  log_info("Reloaded the configuration", {{"profiles", reloaded->profiles.size()}});
  put_in_force(std::move(*reloaded), scheduler, loop_status);
}

}  // namespace

Result<> run_service(ServiceOptions options) {
  std::signal(SIGPIPE, SIG_IGN);
  Metrics metrics;
  const SystemLoop::Observer observer = [&metrics](const CallRecord& call) { metrics.request_ended(call); };
  SystemLoop loop(observer);
  LoopStatus loop_status{.last_turn = loop.now(), .config = options.config_json};
  RecentDecisions recent;
  std::optional<LogWriter> log;
  std::optional<Scheduler> scheduler;
  std::optional<ReleaseWatch> release;
  bool impatient = false;
  const auto reload = [&](bool asked) {
    if (release && !release->has_told()) return;
    if (auto reloaded = options.reload(asked))
      take_reload(std::move(*reloaded), *scheduler, loop_status, metrics);
  };
  Timer reload_check(loop, [&] {
    reload(false);
    reload_check.set_after(kBetweenReloadChecks);
  });
  reload_check.set_after(kBetweenReloadChecks);
  const Signals signals(loop, {SIGTERM, SIGINT, SIGHUP}, [&](int number) {
    if (number == SIGHUP) return reload(true);
    impatient = loop_status.stopping.exchange(true);
    log_info("Stopping");
    scheduler->stop();
  });

  std::unique_ptr<Serving> serving;
  if (options.decision_log) log.emplace(std::move(options.decision_log), metrics);
  options.scheduler.cycle.on_record = [&](DecisionRecord record) {
    const auto shared = std::make_shared<const DecisionRecord>(std::move(record));
    recent.add(shared);
    if (log) log->add(shared);
  };
  if (options.serving) {
    auto started = Serving::start(*options.serving, content_of(loop_status, loop, recent), metrics);
    if (!started) return fail(started.error());
    serving = std::move(*started);
  }
  options.scheduler.start_election = [&, server = options.scheduler.api_server](
                                         ElectionOptions election, uint64_t seed,
                                         Candidacy::Callbacks callbacks) {
    election.is_stuck = [&, limit = std::max(kLeastStall, election.renew_deadline)] {
      return loop.now() - loop_status.last_turn.load() > limit;
    };
    return std::make_unique<ElectionThread>(loop, observer, server, std::move(election), seed,
                                            std::move(callbacks));
  };
  if (options.follow) {
    options.scheduler.profiles.clear();
    options.scheduler.features = Features({kOldestRelease});  // which needs the fewest rights
    release.emplace(loop, options.scheduler.api_server, [&](const ClusterRelease& told) {
      log_release(told);
      put_in_force(options.follow(told), *scheduler, loop_status);
    });
  }
  scheduler.emplace(loop, metrics, std::move(options.scheduler));
  unmap_program_pages();
  loop.run_until([&] {
    loop_status.last_turn = loop.now();
    loop_status.synced = scheduler->is_synced() && (!release || release->has_told());
    return impatient || scheduler->has_stopped();
  });
  return impatient ? fail("stopped by a second signal") : Result<>();
}

}  // namespace berth::live
