#include "analysis/intake.h"
#include "analysis/unjudged.h"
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
  bool no_fixes = false;
};

Result<Exit> run_explain(const ExplainFlags& flags) {
  // A fix is a patch to a document, so without them none is searched for.
  const Documents documents = flags.no_fixes ? Documents::Drop : Documents::Keep;
  const Result<std::unique_ptr<Loaded>> result =
      load(flags.offline, {.applied_documents = documents, .cluster_documents = documents});
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);
  if (flags.no_fixes) loaded.document_of = [](Kind, const ObjectKey&) { return DocumentPtr(); };
  const std::vector<Manifest>& applied = loaded.applied.manifests();
  const std::vector<NotJudged> refused = take_in_objects(loaded.scene, applied);
  const PodChoice choice{flags.pods, loaded.ns, !flags.offline.ns.empty() && !flags.offline.all_namespaces,
                         !flags.offline.files.empty(), applied};
  const Result<std::vector<PodSubject>> subjects = choose_subjects(loaded.scene, choice);
  if (!subjects) return fail(subjects.error());

  Explanations explanations =
      explain({loaded.scene, loaded.profiles, static_cast<uint64_t>(flags.offline.seed)}, *subjects,
              loaded.document_of);
  for (const std::vector<NotJudged>& more : {loaded.applied.not_judged(), refused, loaded.not_judged})
    std::ranges::copy(more, std::back_inserter(explanations.not_judged));
  for (const ExplainedPod& each : explanations.pods)
    note_extenders(explanations.not_judged, loaded.extenders, *each.pod);
  if (!flags.pods.empty() && explanations.pods.empty() && !explanations.not_judged.empty())
    return fail(explanations.not_judged.front().subject +
                " cannot be judged: " + explanations.not_judged.front().reason);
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
                  .examples =
                      "  berth explain -n shop web-1\n  berth explain deploy/web\n  berth explain -c "
                      "cluster.yaml -f pod.yaml\n",
                  .flags = flags->offline.describe({"text", "json"}),
                  .run = [flags] { return run_explain(*flags); }};
  command.flags.push_back(
      {"POD", &flags->pods,
       "NAME, NAMESPACE/NAME or KIND/NAME. With none: the pods of -f, or else every Pending pod", "NAME"});
  command.flags.push_back(
      {"--all-nodes", &flags->all_nodes, "Show every node by itself, instead of grouping alike ones"});
  command.flags.push_back({"--no-fixes", &flags->no_fixes, "Do not search for fixes"});
  return command;
}

}  // namespace berth
