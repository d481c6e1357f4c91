#include "simulation/pools/pool_fit.h"

#include <algorithm>
#include <array>

#include "api/storage/storage.h"

namespace berth::simulation {
namespace {

// Karpenter and its providers set these from the instance that they launch.
bool is_set_at_launch(const Symbol& key) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"karpenter.k8s.aws/", "karpenter.azure.com/", "eks.amazonaws.com/instance-", "topology.",
       "failure-domain.beta.kubernetes.io/", "beta.kubernetes.io/", "kubernetes.io/arch", "kubernetes.io/os",
       kInstanceTypeLabel, kCapacityTypeLabel, "node.kubernetes.io/windows-build"});
  return std::ranges::any_of(kPrefixes,
                             [&](std::string_view prefix) { return key.view().starts_with(prefix); });
}

// Whether some node of the pool could meet it.
bool pool_allows(const NodePool& pool, const Requirement& wanted) {
  if (const Symbol* value = pool.labels.find(wanted.key)) return wanted.accepts(value);
  std::vector<const Requirement*> all = {&wanted};
  for (const Requirement& each : pool.requirements) {
    if (each.key == wanted.key) all.push_back(&each);
  }
  if (all.size() == 1 && !is_set_at_launch(wanted.key)) return wanted.accepts(nullptr);
  const auto pleases_all = [&](const Symbol* value) {
    return std::ranges::all_of(all, [&](const Requirement* each) { return each->accepts(value); });
  };
  for (const Requirement* each : all) {
    if (each->op == Requirement::Operator::DoesNotExist) return pleases_all(nullptr);
    if (each->op == Requirement::Operator::In)
      return std::ranges::any_of(each->values, [&](const Symbol& value) { return pleases_all(&value); });
  }
  return true;
}

bool pool_allows(const NodePool& pool, std::span<const Requirement> all) {
  return std::ranges::all_of(all, [&](const Requirement& each) { return pool_allows(pool, each); });
}

bool pool_allows(const NodePool& pool, const NodeSelector& selector) {
  return std::ranges::any_of(selector.terms, [&](const NodeSelectorTerm& term) {
    return !term.empty() && term.fields.empty() && pool_allows(pool, term.expressions);
  });
}

bool keeps_to_itself(const PoolClient& client) {
  return !client.demand->host_ports.empty() || !client.pod->spec->pod_anti_affinity->required.empty();
}

bool is_spread_over_zones(const PodSpec& spec) {
  return std::ranges::any_of(*spec.topology_spread, [](const TopologySpreadConstraint& each) {
    return each.when_unsatisfiable == TopologySpreadConstraint::Action::DoNotSchedule &&
           each.topology_key == kZoneLabel;
  });
}

}  // namespace

PoolClient::PoolClient(const Cluster& cluster, const PodPtr& waiting)
    : pod(waiting), demand(cluster.describe(waiting).demand) {
  for (const PodClaim& used : claims_of(*pod)) {
    const auto* claim = cluster.objects().find<PersistentVolumeClaim>(used.key);
    const auto* volume =
        claim != nullptr ? cluster.objects().find<PersistentVolume>({{}, claim->volume_name}) : nullptr;
    // An in-tree disk may be judged by other keys, which is left to the scheduler.
    if (volume != nullptr && volume->node_affinity &&
        (volume->source.type == VolumeSource::Type::Csi || volume->source.id.empty()))
      volumes.push_back(&*volume->node_affinity);
  }
}

Misfit PoolClient::misfit(const Offering& offering, const NodeDaemons::Load& load) const {
  const Node& node = *offering.sample;
  if (blocking_taint(*pod->spec->tolerations, node.taints) != nullptr) return Misfit::Taint;
  if (!selects(*pod->spec, node)) return Misfit::Selector;
  const auto reaches = [&](const NodeSelector* each) {
    return each->matches(node.meta.name, *node.meta.labels);
  };
  if (!std::ranges::all_of(volumes, reaches)) return Misfit::Volume;
  // A device may stand for an extended resource.
  const auto has_room = [&](const Amount& each) {
    return each.value <= amount_of(load.free, each.resource) ||
           (resource::is_extended(each.resource) && !offering.from.slices.empty());
  };
  return std::ranges::all_of(demand->to_fit(), has_room) ? Misfit::None : Misfit::Size;
}

bool PoolClient::may_fit_unknown_type(const NodePool& pool) const {
  const PodSpec& spec = *pod->spec;
  const std::optional<NodeSelector>& required = spec.node_affinity->required;
  return pool.origin == NodePool::Origin::Karpenter &&
         blocking_taint(*spec.tolerations, pool.taints.value_or(std::vector<Taint>())) == nullptr &&
         pool_allows(pool, Selector::of(*spec.node_selector).requirements) &&
         (!required || pool_allows(pool, *required)) &&
         std::ranges::all_of(volumes, [&](const NodeSelector* each) { return pool_allows(pool, *each); });
}

double size_of(const Demand& demand) {
  constexpr double kBytesForACore = 8.0 * (1U << 30U);
  return static_cast<double>(amount_of(demand.non_zero(), resource::cpu())) / 1000 +
         static_cast<double>(amount_of(demand.non_zero(), resource::memory())) / kBytesForACore;
}

Packing estimate_packing(std::span<const PoolClient* const> pods, const Offering& offering,
                         const NodeDaemons::Load& load, size_t zones) {
  Packing packing{.nodes = 1};
  NodeDaemons::Load node{.free = load.free};
  double cpu = 0;
  double memory = 0;
  const PoolClient* last = nullptr;
  size_t replicas = 0;  // in a row, before this one
  for (const PoolClient* client : pods) {
    const bool is_replica = last != nullptr && last->pod->meta.controller == client->pod->meta.controller &&
                            *last->demand == *client->demand;
    last = client;
    replicas = is_replica ? replicas + 1 : 0;
    if (client->misfit(offering, load) != Misfit::None ||
        (replicas % zones != 0 && is_spread_over_zones(*client->pod->spec)))
      continue;
    if (packing.on_first > 0 &&
        (!node.has_room(client->demand->to_fit()) || (replicas > 0 && keeps_to_itself(*client)))) {
      ++packing.nodes;
      node.free = load.free;
    }
    for (Amount& each : node.free) each.value -= amount_of(client->demand->to_fit(), each.resource);
    if (packing.nodes == 1) packing.on_first += size_of(*client->demand);
    cpu += static_cast<double>(amount_of(client->demand->to_fit(), resource::cpu()));
    memory += static_cast<double>(amount_of(client->demand->to_fit(), resource::memory()));
  }
  const auto idle = [&](double used, const Symbol& name) {
    const Quantity each = offering.from.capacity.contains(name) ? offering.from.capacity.get(name)
                                                                : offering.from.allocatable.get(name);
    return 1 - used / std::max(static_cast<double>(packing.nodes) *
                                   static_cast<double>(resource::amount(name, each)),
                               1.0);
  };
  packing.waste = idle(cpu, resource::cpu()) + idle(memory, resource::memory());
  return packing;
}

}  // namespace berth::simulation
