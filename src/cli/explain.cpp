#include "analysis/pod_choice.h"
#include "cli/commands.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "report/explain_report.h"

namespace berth {
namespace {

struct ExplainFlags {
  OfflineFlags offline;
  std::vector<std::string> pods;
  bool all_nodes = false;
};

Result<Exit> run_explain(const ExplainFlags& flags) {
  const Result<std::unique_ptr<Loaded>> result = load(flags.offline);
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  const PodChoice choice{flags.pods, loaded.ns, !flags.offline.ns.empty() && !flags.offline.all_namespaces,
                         !flags.offline.files.empty()};
  const Result<std::vector<PodPtr>> pods = choose_pods(loaded.scene, choice);
  if (!pods) return fail(pods.error());

  Schedulers schedulers(loaded.scene.cluster(), loaded.profiles, flags.offline.seed);
  Explanations explanations = explain(loaded.scene.cluster(), schedulers, *pods);
  std::ranges::copy(loaded.not_judged, std::back_inserter(explanations.not_judged));
  const Breadth breadth = flags.all_nodes ? Breadth::EveryNode : Breadth::Summary;
  return print(
      flags.offline.output == "json" ? explain_json(explanations) : explain_text(explanations, breadth),
      std::ranges::all_of(explanations.pods, &ExplainedPod::is_schedulable) ? Exit::AllWell : Exit::BadNews);
}

}  // namespace

Command explain_command() {
  const auto flags = std::make_shared<ExplainFlags>();
  Command command{.name = "explain",
                  .summary = "Say why a pod is Pending, or why it goes to its node",
                  .examples = "  berth explain -n shop web-1\n  berth explain -c cluster.yaml -f pod.yaml\n",
                  .flags = flags->offline.describe({"text", "json"}),
                  .run = [flags] { return run_explain(*flags); }};
  command.flags.push_back({"POD", &flags->pods,
                           "NAME or NAMESPACE/NAME. With none: the pods of -f, or else every Pending pod",
                           "NAME"});
  command.flags.push_back(
      {"--all-nodes", &flags->all_nodes, "Show every node by itself, instead of grouping alike ones"});
  return command;
}

}  // namespace berth
