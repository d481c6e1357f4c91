#include <chrono>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "load/unjudged.h"
#include "report/html/html_page.h"
#include "report/roll_report.h"
#include "report/what_if_report.h"
#include "simulation/admitted_pods.h"

namespace berth::cli {
namespace {

struct SimulateFlags {
  OfflineFlags offline;
  Scenario scenario;
  RollOrder roll;
  bool no_fixes = false;
  bool all = false;

  Breadth breadth() const { return all ? Breadth::EveryNode : Breadth::Summary; }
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
  std::vector<Manifest> manifests = loaded.applied.take_manifests();
  const Stopwatch watch;
  AdmittedPods admitted = take_in_pods(loaded.snapshot, std::move(manifests));
  const double admit_seconds = watch.seconds();
  Schedulers schedulers(loaded.snapshot.cluster(), loaded.profiles, flags.seed);
  Autoscaler autoscaler(loaded.snapshot, schedulers);
  Simulation simulation = simulate(loaded.snapshot.cluster(), schedulers, autoscaler,
                                   std::move(admitted.waiting), loaded.progress.meter());
  simulation.new_nodes = autoscaler.added();
  simulation.groups = sum_placed(loaded.snapshot, simulation);
  add_new(simulation.not_judged, autoscaler.not_judged());
  std::ranges::move(admitted.rejected, std::back_inserter(simulation.pods));
  add_input_caveats(simulation, loaded, admitted.not_judged);
  const Timing timing{load_seconds, admit_seconds, watch.seconds()};
  const Exit verdict = simulation.pending() > 0 ? Exit::BadNews : Exit::AllWell;
  if (flags.output == "text")
    return print(loaded.named().in_text(simulate_text(simulation, output_palette())), verdict);
  if (flags.output == "json") {
    Result<Exit> printed = verdict;
    const auto print_part = [&](std::string_view part) {
      if (printed) printed = print(part, verdict);
    };
    print_part(loaded.named().in_json(simulate_json(simulation, timing, print_part)));
    return printed;
  }
  return print(html_page({"simulate", loaded.named().in_json(simulate_json(simulation, timing)),
                          loaded.named().in_text(simulate_text(simulation)), before,
                          census_for_page(flags, loaded), outcome_counts(simulation)}),
               verdict);
}

Scenario scenario_of(const SimulateFlags& flags, const Loaded& loaded) {
  Scenario scenario = flags.scenario;
  scenario.ns = loaded.ns;
  scenario.only_in_namespace = flags.offline.in_one_namespace();
  return scenario;
}

Result<Exit> simulate_roll(const SimulateFlags& flags, Loaded& loaded, double load_seconds) {
  const Census before = census_for_page(flags.offline, loaded);
  const Stopwatch watch;
  RollOrder order = flags.roll;
  order.searches_fixes = !flags.no_fixes;
  Result<Roll> result =
      roll(loaded.setup(flags.offline), loaded.applied.manifests(), scenario_of(flags, loaded), order);
  if (!result) return fail(result.error());
  add_input_caveats(result->what_if.simulation, loaded, {});
  const Timing timing{.load_seconds = load_seconds, .schedule_seconds = watch.seconds()};
  const Exit verdict = result->is_bad_news() ? Exit::BadNews : Exit::AllWell;
  const NamedRelease named = loaded.named();
  if (flags.offline.output == "text")
    return print(named.in_text(roll_text(*result, output_palette(), flags.breadth())), verdict);
  if (flags.offline.output == "json") return print(named.in_json(roll_json(*result, timing)), verdict);
  return print(html_page({"simulate", named.in_json(roll_json(*result, timing)),
                          named.in_text(roll_text(*result)), before, result->after, roll_summary(*result)}),
               verdict);
}

Result<Exit> simulate_scenario(const SimulateFlags& all, Loaded& loaded, double load_seconds) {
  const OfflineFlags& flags = all.offline;
  const Census before = census_for_page(flags, loaded);
  const Stopwatch watch;
  Result<WhatIf> result = what_if(loaded.setup(flags), loaded.applied.manifests(), scenario_of(all, loaded));
  if (!result) return fail(result.error());
  add_input_caveats(result->simulation, loaded, {});
  const Timing timing{.load_seconds = load_seconds, .schedule_seconds = watch.seconds()};
  const Exit verdict = result->is_bad_news() ? Exit::BadNews : Exit::AllWell;
  if (flags.output == "text")
    return print(loaded.named().in_text(what_if_text(*result, output_palette(), all.breadth())), verdict);
  if (flags.output == "json") return print(loaded.named().in_json(what_if_json(*result, timing)), verdict);
  return print(html_page({"simulate", loaded.named().in_json(what_if_json(*result, timing)),
                          loaded.named().in_text(what_if_text(*result)), before,
                          census_for_page(flags, loaded), what_if_summary(*result)}),
               verdict);
}

Result<Exit> run_simulate(const SimulateFlags& flags) {
  const Stopwatch watch;
  const RollOrder usual;
  const RollOrder& order = flags.roll;
  if (order.nodes.empty() &&
      (order.surge != usual.surge || order.max_unavailable != usual.max_unavailable || !order.type.empty()))
    return fail("--surge, --max-unavailable and --to need --roll");
  // A custom resource may take its template from a workload.
  const bool scales = !flags.scenario.scale.empty();
  const Result<std::unique_ptr<Loaded>> result =
      load_input(flags.offline, {.cluster_documents = scales ? Documents::Keep : Documents::Drop,
                                 .custom_resources = scales,
                                 .only_takes_in = order.nodes.empty() && flags.scenario.empty()});
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);
  if (!order.nodes.empty()) return simulate_roll(flags, loaded, watch.seconds());
  return flags.scenario.empty() ? place_pods(flags.offline, loaded, watch.seconds())
                                : simulate_scenario(flags, loaded, watch.seconds());
}

}  // namespace

Command simulate_command() {
  const auto flags = std::make_shared<SimulateFlags>();
  Command command{
      .name = "simulate",
      .summary =
          "Place Pending pods and those of -f, or ask what a drain, a loss, a roll or more nodes would do",
      .details =
          "Pods are placed one after another, so each takes room from the next. NODES is a node's name or a "
          "label selector. The exit code is 1 if a pod is left Pending, refused or lost, or cannot be "
          "evicted.",
      .examples = {{"Where would these pods go?", "berth simulate -c cluster.yaml -f pods.yaml"},
                   {"Would a drain finish?", "berth simulate --drain node-a"},
                   {"What if a zone fails?", "berth simulate --lose topology.kubernetes.io/zone=west"},
                   {"Will this pool's upgrade finish?",
                    "berth simulate --roll eks.amazonaws.com/nodegroup=general"},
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
       {"--scale", &scenario.scale, "Give a workload this many replicas", "KIND/NAME=N"},
       flags->offline.group_by_flag(),
       {"--all", &flags->all, "List every pod and step of a what-if, instead of sums by workload"}});
  RollOrder& order = flags->roll;
  add_flags(command.flags,
            {{"--roll", &order.nodes, "Replace these nodes in steps, as the upgrade of a pool does", "NODES"},
             {"--surge", &order.surge,
              "New nodes that come before their old ones go, in each step (default 1)", "N"},
             {"--max-unavailable", &order.max_unavailable,
              "Old nodes that go before their new ones come, in each step (default 0)", "N"},
             {"--to", &order.type, "The type of the new nodes (default each old one's own)", "TYPE"},
             {"--no-fixes", &flags->no_fixes, "Do not search for what lets the roll finish"}},
            "Roll");
  return command;
}

}  // namespace berth::cli
