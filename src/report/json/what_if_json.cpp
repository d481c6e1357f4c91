#include "report/parts.h"
#include "report/what_if_report.h"

namespace berth::report {
namespace {

void write_node_amounts(JsonWriter& json, std::string_view name, const NodeAmounts& amounts) {
  json.key(name)
      .open_map()
      .field("pods", amounts.pods)
      .field("cpu", amounts.cpu)
      .field("memory", amounts.memory)
      .close_map();
}

void write_node_changes(JsonWriter& json, const std::vector<NodeChange>& nodes) {
  constexpr std::array<std::string_view, 4> kRoles = {"kept", "drained", "lost", "added"};
  json.key("nodes").open_list();
  for (const NodeChange& node : nodes) {
    json.open_map().field("name", node.name).field("change", kRoles[static_cast<size_t>(node.role)]);
    write_optional(json, "zone", node.zone.view());
    write_node_amounts(json, "allocatable", node.allocatable);
    write_node_amounts(json, "before", node.before);
    write_node_amounts(json, "after", node.after);
    json.close_map();
  }
  json.close_list();
}

JsonWriter& open_bound_pod(JsonWriter& json, const Pod& pod) {
  write_identity(json.open_map(), pod.meta);
  return json.field("node", pod.node_name);
}

void write_lost_pods(JsonWriter& json, const std::vector<LostPod>& lost_pods) {
  json.key("lostPods").open_list();
  for (const auto& [pod, cause] : lost_pods) {
    if (cause == LostPod::Cause::ScaledDown) continue;
    open_bound_pod(json, *pod).field("cause", name_of(cause)).close_map();
  }
  json.close_list().key("scaledDown").open_list();
  for (const auto& [pod, cause] : lost_pods) {
    if (cause == LostPod::Cause::ScaledDown) open_bound_pod(json, *pod).close_map();
  }
  json.close_list();
}

void write_blockages(JsonWriter& json, const std::vector<Blockage>& blockages) {
  json.key("blocked").open_list();
  for (const Blockage& blockage : blockages) {
    json.open_map().key("budgets").open_list();
    for (const ObjectKey& budget : blockage.budgets) {
      write_identity(json.open_map(), budget);
      json.close_map();
    }
    json.close_list().field("message", blockage.message).key("pods").open_list();
    for (const PodPtr& pod : blockage.pods) open_bound_pod(json, *pod).close_map();
    json.close_list().close_map();
  }
  json.close_list();
}

void write_left_data(JsonWriter& json, const std::vector<LeftData>& data) {
  constexpr std::array<std::string_view, 4> kTypes = {"emptyDir", "hostPath", "persistentVolumeClaim",
                                                      "ephemeral"};
  json.key("localData").open_list();
  for (const LeftData& each : data) {
    open_bound_pod(json, *each.pod).field("volume", kTypes[static_cast<size_t>(each.type)]);
    write_optional(json, "claim", each.claim.view());
    json.close_map();
  }
  json.close_list();
}

void write_broken_gangs(JsonWriter& json, const std::vector<BrokenGang>& gangs) {
  json.key("brokenGangs").open_list();
  for (const BrokenGang& each : gangs) {
    write_identity(json.open_map(), each.gang.group());
    json.field("minimum", each.minimum).field("members", each.members).field("lost", each.lost);
    json.field("wholeAgain", each.is_whole_again).close_map();
  }
  json.close_list();
}

void write_workload_changes(JsonWriter& json, const std::vector<WorkloadChange>& changes) {
  json.key("workloads").open_list();
  for (const WorkloadChange& each : changes) {
    write_identity(json.open_map().field("kind", each.workload.kind), each.workload.key);
    json.field("pods", each.pods).field("disrupted", each.disrupted).field("mostMoves", each.most_moves);
    json.field("pending", each.pending)
        .field("lost", each.lost)
        .field("noReadyPod", each.went_down)
        .close_map();
  }
  json.close_list();
}

}  // namespace

void write_what_if(JsonWriter& json, const WhatIf& result, const Timing& timing) {
  write_simulation(json, result.simulation, timing, result.moved_from);
  write_blockages(json, result.blockages);
  write_lost_pods(json, result.lost_pods);
  write_left_data(json, result.left_data);
  write_broken_gangs(json, result.broken_gangs);
  write_list(json.field("nodeBoundPods", result.node_bound_pods), "drainFlags", result.drain_flags);
  write_node_changes(json, result.nodes);
  write_workload_changes(json, result.workloads);
}

std::string what_if_json(const WhatIf& result, const Timing& timing) {
  JsonWriter json;
  write_what_if(json.open_map(), result, timing);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
