#include <cmath>

#include "report/parts.h"
#include "report/plan_report.h"

namespace berth::report {
namespace {

using Change = PlannedNode::Change;

// Sums of prices gather errors in their last places.
void write_cost(JsonWriter& json, std::string_view name, std::optional<double> cost) {
  constexpr double kPlaces = 1e9;
  if (cost) {
    json.field(name, std::round(*cost * kPlaces) / kPlaces);
  } else {
    json.field(name, nullptr);
  }
}

void write_labels(JsonWriter& json, std::string_view name, const Labels& labels) {
  json.key(name).open_map();
  for (const auto& [key, value] : labels) json.field(key.view(), value);
  json.close_map();
}

void write_resource_list(JsonWriter& json, std::string_view name, const ResourceList& list) {
  json.key(name).open_map();
  for (const auto& [key, amount] : list) json.field(key.view(), amount.text());
  json.close_map();
}

// All that berth reads of one, but for its images.
void write_node_object(JsonWriter& json, const Node& node) {
  json.open_map()
      .field("apiVersion", "v1")
      .field("kind", "Node")
      .key("metadata")
      .open_map()
      .field("name", node.meta.name);
  write_labels(json, "labels", *node.meta.labels);
  write_labels(json, "annotations", *node.meta.annotations);
  json.close_map().key("spec").open_map();
  if (node.unschedulable) json.field("unschedulable", true);
  json.key("taints").open_list();
  for (const Taint& taint : node.taints) {
    json.open_map().field("key", taint.key).field("value", taint.value);
    json.field("effect", spellings(taint.effect)[static_cast<size_t>(taint.effect)]).close_map();
  }
  json.close_list().close_map().key("status").open_map();
  write_resource_list(json, "capacity", node.capacity->empty() ? node.allocatable : *node.capacity);
  write_resource_list(json, "allocatable", node.allocatable);
  json.key("conditions").open_list();
  for (const auto& [type, status] : *node.conditions)
    json.open_map().field("type", type).field("status", status).close_map();
  json.close_list();
  if (!node.declared_features->empty()) {
    json.key("declaredFeatures").open_list();
    for (const Symbol& each : *node.declared_features) json.value(each);
    json.close_list();
  }
  if (!node.kubelet_version.empty())
    json.key("nodeInfo").open_map().field("kubeletVersion", node.kubelet_version).close_map();
  json.close_map().close_map();
}

void write_planned_nodes(JsonWriter& json, const Plan& plan) {
  constexpr auto kNames = std::to_array<std::string_view>({"keep", "add", "remove"});
  for (const Change change : {Change::Keep, Change::Add, Change::Remove}) {
    json.key(kNames.at(static_cast<size_t>(change))).open_list();
    for (const PlannedNode& each : plan.nodes) {
      if (each.change == change) json.value(each.node->meta.name);
    }
    json.close_list();
  }
  json.key("changes").open_list();
  for (const PlannedNode& each : plan.nodes) {
    json.open_map()
        .field("name", each.node->meta.name)
        .field("change", kNames.at(static_cast<size_t>(each.change)));
    write_optional(json, "pool", each.pool.view());
    write_optional(json, "type", instance_type(*each.node).view());
    write_optional(json, "zone", zone_name(*each.node).view());
    write_cost(json, "price", each.price);
    write_optional(json, "staysBecause", each.stays_because);
    json.close_map();
  }
  json.close_list().key("nodes").open_list();
  for (const PlannedNode& each : plan.nodes) {
    if (each.change != Change::Remove) write_node_object(json, *each.node);
  }
  json.close_list();
}

void write_troubles(JsonWriter& json, std::string_view name, const std::vector<PodTrouble>& troubles) {
  json.key(name).open_list();
  for (const PodTrouble& each : troubles)
    json.open_map()
        .field("subject", each.subject)
        .field("pods", each.pods)
        .field("reason", each.reason)
        .close_map();
  json.close_list();
}

void write_costs(JsonWriter& json, const Plan& plan, bool are_prices) {
  const auto own = [&](std::optional<double> cost) {
    return are_prices == plan.is_priced ? cost : std::nullopt;
  };
  write_cost(json, are_prices ? "price" : "size", own(plan.cost));
  write_cost(json, are_prices ? "priceNow" : "sizeNow", own(plan.cost_now));
  write_cost(json, are_prices ? "lowerBound" : "sizeLowerBound", own(plan.lower_bound));
  write_cost(json, are_prices ? "priceIfPacked" : "sizeIfPacked", own(plan.packed_cost));
}

}  // namespace

std::string plan_json(const Plan& plan) {
  constexpr auto kLosses = std::to_array<std::string_view>({"", "node", "zone"});
  JsonWriter json;
  json.open_map().field("holds", !plan.is_bad_news());
  for (const bool are_prices : {true, false}) write_costs(json, plan, are_prices);
  json.key("factors").open_list();
  for (const CostFactor& each : plan.factors) {
    write_cost(json.open_map().field("code", each.code).field("cause", each.cause), "amount", each.amount);
    json.close_map();
  }
  write_optional(json.close_list(), "nearestMiss", plan.nearest_miss);
  write_optional(json, "survive", kLosses.at(static_cast<size_t>(plan.survive)));
  json.field("pods", plan.pods)
      .field("evictions", plan.evictions)
      .field("seeds", plan.seeds)
      .field("holdsFromScratch", plan.holds_from_scratch);
  write_list(json, "drainFlags", plan.drain_flags);
  write_list(json, "notes", plan.notes);
  write_troubles(json, "unplaced", plan.unplaced);
  write_troubles(json, "exposed", plan.exposed);
  write_planned_nodes(json, plan);
  write_not_judged(json, plan.not_judged);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
