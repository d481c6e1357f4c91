#include <chrono>

#include "analysis/intake.h"
#include "analysis/unjudged.h"
#include "cli/commands.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "report/simulate_report.h"

namespace berth {
namespace {

Result<Exit> run_simulate(const OfflineFlags& flags) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  const Clock::time_point started = Clock::now();
  const Result<std::unique_ptr<Loaded>> result = load(flags);
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);
  const Clock::time_point read = Clock::now();

  Intake intake = take_in_pods(loaded.scene, loaded.applied.manifests());
  const Clock::time_point admitted = Clock::now();
  Schedulers schedulers(loaded.scene.cluster(), loaded.profiles, flags.seed);
  Simulation simulation = simulate(loaded.scene.cluster(), schedulers, std::move(intake.waiting));
  std::ranges::move(intake.rejected, std::back_inserter(simulation.pods));
  for (const std::vector<NotJudged>& more :
       {loaded.applied.not_judged(), intake.not_judged, loaded.not_judged})
    std::ranges::copy(more, std::back_inserter(simulation.not_judged));
  for (const Outcome& each : simulation.pods)
    note_extenders(simulation.not_judged, loaded.extenders, *each.pod);
  const Timing timing{Seconds(read - started).count(), Seconds(admitted - read).count(),
                      Seconds(Clock::now() - read).count()};

  return print(flags.output == "json" ? simulate_json(simulation, timing) : simulate_text(simulation),
               simulation.pending() > 0 ? Exit::BadNews : Exit::AllWell);
}

}  // namespace

Command simulate_command() {
  const auto flags = std::make_shared<OfflineFlags>();
  return {.name = "simulate",
          .summary = "Place the cluster's Pending pods and those of -f, one after another",
          .examples = "  berth simulate -c cluster.yaml -f pods.yaml\n  berth simulate -o json\n",
          .flags = flags->describe({"text", "json"}),
          .run = [flags] { return run_simulate(*flags); }};
}

}  // namespace berth
