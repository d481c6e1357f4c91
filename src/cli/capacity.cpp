#include "analysis/unjudged.h"
#include "cli/commands.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "report/capacity_report.h"

namespace berth {
namespace {

Result<Exit> run_capacity(const OfflineFlags& flags) {
  if (flags.files.empty()) return fail("capacity needs -f, with the workloads to copy");
  const Result<std::unique_ptr<Loaded>> result = load(flags);
  if (!result) return fail(result.error());
  Loaded& loaded = **result;
  print_warnings(loaded.applied);

  Result<Headroom> headroom = capacity({loaded.scene, loaded.profiles, static_cast<uint64_t>(flags.seed)},
                                       loaded.applied.manifests());
  if (!headroom) return fail(headroom.error());
  for (const std::vector<NotJudged>& more : {loaded.applied.not_judged(), loaded.not_judged})
    add_new(headroom->not_judged, more);
  for (const CopyPart& part : headroom->parts)
    note_extenders(headroom->not_judged, loaded.extenders, *part.object);
  return print(flags.output == "json" ? capacity_json(*headroom) : capacity_text(*headroom),
               headroom->copies > 0 ? Exit::AllWell : Exit::BadNews);
}

}  // namespace

Command capacity_command() {
  const auto flags = std::make_shared<OfflineFlags>();
  return {
      .name = "capacity",
      .summary = "Say how many more copies of a workload fit, and what runs out first",
      .examples = "  berth capacity -f web.yaml\n  berth capacity -c cluster.json -f web.yaml -f db.yaml\n",
      .flags = flags->describe({"text", "json"}),
      .run = [flags] { return run_capacity(*flags); }};
}

}  // namespace berth
