#include "analysis/what_if/scenario.h"

#include "analysis/pod_choice.h"
#include "analysis/stored_pod_sets.h"
#include "api/selector_text.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

std::string nearest_node(const Cluster& cluster, std::string_view name) {
  std::vector<std::string_view> names;
  for (const NodeId node : cluster.nodes().present()) names.push_back(cluster.nodes().name(node).view());
  return did_you_mean(name, names);
}

struct CountedName {
  std::string_view name;
  int32_t count;
};

Result<CountedName> parse_counted_name(std::string_view text, std::string_view form, int32_t most) {
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) return fail(fmt::format("expected {}", form));
  const int64_t count = parse_integer(text.substr(equals + 1)).value_or(-1);
  if (count < 0 || count > most) return fail(fmt::format("the count must be from 0 to {}", most));
  return CountedName{text.substr(0, equals), static_cast<int32_t>(count)};
}

Result<Manifest> scaled_to(Manifest manifest, int32_t replicas) {
  const auto workload = std::make_shared<WorkloadResource>(*as<WorkloadResource>(manifest.object));
  const OwnerReference& owner = *workload->meta.controller;
  const ControllerType above = controller_type(owner.kind.view());
  if (above == ControllerType::Deployment || above == ControllerType::DeploymentConfig)
    return fail(fmt::format("its {} would undo that; scale {} instead", owner.kind, owner.name));
  workload->replicas = replicas;
  manifest.object = workload;
  return manifest;
}

// The place in manifests of the resource's one pod set, which is added if only the cluster has it.
Result<size_t> find_scaled_set(const ClusterSnapshot& snapshot, std::vector<Manifest>& manifests,
                               std::string_view word, const ObjectKey& key, bool only_in_namespace) {
  const auto is_target = [&](const Manifest& each) {
    return is_set_of(snapshot, *each.object, word, key.name) &&
           (!only_in_namespace || each.object->meta.ns == key.ns);
  };
  if (std::ranges::none_of(manifests, is_target)) {
    const Result<std::vector<Manifest>> stored = find_stored_sets(snapshot, word, key, only_in_namespace);
    if (!stored) return fail(stored.error());
    std::ranges::copy(*stored, std::back_inserter(manifests));
  }
  const auto sets = std::ranges::count_if(manifests, is_target);
  if (sets == 0) return fail(fmt::format("there is no {} {} that has replicas to scale", word, key.text()));
  if (sets > 1) return fail("it has several pod sets; give the changed resource with -f instead");
  return static_cast<size_t>(std::ranges::find_if(manifests, is_target) - manifests.begin());
}

}  // namespace

Result<NodeSet> choose_nodes(const Cluster& cluster, std::string_view text) {
  NodeSet nodes(cluster.nodes().capacity());
  // As `kubectl get -o name` prints it.
  const std::string_view name = text.starts_with("node/") ? text.substr(text.find('/') + 1) : text;
  if (const NodeId node = cluster.nodes().find(Symbol(name)); node != kNoNode) {
    nodes.insert(node);
    return nodes;
  }
  const Result<Selector> selector = parse_selector(text);
  if (!selector) return fail("it is neither a node's name nor a label selector: " + selector.error().cause);
  if (selector->empty()) return fail("expected a node's name or a label selector");
  nodes = cluster.node_index().matching(*selector);
  if (!nodes.empty()) return nodes;
  if (text.find_first_of("=!(,") != std::string_view::npos) return fail("no node has such labels");
  return fail("there is no such node" + nearest_node(cluster, text));
}

Result<NodeOrder> parse_node_order(const Cluster& cluster, std::span<const Manifest> manifests,
                                   std::string_view text) {
  const Result<CountedName> order = parse_counted_name(text, "NODE=COUNT, such as node-a=3", kMostNewNodes);
  if (!order) return fail(order.error());
  for (const Manifest& each : manifests) {
    if (each.object->kind == Kind::Node && each.object->meta.name == order->name)
      return NodeOrder{as<Node>(each.object), order->count};
  }
  const NodeId node = cluster.nodes().find(Symbol(order->name));
  if (node == kNoNode) return fail("there is no such node to copy" + nearest_node(cluster, order->name));
  return NodeOrder{cluster.nodes().object(node), order->count};
}

Result<std::vector<Manifest>> with_scale(const ClusterSnapshot& snapshot, std::vector<Manifest> manifests,
                                         const Scenario& scenario, std::string_view text) {
  constexpr std::string_view kForm = "KIND/NAME=N, such as deploy/web=5";
  const Result<CountedName> order = parse_counted_name(text, kForm, kMostReplicas);
  if (!order) return fail(order.error());
  const std::vector<std::string_view> parts = split(order->name, '/');
  if (parts.size() != 2 && parts.size() != 3) return fail(fmt::format("expected {}", kForm));
  const std::optional<Kind> kind = workload_kind(parts.front());
  if (controller_type(kind) == ControllerType::DaemonSet ||
      controller_type(kind) == ControllerType::CronJob ||
      (!kind && !snapshot.custom_resources().kinds.has_word(parts.front())))
    return fail(fmt::format("a {} has no replicas to scale", parts.front()));

  // Reports name a workload as KIND/NAMESPACE/NAME.
  const bool names_namespace = parts.size() == 3;
  ObjectKey key{names_namespace ? Symbol(parts[1]) : scenario.ns, Symbol(parts.back())};
  const bool only_in_namespace = names_namespace || scenario.only_in_namespace;
  if (!kind) {
    return find_scaled_set(snapshot, manifests, parts.front(), key, only_in_namespace).map([&](size_t index) {
      manifests[index] = *scaled_to(manifests[index], order->count);
      return manifests;
    });
  }
  const auto is_target = [&](const Manifest& each) {
    return each.object->kind == kind && each.object->meta.key() == key;
  };
  if (std::ranges::none_of(manifests, is_target)) {
    const Result<WorkloadPtr> stored = find_workload(snapshot.cluster(), *kind, key, only_in_namespace);
    if (!stored) return fail(stored.error());
    key = (*stored)->meta.key();
    if (std::ranges::none_of(manifests, is_target)) manifests.push_back({*stored});
  }
  Manifest& target = *std::ranges::find_if(manifests, is_target);
  Result<Manifest> scaled = scaled_to(target, order->count);
  if (!scaled) return fail(scaled.error());
  target = std::move(*scaled);
  return manifests;
}

}  // namespace berth::analysis
