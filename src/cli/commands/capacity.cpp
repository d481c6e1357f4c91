#include "cli/commands.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "load/unjudged.h"
#include "report/capacity_report.h"
#include "report/html/html_page.h"

namespace berth::cli {
namespace {

std::string capacity_report(const Headroom& headroom, const Cluster& cluster, std::string_view format) {
  const NamedRelease named{cluster.features().release()};
  if (format == "text") return named.in_text(capacity_text(headroom, output_palette()));
  if (format == "json") return named.in_json(capacity_json(headroom));
  return html_page({.command = "capacity",
                    .json = named.in_json(capacity_json(headroom)),
                    .text = named.in_text(capacity_text(headroom)),
                    .before = take_census(cluster),
                    .summary = capacity_summary(headroom)});
}

Result<Exit> run_capacity(const OfflineFlags& flags) {
  if (flags.files.empty()) return fail("capacity needs -f, with the workloads to copy");
  const Result<std::unique_ptr<Loaded>> result = load_input(flags);
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);

  Result<Headroom> headroom = capacity(loaded.setup(flags), loaded.applied.manifests());
  if (!headroom) return fail(headroom.error());
  for (const std::vector<NotJudged>& more : {loaded.applied.not_judged(), loaded.not_judged})
    add_new(headroom->not_judged, more);
  for (const CopyPart& part : headroom->parts)
    note_extenders(headroom->not_judged, loaded.extenders, *part.object);
  loaded.complete(headroom->not_judged);
  return print(
      capacity_report(*headroom, loaded.snapshot.cluster(), flags.output),
      headroom->copies > 0 || headroom->limit == Headroom::Limit::None ? Exit::AllWell : Exit::BadNews);
}

}  // namespace

Command capacity_command() {
  const auto flags = std::make_shared<OfflineFlags>();
  Command command{
      .name = "capacity",
      .summary = "Say how many more copies of a workload fit, and what runs out first",
      .details =
          "With one workload in -f, a copy is one more pod. With several, it is all their replicas "
          "together. The exit code is 1 if no copy fits.",
      .examples = {{"How many more pods of this workload fit?", "berth capacity -f web.yaml"},
                   {"How many copies of these two together, in a dump?",
                    "berth capacity -c cluster.json -f web.yaml -f db.yaml"}},
      .flags = flags->describe({"text", "json", "html"}),
      .run = [flags] { return run_capacity(*flags); }};
  command.flags.push_back(flags->group_by_flag());
  return command;
}

}  // namespace berth::cli
