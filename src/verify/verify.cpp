#include "verify/verify.h"

#include <random>

#include "base/format.h"
#include "verify/attempts.h"
#include "verify/cleanup.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

// A taint that is left on keeps others' pods off its node.
constexpr Duration kCleanupPatience = 2min;
constexpr Duration kEventLag = 2s;
constexpr Duration kEventPause = 100ms;

// Schedulers write events in the background, and in order: the last pod's is the last to come.
void gather_events(const RunParts& run, std::span<ScenarioResult> results) {
  Symbol last;
  for (const ScenarioResult& result : results) {
    if (!result.evidence.pods.empty()) last = result.evidence.pods.back().name;
  }
  std::vector<EventRecord> events = run.workspace.read_events();
  for (const Instant end = run.api.now() + kEventLag;
       !last.empty() && std::ranges::count(events, last.view(), &EventRecord::pod) == 0 &&
       run.api.now() < end;) {
    run.api.pause(kEventPause);
    events = run.workspace.read_events();
  }
  for (ScenarioResult& result : results) {
    const std::string& prefix = result.evidence.pod_prefix;
    std::ranges::copy_if(events, std::back_inserter(result.evidence.events), [&](const EventRecord& event) {
      return !prefix.empty() && event.pod.starts_with(prefix);
    });
  }
}

void run_scenarios(const RunParts& run, std::span<ScenarioResult> results, const Narrator& narrate) {
  for (ScenarioResult& result : results) {
    if (result.result == Conformance::Skipped) continue;
    attempt_until_conclusive(run, result);
    narrate(fmt::format("{}: {}", result.scenario->name, conformance_name(result.result)));
  }
}

// Throws Halt.
void run_under_lock(const VerifyPlan& plan, ApiSession& api, Verification& found, const Narrator& narrate) {
  ClusterMirror mirror(api, plan.ns);
  mirror.cluster().set_features(plan.options.features);
  const CleanedUp earlier = clean_up_before(api, plan.run, marked_nodes(mirror.cluster()));
  if (!earlier.errors.empty()) throw Halt{Halt::Kind::Aborted, earlier.errors.front().cause};
  for (const std::string& each : earlier.removed) narrate("removed " + each + ", left by an earlier run");

  Workspace workspace(api, plan);
  Random random(std::random_device{}());
  NodePicker picker(api, mirror.cluster(), random, plan.nodes);
  const RunParts run{plan, api, mirror, workspace, picker, random};
  run_scenarios(run, found.scenarios, narrate);
  gather_events(run, found.scenarios);
}

}  // namespace

Result<Verification> run_scenarios(const VerifyPlan& plan, const Narrator& narrate) {
  Verification found{plan.options.profile.scheduler_name};
  for (const auto& [scenario, skipped] : plan.scenarios)
    found.scenarios.push_back(
        {scenario, skipped.empty() ? Conformance::Inconclusive : Conformance::Skipped, skipped});

  ApiSession api(plan.options.endpoint);
  RunLock lock(api);
  try {
    if (const Result<> held = lock.acquire(plan, narrate); !held) {
      // The lock may have been made all the same.
      clean_up_run(api, plan.run, {});
      return fail(held.error());
    }
    run_under_lock(plan, api, found, narrate);
  } catch (const Halt& halt) {
    narrate(halt.reason + "; cleaning up");
    for (ScenarioResult& result : found.scenarios) {
      if (result.result == Conformance::Inconclusive && result.reason.empty()) result.reason = halt.reason;
    }
  }
  api.begin_cleanup();
  api.set_patience(kCleanupPatience);
  found.leftovers = clean_up_run(api, plan.run, plan.nodes).errors;
  return found;
}

}  // namespace berth::verify
