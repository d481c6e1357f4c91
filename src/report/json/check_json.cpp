#include "api/other_object.h"
#include "report/check_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

constexpr auto kVerdicts = std::to_array({"passes", "notJudged", "stuck", "pending", "rejected"});
constexpr auto kChanges = std::to_array({"created", "unchanged", "scaled", "updated"});

void write_source(JsonWriter& json, const Source& source, const Checked& checked) {
  json.key("source").open_map().field("file", source.file).field("line", source.line);
  if (const std::string_view from = checked.rendered_from(source); !from.empty())
    json.field("template", from);
  json.close_map();
}

void write_object(JsonWriter& json, const Object& object, const Source& source, const Checked& checked) {
  write_identity(json.field("kind", kind_name(object)), shown_key(object));
  write_source(json, source, checked);
}

void write_refusal(JsonWriter& json, const std::optional<Refusal>& refusal) {
  write_optional(json, "rejectedMessage", refusal ? refusal->message : "");
  if (!refusal) return;
  write_list(json.field("rejectedCause", name_of(refusal->cause)), "rejectedDetails", refusal->explanation);
}

void write_pod_sets(JsonWriter& json, const CheckedWorkload& workload) {
  json.key("podSets").open_list();
  for (const CheckedPodSet& set : workload.pod_sets) {
    json.open_map().field("name", set.name).field("replicas", set.replicas).field("scheduled", set.scheduled);
    json.field("pending", set.pending).field("rejected", set.rejected).close_map();
  }
  write_list(json.close_list(), "leavesOut", workload.leaves_out);
}

void write_workload(JsonWriter& json, const CheckedWorkload& workload, const Checked& checked) {
  write_object(json.open_map(), *workload.object, workload.source, checked);
  json.field("verdict", kVerdicts.at(static_cast<size_t>(workload.verdict)))
      .field("change", kChanges.at(static_cast<size_t>(workload.change)))
      .field("replicas", workload.replicas)
      .field("scheduled", workload.scheduled)
      .field("pending", workload.pending)
      .field("rejected", workload.rejected)
      .field("alreadyPending", workload.already_pending)
      .field("unjudged", workload.unjudged)
      .field("oldPods", workload.old_pods);
  json.key("nodes").open_map();
  for (const auto& [node, pods] : workload.nodes) json.field(node.view(), pods);
  write_optional(json.close_map(), "pendingMessage", workload.pending_message);
  if (workload.pending > 0) write_list(json, "pendingDetails", workload.details);
  write_refusal(json, workload.refusal);
  write_optional(json, "stuckMessage", workload.obstacle);
  write_optional(json, "reported", workload.reported);
  write_victims(json, workload.victims);
  write_new_nodes(json, workload.new_nodes);
  write_pool_reasons(json, workload.pool_reasons);
  json.key("lostPods").open_list();
  for (const auto& [pod, cause] : workload.lost_victims) {
    write_identity(json.open_map(), pod->meta);
    json.field("cause", name_of(cause)).close_map();
  }
  json.close_list();
  write_fixes(json, workload.fixes);
  json.field("fixesSearched", workload.fixes_searched);
  if (const std::optional<CheckedGang>& gang = workload.gang) {
    json.key("gang").open_map().field("name", gang->name).field("minimum", gang->minimum);
    json.field("inferred", gang->is_inferred).close_map();
  }
  if (!workload.pod_sets.empty()) write_pod_sets(json, workload);
  json.close_map();
}

}  // namespace

std::string check_json(const Checked& checked, const Strictness& strictness) {
  JsonWriter json;
  json.open_map().field("passed", !strictness.fails(checked)).key("workloads").open_list();
  for (const CheckedWorkload& workload : checked.workloads) write_workload(json, workload, checked);
  json.close_list().key("rejectedObjects").open_list();
  for (const RefusedObject& each : checked.refused) {
    write_object(json.open_map(), *each.object, each.source, checked);
    write_refusal(json, each.refusal);
    json.close_map();
  }
  write_not_judged(json.close_list(), checked.not_judged);
  write_new_nodes(json, checked.new_nodes);
  json.key("unusedTrust").open_list();
  for (const auto& [subject, source] : checked.unused_trust) {
    write_source(json.open_map().field("subject", subject), source, checked);
    json.close_map();
  }
  json.close_list().key("warnings").open_list();
  for (const Warning& warning : checked.warnings) {
    json.open_map()
        .field("code", warning.code)
        .field("subject", warning.subject)
        .field("message", warning.message);
    write_source(json, warning.source, checked);
    json.close_map();
  }
  write_list(json.close_list().field("playedAs", tool_name(checked.tool)), "deleted", checked.deleted);
  return json.field("otherObjects", checked.other_objects).close_map().take() + '\n';
}

}  // namespace berth::report
