#include "cli/commands.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "load/unjudged.h"
#include "records/decision_log.h"
#include "report/explain_report.h"
#include "report/html/html_page.h"
#include "simulation/admitted_pods.h"

namespace berth::cli {
namespace {

struct ExplainFlags {
  OfflineFlags offline;
  std::vector<std::string> pods;
  std::vector<std::string> decision_logs;
  bool all_nodes = false;
  bool no_fixes = false;
};

Result<RecalledSubjects> subjects_for(const ExplainFlags& flags, ClusterSnapshot& snapshot,
                                      const PodChoice& choice) {
  if (flags.decision_logs.empty()) {
    return choose_subjects(snapshot, choice).map([](std::vector<PodSubject> subjects) {
      return RecalledSubjects{std::move(subjects)};
    });
  }
  std::vector<Error> skipped;
  Result<RecalledSubjects> recalled = recall_subjects(snapshot, choice, [&](NameFilter wanted) {
    return read_decision_logs(flags.decision_logs, wanted).map([&](DecisionLogs logs) {
      skipped = std::move(logs.warnings);
      return std::move(logs.records);
    });
  });
  // A pod that is not found may be in those lines.
  if (!recalled && !skipped.empty())
    return fail(skipped.front().cause + "; in the rest, " + recalled.error().cause, skipped.front().source);
  std::ranges::for_each(skipped, print_warning);
  return recalled;
}

// A pod that could not be judged, and whose records are all the answer there is, may be Pending too.
Exit verdict_of(const Explanations& explanations) {
  const bool all_fit = std::ranges::all_of(explanations.pods, &ExplainedPod::is_schedulable);
  const auto waits = [](const PodHistory& history) { return history.pod && is_waiting(*history.pod); };
  const bool one_waits = explanations.pods.empty() && explanations.histories &&
                         std::ranges::any_of(*explanations.histories, waits);
  return all_fit && !one_waits && explanations.workloads.empty() ? Exit::AllWell : Exit::BadNews;
}

std::string explain_report(const Explanations& explanations, const Cluster& cluster,
                           const ExplainFlags& flags) {
  const NamedRelease named{cluster.features().release()};
  const Breadth breadth = flags.all_nodes ? Breadth::EveryNode : Breadth::Summary;
  if (flags.offline.output == "text")
    return named.in_text(explain_text(explanations, breadth, output_palette()));
  if (flags.offline.output == "json") return named.in_json(explain_json(explanations));
  return html_page({"explain", named.in_json(explain_json(explanations)),
                    named.in_text(explain_text(explanations, breadth)), take_census(cluster)});
}

Result<Exit> run_explain(const ExplainFlags& flags) {
  const auto reads_standard_input = [](const auto& paths) { return std::ranges::count(paths, "-") > 0; };
  if (reads_standard_input(flags.decision_logs) &&
      (reads_standard_input(flags.offline.cluster_files) || reads_standard_input(flags.offline.files)))
    return fail("standard input can be read only once");
  // A fix is a patch to a document.
  const Documents documents = flags.no_fixes ? Documents::Drop : Documents::Keep;
  const Result<std::unique_ptr<Loaded>> result =
      load_input(flags.offline,
                 {.applied_documents = documents, .cluster_documents = documents, .custom_resources = true});
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);
  const std::vector<Manifest>& applied = loaded.applied.manifests();
  const std::vector<NotJudged> refused = take_in_objects(loaded.snapshot, applied);
  const PodChoice choice{flags.pods, loaded.ns, flags.offline.in_one_namespace(),
                         !flags.offline.files.empty(), applied};
  Result<RecalledSubjects> chosen = subjects_for(flags, loaded.snapshot, choice);
  if (!chosen) return fail(chosen.error());
  const bool has_records =
      std::ranges::any_of(chosen->histories, [](const PodHistory& each) { return !each.decisions.empty(); });

  const bool is_summary = flags.offline.output == "text" && !flags.all_nodes;
  Explanations explanations = explain(loaded.setup(flags.offline), chosen->subjects, loaded.document_of,
                                      flags.no_fixes ? Fixes::Skip : Fixes::Search, choice.applied,
                                      is_summary ? NodeVerdicts::Summary : NodeVerdicts::All);
  explanations.workloads = explain_workloads(loaded.setup(flags.offline), choice);
  for (const MissingPods& each : explanations.workloads) add_new(explanations.not_judged, each.not_judged);
  if (!flags.decision_logs.empty()) explanations.histories = std::move(chosen->histories);
  for (const std::vector<NotJudged>& more : {loaded.applied.not_judged(), refused, loaded.not_judged})
    std::ranges::copy(more, std::back_inserter(explanations.not_judged));
  if (flags.offline.files.empty() && !loaded.snapshot.accounts_for(Kind::Pod) && flags.pods.empty())
    explanations.not_judged.push_back(missing_kind(Kind::Pod, "it is not known whether any is Pending"));
  for (const ExplainedPod& each : explanations.pods)
    note_extenders(explanations.not_judged, loaded.extenders, *each.pod);
  if (!flags.pods.empty() && !has_records && explanations.pods.empty() && explanations.workloads.empty() &&
      !explanations.not_judged.empty())
    return fail(explanations.not_judged.front().subject +
                " cannot be judged: " + explanations.not_judged.front().reason);
  loaded.complete(explanations.not_judged);
  return print(explain_report(explanations, loaded.snapshot.cluster(), flags), verdict_of(explanations));
}

}  // namespace

Command explain_command() {
  const auto flags = std::make_shared<ExplainFlags>();
  Command command{
      .name = "explain",
      .summary = "Say why a pod is Pending, or why it goes to its node",
      .details =
          "Each pod is judged alone, against every node. One that has a node is judged as if it were not "
          "there yet. The exit code is 1 if a pod is refused or fits nowhere, or if a workload lacks pods.",
      .examples = {{"Explain every Pending or missing pod", "berth explain"},
                   {"Explain one pod", "berth explain -n shop web-1"},
                   {"Explain a workload's pods, even if there are none", "berth explain deploy/web"},
                   {"Where would this pod go, in a dump?", "berth explain -c cluster.yaml -f pod.yaml"}},
      .flags = flags->offline.describe({"text", "json", "html"}),
      .run = [flags] { return run_explain(*flags); }};
  command.flags.push_back(
      {"POD", &flags->pods,
       "NAME, NAMESPACE/NAME or KIND/NAME. With none: the pods of -f, or else every Pending pod",
       "[POD...]"});
  command.flags.push_back(
      {"--all-nodes", &flags->all_nodes, "Show every node by itself, instead of grouping alike ones"});
  command.flags.push_back({"--no-fixes", &flags->no_fixes, "Do not search for fixes"});
  command.flags.push_back({"--decision-log", &flags->decision_logs,
                           "Also show what berth run decided at the time, from its log", "FILE"});
  return command;
}

}  // namespace berth::cli
