#include <chrono>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "load/unjudged.h"
#include "report/html/html_page.h"
#include "report/what_if_report.h"
#include "simulation/admitted_pods.h"

namespace berth::cli {
namespace {

struct SimulateFlags {
  OfflineFlags offline;
  Scenario scenario;
};

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

void add_input_caveats(Simulation& simulation, const Loaded& loaded,
                       const std::vector<NotJudged>& of_admitted) {
  for (const std::vector<NotJudged>& more : {loaded.applied.not_judged(), of_admitted, loaded.not_judged})
    std::ranges::copy(more, std::back_inserter(simulation.not_judged));
  for (const Outcome& each : simulation.pods)
    note_extenders(simulation.not_judged, loaded.extenders, *each.pod);
  loaded.complete(simulation.not_judged);
}

// Only a page shows the nodes as they were.
Census census_for_page(const OfflineFlags& flags, const Loaded& loaded) {
  return flags.output == "html" ? take_census(loaded.snapshot.cluster()) : Census();
}

Result<Exit> place_pods(const OfflineFlags& flags, Loaded& loaded, double load_seconds) {
  const Census before = census_for_page(flags, loaded);
  const Stopwatch watch;
  AdmittedPods admitted = take_in_pods(loaded.snapshot, loaded.applied.take_manifests());
  const double admit_seconds = watch.seconds();
  Schedulers schedulers(loaded.snapshot.cluster(), loaded.profiles, flags.seed);
  Simulation simulation =
      simulate(loaded.snapshot.cluster(), schedulers, std::move(admitted.waiting), loaded.progress.meter());
  std::ranges::move(admitted.rejected, std::back_inserter(simulation.pods));
  add_input_caveats(simulation, loaded, admitted.not_judged);
  const Timing timing{load_seconds, admit_seconds, watch.seconds()};
  const Exit verdict = simulation.pending() > 0 ? Exit::BadNews : Exit::AllWell;
  if (flags.output == "text")
    return print(loaded.named().in_text(simulate_text(simulation, output_palette())), verdict);
  if (flags.output == "json")
    return print(loaded.named().in_json(simulate_json(simulation, timing)), verdict);
  return print(html_page({"simulate", loaded.named().in_json(simulate_json(simulation, timing)),
                          loaded.named().in_text(simulate_text(simulation)), before,
                          census_for_page(flags, loaded), outcome_counts(simulation)}),
               verdict);
}

Result<Exit> simulate_scenario(const OfflineFlags& flags, Scenario scenario, Loaded& loaded,
                               double load_seconds) {
  const Census before = census_for_page(flags, loaded);
  const Stopwatch watch;
  scenario.ns = loaded.ns;
  scenario.only_in_namespace = flags.in_one_namespace();
  Result<WhatIf> result = what_if(loaded.setup(flags), loaded.applied.manifests(), scenario);
  if (!result) return fail(result.error());
  add_input_caveats(result->simulation, loaded, {});
  const Timing timing{.load_seconds = load_seconds, .schedule_seconds = watch.seconds()};
  const Exit verdict = result->is_bad_news() ? Exit::BadNews : Exit::AllWell;
  if (flags.output == "text")
    return print(loaded.named().in_text(what_if_text(*result, output_palette())), verdict);
  if (flags.output == "json") return print(loaded.named().in_json(what_if_json(*result, timing)), verdict);
  return print(html_page({"simulate", loaded.named().in_json(what_if_json(*result, timing)),
                          loaded.named().in_text(what_if_text(*result)), before,
                          census_for_page(flags, loaded), what_if_summary(*result)}),
               verdict);
}

Result<Exit> run_simulate(const SimulateFlags& flags) {
  const Stopwatch watch;
  // A custom resource may take its template from a workload.
  const bool scales = !flags.scenario.scale.empty();
  const Result<std::unique_ptr<Loaded>> result = load_input(
      flags.offline,
      {.cluster_documents = scales ? Documents::Keep : Documents::Drop, .custom_resources = scales});
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);
  return flags.scenario.empty() ? place_pods(flags.offline, loaded, watch.seconds())
                                : simulate_scenario(flags.offline, flags.scenario, loaded, watch.seconds());
}

}  // namespace

Command simulate_command() {
  const auto flags = std::make_shared<SimulateFlags>();
  Command command{
      .name = "simulate",
      .summary = "Place Pending pods and those of -f, or ask what a drain, a loss or more nodes would do",
      .details =
          "Pods are placed one after another, so each takes room from the next. NODES is a node's name or a "
          "label selector. The exit code is 1 if a pod is left Pending, refused or lost, or cannot be "
          "evicted.",
      .examples = {{"Where would these pods go?", "berth simulate -c cluster.yaml -f pods.yaml"},
                   {"Would a drain finish?", "berth simulate --drain node-a"},
                   {"What if a zone fails?", "berth simulate --lose topology.kubernetes.io/zone=west"},
                   {"Are two more nodes enough for 40 replicas?",
                    "berth simulate --scale deploy/web=40 --add-nodes node-a=2"}},
      .flags = flags->offline.describe({"text", "json", "html"}),
      .run = [flags] { return run_simulate(*flags); }};
  Scenario& scenario = flags->scenario;
  add_flags(
      command.flags,
      {{"--drain", &scenario.drain, "Drain a node, or those that a label selector picks", "NODES"},
       {"--lose", &scenario.lose, "Let a node fail, or those that a label selector picks", "NODES"},
       {"--add-nodes", &scenario.add_nodes, "Add copies of a node, with their DaemonSet pods", "NODE=COUNT"},
       {"--scale", &scenario.scale, "Give a workload this many replicas", "KIND/NAME=N"}});
  return command;
}

}  // namespace berth::cli
