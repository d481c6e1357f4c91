#include "report/parts.h"
#include "report/shadow_report.h"

namespace berth::report {
namespace {

void write_shadow_difference(JsonWriter& json, const ShadowDifference& difference) {
  write_identity(json.open_map(), difference.pod);
  json.field("verdict", kShadowVerdictNames.at(static_cast<size_t>(difference.verdict)));
  json.field("time", format_time(difference.time));
  write_optional(json, "node", difference.bound.name.view());
  if (!difference.bound.name.empty()) write_node_verdict(json.key("bound"), difference.bound);
  if (!difference.preferred.name.empty()) write_node_verdict(json.key("preferred"), difference.preferred);
  write_optional(json, "message", difference.message);
  json.close_map();
}

}  // namespace

std::string shadow_json(const ShadowFindings& findings) {
  using Seconds = std::chrono::duration<double>;
  const ShadowCounts& counts = findings.counts;
  JsonWriter json;
  write_list(json.open_map(), "schedulerNames", findings.scheduler_names);
  json.field("started", format_time(findings.started)).field("seconds", Seconds(findings.watched).count());
  json.field("interruptedSeconds", Seconds(findings.interrupted).count());
  json.field("bindings", counts.bindings())
      .field("agreed", counts.agreed)
      .field("outscored", counts.outscored);
  json.field("infeasible", counts.infeasible).field("unsure", counts.unsure());
  json.field("leftPendingButFits", counts.left_pending).field("otherSchedulers", counts.other_schedulers);
  json.key("brokenRules").open_map();
  for (const auto& [plugin, count] : counts.broken_rules) json.field(plugin, count);
  json.close_map().key("unsureCauses").open_list();
  for (size_t i = 0; i < counts.doubts.size(); ++i) {
    if (counts.doubts.at(i) == 0) continue;
    json.open_map().field("cause", kShadowDoubtNames.at(i)).field("bindings", counts.doubts.at(i));
    json.field("message", shadow_doubt_text(static_cast<ShadowDoubt>(i))).close_map();
  }
  json.close_list().key("differences").open_list();
  for (const ShadowDifference& each : findings.differences) write_shadow_difference(json, each);
  json.close_list().field("omittedDifferences", findings.omitted_differences());
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
