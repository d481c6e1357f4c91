#include "report/parts.h"
#include "report/verify_report.h"

namespace berth::report {
namespace {

void write_figures(JsonWriter& json, std::string_view name, const Amounts& amounts) {
  json.key(name).open_map();
  for (const auto& [resource, value] : amounts) json.field(resource.view(), value);
  json.close_map();
}

void write_node_figures(JsonWriter& json, const NodeFigures& node) {
  json.open_map().field("name", node.name).field("pods", amount_of(node.requested, resource::pods()));
  write_optional(json, "side", node.side);
  write_optional(json, "obstacle", node.obstacle);
  write_figures(json, "allocatable", node.allocatable);
  write_figures(json, "requested", node.requested);
  write_figures(json, "added", node.added);
  json.close_map();
}

void write_pod_record(JsonWriter& json, const PodRecord& pod) {
  json.open_map().field("role", pod.role).field("name", pod.name).field("count", pod.count);
  write_figures(json, "requests", pod.requests);
  json.field("expected", pod.expected);
  write_optional(json, "node", pod.node.view());
  write_optional(json, "message", pod.message);
  write_optional(json, "disturbance", pod.disturbance);
  json.key("explanation").open_list();
  for (const NodeVerdict& node : pod.explanation) write_node_verdict(json, node);
  json.close_list().close_map();
}

void write_scenario_evidence(JsonWriter& json, const ScenarioEvidence& evidence) {
  write_list(json.key("evidence").open_map(), "attempts", evidence.attempts);
  json.key("nodes").open_list();
  for (const NodeFigures& node : evidence.nodes) write_node_figures(json, node);
  json.close_list().key("pods").open_list();
  for (const PodRecord& pod : evidence.pods) write_pod_record(json, pod);
  json.close_list().key("events").open_list();
  for (const auto& [pod, reason, message] : evidence.events)
    json.open_map().field("pod", pod).field("reason", reason).field("message", message).close_map();
  json.close_list();
  if (evidence.trials > 0) json.field("trials", evidence.trials).field("chance", evidence.chance);
  json.close_map();
}

void open_scenario(JsonWriter& json, const VerifyScenario& scenario) {
  json.open_map()
      .field("name", scenario.name)
      .field("plugin", scenario.plugin)
      .field("summary", scenario.summary);
}

}  // namespace

std::string scenario_list_json(std::span<const PlannedScenario> scenarios) {
  JsonWriter json;
  json.open_map().key("scenarios").open_list();
  for (const auto& [scenario, skipped] : scenarios) {
    open_scenario(json, *scenario);
    json.field("default", scenario->is_default()).field("runs", skipped.empty()).close_map();
  }
  return json.close_list().close_map().take() + '\n';
}

std::string verify_json(const Verification& verification) {
  JsonWriter json;
  json.open_map().field("schedulerName", verification.scheduler_name).key("scenarios").open_list();
  for (const ScenarioResult& each : verification.scenarios) {
    open_scenario(json, *each.scenario);
    write_optional(json.field("result", conformance_name(each.result)), "reason", each.reason);
    json.field("seconds", std::chrono::duration<double>(each.duration).count());
    write_scenario_evidence(json, each.evidence);
    json.close_map();
  }
  json.close_list().key("leftovers").open_list();
  for (const Error& error : verification.leftovers) json.value(error.text());
  return json.close_list().close_map().take() + '\n';
}

std::string cleanup_json(const CleanedUp& done) {
  JsonWriter json;
  write_list(json.open_map(), "removed", done.removed);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
