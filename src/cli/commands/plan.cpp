#include <algorithm>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "report/html/html_page.h"
#include "report/plan_report.h"

namespace berth::cli {
namespace {

struct PlanFlags {
  OfflineFlags offline;
  std::string survive;
  bool all = false;
};

// Empty if none would change.
std::vector<Profile> packing_profiles(std::span<const ProfilePlan> plans) {
  std::vector<Profile> profiles;
  bool differ = false;
  for (const ProfilePlan& each : plans) {
    const std::optional<ProfilePlan> packing = packing_form(each);
    differ |= packing.has_value();
    profiles.push_back(make_profile(packing.value_or(each)));
  }
  return differ ? profiles : std::vector<Profile>();
}

Result<Exit> run_plan(const PlanFlags& flags) {
  const Result<std::unique_ptr<Loaded>> read = load_input(flags.offline, {.may_lack_cluster = true});
  if (!read) return fail(read.error());
  Loaded& loaded = **read;
  print_warnings(loaded.applied);
  const std::string& format = flags.offline.output;
  const Census before = format == "html" ? take_census(loaded.snapshot.cluster()) : Census();
  const std::vector<Profile> packing = packing_profiles(loaded.plans);
  const Survive survive = flags.survive == "node"   ? Survive::Node
                          : flags.survive == "zone" ? Survive::Zone
                                                    : Survive::Nothing;
  Result<Plan> result = plan(loaded.setup(flags.offline), loaded.applied.manifests(), {survive, packing});
  if (!result) return fail(result.error());

  for (const std::vector<NotJudged>& more : {loaded.applied.not_judged(), loaded.not_judged})
    add_new(result->not_judged, more);
  for (const ExtenderSettings& extender : loaded.extenders) {
    if (extender.decides())
      result->not_judged.push_back(
          {"Extender/" + extender.name(), "it may overrule where pods are said to fit"});
  }
  loaded.complete(result->not_judged);
  const Exit verdict = result->is_bad_news() ? Exit::BadNews : Exit::AllWell;
  const NamedRelease named = loaded.named();
  if (format == "text")
    return print(named.in_text(
                     plan_text(*result, output_palette(), flags.all ? Breadth::EveryNode : Breadth::Summary)),
                 verdict);
  if (format == "json") return print(named.in_json(plan_json(*result)), verdict);
  return print(html_page({"plan", named.in_json(plan_json(*result)), named.in_text(plan_text(*result)),
                          before, result->after, plan_summary(*result)}),
               verdict);
}

}  // namespace

Command plan_command() {
  const auto flags = std::make_shared<PlanFlags>();
  Command command{.name = "plan",
                  .summary = "Find the cheapest nodes that hold the cluster's pods and those of -f",
                  .details =
                      "It says which nodes to keep, add and remove, within the pools' bounds and types, and "
                      "proves that with "
                      "the scheduler. Prices come from nodePools in the settings. Nothing is changed. The "
                      "exit code is 1 if no "
                      "plan holds every pod.",
                  .examples = {{"How few nodes does your kubeconfig's cluster need?", "berth plan"},
                               {"And if it must outlast the loss of a zone?", "berth plan --survive zone"},
                               {"Size a new cluster for a chart",
                                "helm template shop . | berth plan --no-cluster --settings pools.yaml -f -"}},
                  .flags = flags->offline.describe({"text", "json", "html"}),
                  .run = [flags] { return run_plan(*flags); }};
  add_flags(command.flags, {{"--survive",
                             &flags->survive,
                             "The pods must also fit after the loss of any one of these",
                             "WHAT",
                             {"node", "zone"}},
                            {"--no-cluster", &flags->offline.no_cluster,
                             "Size a new cluster for -f alone, whatever the kubeconfig says"},
                            {"--all", &flags->all, "Show every row in text, not only the first few"}});
  return command;
}

}  // namespace berth::cli
