#include "load/pools/declared_pools.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "api/names.h"
#include "base/format.h"
#include "base/text.h"
#include "input/documents.h"
#include "simulation/pools/offerings.h"

namespace berth::load {
namespace {

NodeType read_type_settings(Fields& f) {
  NodeType type;
  f("name", type.name);
  f("allocatable", type.allocatable);
  f("capacity", type.capacity);
  f("price", type.price);
  f("labels", type.labels);
  f.require(!type.name.empty(), "name", "is required");
  constexpr double kMostPrice = 1e12;
  f.require(!type.price || (*type.price >= 0 && *type.price <= kMostPrice), "price",
            "must be from 0 to 1e12");
  return type;
}

void read_karpenter_template(Fields& f, NodePool& pool) {
  f.in("metadata", 0, [&](Fields& metadata) { metadata("labels", pool.labels); });
  f.in("spec", 0, [&](Fields& spec) {
    spec("taints", *pool.taints);
    // Gte and Lte are Karpenter's own.
    spec.each("requirements", 0, [&](Fields& item) {
      constexpr auto kOperators = std::to_array<std::string_view>(
          {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"});
      Requirement& rule = pool.requirements.emplace_back();
      size_t index = 0;
      item("key", rule.key);
      item("values", rule.values);
      item.visit("operator", 0, Fields::Shape::One,
                 [&](const Field& field) { index = field.choice(kOperators).value_or(0); });
      const bool includes_bound = kOperators.at(index).ends_with("te");
      rule.op = static_cast<Requirement::Operator>(includes_bound ? index - 2 : index);
      if (!includes_bound || rule.values.empty()) return;
      const int64_t bound =
          std::clamp<int64_t>(parse_integer(rule.values.front().view()).value_or(0), INT32_MIN, INT32_MAX);
      rule.values = {Symbol(std::to_string(bound + (rule.op == Requirement::Operator::Gt ? -1 : 1)))};
    });
  });
}

// A budget with a schedule holds only at times.
bool allows_no_consolidation(Value budget) {
  bool applies = budget["reasons"].is_null();
  for (const Value reason : budget["reasons"]) applies |= reason.text() == "Underutilized";
  return applies && budget["schedule"].is_null() &&
         (budget["nodes"].text() == "0" || budget["nodes"].text() == "0%");
}

std::string why_karpenter_skips(Value pool) {
  if (!pool["spec"]["replicas"].is_null()) return "is static: it has spec.replicas";
  if (!pool["metadata"]["deletionTimestamp"].is_null()) return "is being deleted";
  for (const Value condition : pool["status"]["conditions"]) {
    if (condition["type"].text() == "Ready" && condition["status"].text() != "True")
      return "is not Ready, so Karpenter passes it over";
  }
  return {};
}

// "key=value:Effect", or "key:Effect".
std::optional<Taint> parse_taint(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::span<const std::string_view> effects = spellings(TaintEffect());
  const auto effect = std::ranges::find(effects, text.substr(colon + 1));
  if (colon == std::string_view::npos || effect == effects.end()) return std::nullopt;
  const size_t equals = std::min(text.find('='), colon);
  return Taint{Symbol(trim(text.substr(0, equals))),
               Symbol(equals < colon ? text.substr(equals + 1, colon - equals - 1) : ""),
               static_cast<TaintEffect>(effect - effects.begin())};
}

// What a group with no nodes says of its first.
void read_capacity_annotations(Value annotations, NodePool& pool) {
  const auto text = [&](std::string_view key) {
    return annotations[fmt::format("capacity.cluster-autoscaler.kubernetes.io/{}", key)].text();
  };
  NodeType type;
  const auto offer = [&](std::string_view resource, std::string_view amount) {
    if (const Result<Quantity> parsed = Quantity::parse(amount);
        parsed && !resource.empty() && *parsed > Quantity())
      type.allocatable[Symbol(resource)] = *parsed;
  };
  offer("cpu", annotations["machine.openshift.io/vCPU"].text());
  offer("memory", fmt::format("{}Mi", annotations["machine.openshift.io/memoryMb"].text()));
  offer("nvidia.com/gpu", annotations["machine.openshift.io/GPU"].text());
  offer("cpu", text("cpu"));
  offer("memory", text("memory"));
  offer("ephemeral-storage", text("ephemeral-disk"));
  offer("pods", text("maxPods"));
  offer(text("gpu-type"), text("gpu-count"));
  for (const std::string_view label : split(text("labels"), ',')) {
    if (const size_t equals = label.find('='); equals != std::string_view::npos)
      pool.labels[Symbol(label.substr(0, equals))] = Symbol(label.substr(equals + 1));
  }
  for (const std::string_view each : split(text("taints"), ',')) {
    if (const std::optional<Taint> taint = parse_taint(each))
      (pool.taints ? *pool.taints : pool.taints.emplace()).push_back(*taint);
  }
  // cluster-autoscaler's default, unless the labels say otherwise.
  if (const Symbol arch("kubernetes.io/arch"); !pool.labels.contains(arch))
    type.labels[arch] = Symbol("amd64");
  if (type.allocatable.contains(resource::cpu()) && type.allocatable.contains(resource::memory()))
    pool.types = {type};
}

void read_machine_spec(Fields& f, NodePool& pool) {
  f.in("metadata", 0, [&](Fields& metadata) { metadata("labels", pool.labels); });
  f("taints", pool.taints.emplace());
  if (pool.taints->empty()) pool.taints.reset();
  const Value spec = f.self().tree;
  for (const Value zone :
       {spec["failureDomain"], spec["providerSpec"]["value"]["placement"]["availabilityZone"]}) {
    if (!zone.text().empty()) pool.zones = {Symbol(zone.text())};
  }
}

std::string why_group_waits(std::string_view health, std::string_view scale_up) {
  if (health.starts_with("Unhealthy")) return "is unhealthy, so cluster-autoscaler passes it over";
  return scale_up.starts_with("Backoff") ? "is in backoff after a failed scale-up" : "";
}

std::vector<NodeGroup> read_text_status(std::string_view status) {
  const auto number_after = [](std::string_view line, std::string_view key) {
    const size_t at = line.find(key);
    const std::string_view rest = at != std::string_view::npos ? line.substr(at + key.size()) : "";
    return parse_integer(rest.substr(0, rest.find_first_of(",) ")));
  };
  std::vector<NodeGroup> groups;
  for (const std::string_view line : split(status, '\n')) {
    const std::string_view key = trim(line.substr(0, line.find(':')));
    const std::string_view value = trim(line.substr(line.find(':') + 1));
    if (key == "Name") groups.push_back({std::string(value)});
    if (groups.empty()) continue;
    NodeGroup& group = groups.back();
    if (key == "Health")
      group = {group.name, number_after(value, "minSize=").value_or(0),
               number_after(value, "maxSize=").value_or(0), number_after(value, "cloudProviderTarget="),
               why_group_waits(value, {})};
    if (key == "ScaleUp" && group.halted.empty()) group.halted = why_group_waits({}, value);
  }
  return groups;
}

}  // namespace

NodePool read_pool_settings(Fields& f) {
  constexpr size_t kMostOfferings = 10'000;
  NodePool pool{.origin = NodePool::Origin::Settings};
  std::optional<int32_t> min;
  std::optional<int32_t> max;
  f("name", pool.name);
  f("selector", pool.selector);
  f("min", min);
  f("max", max);
  f("zones", pool.zones);
  f("taints", pool.taints.emplace());
  f.each("types", 0, [&](Fields& type) { pool.types.push_back(read_type_settings(type)); });
  if (f.self().tree["taints"].is_null()) pool.taints.reset();
  pool.min = min;
  pool.max = max;
  f.require(!pool.name.empty(), "name", "is required");
  f.require(min.value_or(0) >= 0, "min", "must not be negative");
  f.require(!max || *max >= min.value_or(0), "max", "must be neither negative nor below min");
  f.require(std::ranges::all_of(
                pool.taints.value_or(std::vector<Taint>()),
                [](const Taint& each) { return !each.key.empty() && each.effect != TaintEffect::Any; }),
            "taints", "each needs a key and an effect");
  f.require(pool.types.size() * std::max<size_t>(pool.zones.size(), 1) <= kMostOfferings, "types",
            fmt::format("the limit is {}, counting each once for each zone", kMostOfferings));
  std::ranges::sort(pool.zones);
  pool.zones.erase(std::unique(pool.zones.begin(), pool.zones.end()), pool.zones.end());
  return pool;
}

NodePool read_karpenter_pool(Fields& f) {
  const Value tree = f.self().tree;
  NodePool pool{.name = Symbol(tree["metadata"]["name"].text()),
                .origin = NodePool::Origin::Karpenter,
                .halted = why_karpenter_skips(tree)};
  pool.taints.emplace();
  f.in("spec", 0, [&](Fields& spec) {
    spec("limits", pool.limits);
    spec("weight", pool.weight);
    spec("replicas", pool.min);
    spec.in("template", 0, [&](Fields& node) { read_karpenter_template(node, pool); });
  });
  f.in("status", 0, [&](Fields& status) { status("resources", pool.unseen); });
  pool.max = pool.min;
  pool.labels[Symbol(kKarpenterPoolLabel)] = pool.name;
  for (const Value budget : tree["spec"]["disruption"]["budgets"])
    pool.forbids_disruption |= allows_no_consolidation(budget);
  return pool;
}

NodeType read_node_claim(Fields& f) {
  const auto node = std::make_shared<Node>();
  f.in("metadata", 0, [&](Fields& metadata) { metadata("labels", node->meta.labels); });
  f.in("status", 0, [&](Fields& status) {
    status("allocatable", node->allocatable);
    node->capacity = node->capacity.edited([&](ResourceList& amounts) { status("capacity", amounts); });
  });
  NodeType type = type_shown_by(node);
  type.model = nullptr;
  return type;
}

std::optional<NodePool> read_machine_group(Fields& f) {
  const Value metadata = f.self().tree["metadata"];
  for (const Value owner : metadata["ownerReferences"]) {
    if (owner["kind"].text() == "MachineDeployment") return std::nullopt;
  }
  NodePool pool{.name = Symbol(metadata["name"].text()),
                .owns_sets = f.self().tree["kind"].text() == "MachineDeployment",
                .min = 0};
  for (const Value each : metadata["annotations"]) {
    if (each.key().ends_with("/cluster-api-autoscaler-node-group-min-size"))
      pool.min = parse_integer(each.text());
    if (each.key().ends_with("/cluster-api-autoscaler-node-group-max-size"))
      pool.max = parse_integer(each.text());
  }
  // cluster-autoscaler takes a bound that is left out to be 0, and leaves alone a group whose max is that.
  if (pool.min && *pool.min >= 0 && pool.max && *pool.max >= std::max<int64_t>(*pool.min, 1)) {
    pool.origin = NodePool::Origin::ClusterAutoscaler;
    if (!metadata["annotations"][kPausedAnnotation].is_null())
      pool.halted = "is paused, so cluster-autoscaler passes it over";
  } else {
    pool.min = pool.max = std::nullopt;
  }
  f.in("spec", 0, [&](Fields& spec) {
    spec.in("template", 0, [&](Fields& machine) {
      machine.in("spec", 0, [&](Fields& own) { read_machine_spec(own, pool); });
    });
  });
  read_capacity_annotations(metadata["annotations"], pool);
  return pool;
}

std::vector<NodeGroup> read_node_groups(std::string_view status) {
  const Result<std::vector<Document>> parsed = parse_documents(status, {});
  if (!parsed || parsed->empty() || !parsed->front().root()["nodeGroups"].is_list())
    return read_text_status(status);
  std::vector<NodeGroup> groups;
  for (const Value group : parsed->front().root()["nodeGroups"]) {
    const Value health = group["health"];
    groups.push_back({std::string(group["name"].text()), health["minSize"].integer().value_or(0),
                      health["maxSize"].integer().value_or(0), health["cloudProviderTarget"].integer(),
                      why_group_waits(health["status"].text(), group["scaleUp"]["status"].text())});
  }
  return groups;
}

}  // namespace berth::load
