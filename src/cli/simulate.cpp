#include <chrono>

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
  const Clock::time_point read = Clock::now();

  Schedulers schedulers(loaded.scene.cluster(), loaded.profiles, flags.seed);
  Simulation simulation = simulate(loaded.scene.cluster(), schedulers, loaded.scene.waiting());
  std::ranges::copy(loaded.not_judged, std::back_inserter(simulation.not_judged));
  const Timing timing{Seconds(read - started).count(), Seconds(Clock::now() - read).count()};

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
