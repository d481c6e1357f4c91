#include "api/other_object.h"
#include "report/explain_report.h"
#include "report/history_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

void write_quantities(JsonWriter& json, std::string_view name, const ResourceList& list) {
  json.key(name).open_map();
  for (const auto& [resource, quantity] : list) json.field(resource.view(), quantity.text());
  json.close_map();
}

void write_requirements(JsonWriter& json, std::string_view name, const ResourceRequirements& resources) {
  json.key(name).open_map();
  if (!resources.requests.empty()) write_quantities(json, "requests", resources.requests);
  if (!resources.limits.empty()) write_quantities(json, "limits", resources.limits);
  json.close_map();
}

// As admission left them, and as the API server spells them.
void write_resources(JsonWriter& json, const PodSpec& spec) {
  json.key("resources").open_map().key("containers").open_map();
  for (const auto* containers : {&spec.init_containers, &spec.containers}) {
    for (const Container& each : *containers) write_requirements(json, each.name.view(), each.resources);
  }
  write_requirements(json.close_map(), "pod", spec.resources);
  write_quantities(json, "overhead", spec.overhead);
  json.close_map();
}

void write_gang(JsonWriter& json, const ExplainedPod& pod) {
  if (pod.gang) {
    const GangDecision& gang = pod.gang->decision;
    json.key("gang").open_map().field("name", gang.gang.gang.name).field("minimum", gang.minimum);
    json.field("members", gang.present + gang.waiting).field("fit", gang.fit).close_map();
  }
  const GangHoldPtr& hold = pod.gang ? pod.gang->hold : pod.held_by;
  if (!hold) return;
  write_identity(json.key("hold").open_map(), hold->gang.group());
  json.field("priority", hold->priority).key("nodes").open_list();
  for (const GangHold::Room& room : hold->rooms) json.value(room.node);
  json.close_list().close_map();
}

void write_pod(JsonWriter& json, const ExplainedPod& pod) {
  const Decision& decision = pod.explanation.decision;
  write_identity(json.open_map(), pod.pod->meta);
  json.field("verdict", pod.refusal ? "rejected" : pod.is_schedulable() ? "schedulable" : "unschedulable");
  write_optional(json, "node", decision.placement.node.view());
  write_optional(json, "message", pod.refusal ? pod.refusal->message : decision.message());
  write_list(json, "admission", pod.refusal ? pod.refusal->explanation : pod.origins);
  write_resources(json, *pod.pod->spec);
  write_optional(json, "boundTo", pod.bound_to.view());
  if (pod.is_schedulable()) json.field("tied", decision.tied);
  write_devices(json, decision.placement.devices);
  json.key("nodes").open_list();
  for (const NodeVerdict& node : pod.explanation.nodes) write_node_verdict(json, node);
  json.close_list();
  if (decision.failure)
    write_preemption(json, decision.failure->preemption.node, decision.failure->preemption.victims);
  write_gang(json, pod);
  if (pod.pools) write_pool_reasons(json, pod.pools->reasons);
  write_fixes(json, pod.fixes);
  json.close_map();
}

void write_missing_pods(JsonWriter& json, const MissingPods& each) {
  write_identity(json.open_map().field("kind", kind_name(*each.workload)), shown_key(*each.workload));
  json.field("missing", each.missing).field("stalled", each.stalled);
  write_optional(json, "reported", each.reported);
  write_optional(json, "predicted", each.predicted());
  json.close_map();
}

}  // namespace

std::string explain_json(const Explanations& explanations) {
  JsonWriter json;
  json.open_map().key("pods").open_list();
  for (const ExplainedPod& pod : explanations.pods) write_pod(json, pod);
  json.close_list().key("workloads").open_list();
  for (const MissingPods& each : explanations.workloads) write_missing_pods(json, each);
  write_not_judged(json.close_list(), explanations.not_judged);
  std::vector<AddedNode> added;
  Set<Symbol> names;
  Set<GangKey> gangs;
  const auto is_new = [&](const AddedNode& each) { return names.insert(each.node->meta.name).second; };
  for (const ExplainedPod& pod : explanations.pods) {
    if (pod.gang && gangs.insert(pod.gang->decision.gang).second)
      std::ranges::copy_if(pod.gang->new_nodes, std::back_inserter(added), is_new);
    if (pod.new_node && is_new(*pod.new_node)) added.push_back(*pod.new_node);
  }
  write_new_nodes(json, added);
  if (explanations.histories) write_histories(json, *explanations.histories);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
