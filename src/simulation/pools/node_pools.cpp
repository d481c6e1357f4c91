#include "simulation/pools/node_pools.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"

namespace berth::simulation {
namespace {

std::string_view without_suffix(std::string_view name) { return name.substr(0, name.rfind('-')); }

bool is_gpu(const Symbol& name) {
  return resource::is_extended(name) && name.view().find("gpu") != std::string_view::npos;
}

bool has_labels(const Node& node, const Labels& wanted) {
  return std::ranges::all_of(wanted, [&](const auto& entry) {
    const Symbol* value = node.meta.labels->find(entry.first);
    return value != nullptr && *value == entry.second;
  });
}

}  // namespace

Symbol labelled_pool(const Labels& labels, const Labels& annotations) {
  static const std::array kKeys = {Symbol(kKarpenterPoolLabel), Symbol("eks.amazonaws.com/nodegroup"),
                                   Symbol("cloud.google.com/gke-nodepool"),
                                   Symbol("kubernetes.azure.com/agentpool"),
                                   Symbol("kops.k8s.io/instancegroup")};
  for (const Symbol& key : kKeys) {
    if (const Symbol* name = labels.find(key)) return *name;
  }
  if (const Symbol* own = annotations.find(kPoolAnnotation)) return *own;
  if (const Symbol kind = annotations.get("cluster.x-k8s.io/owner-kind");
      kind == "MachineSet" || kind == "MachinePool")
    return annotations.get("cluster.x-k8s.io/owner-name");
  // NAMESPACE/SET-SUFFIX.
  const Symbol machine = annotations.get("machine.openshift.io/machine");
  return Symbol(without_suffix(machine.view().substr(machine.view().find('/') + 1)));
}

const NodeType* NodePool::type_of(const Node& node) const {
  const Symbol type = instance_type(node);
  const auto is_its_type = [&](const NodeType& each) {
    const auto has_same = [&](const Symbol& resource) {
      return std::is_eq(each.allocatable.get(resource) <=> node.allocatable.get(resource));
    };
    return type.empty() ? has_same(resource::cpu()) && has_same(resource::memory()) : each.name == type;
  };
  // One type may be listed twice, as spot and on demand.
  auto found = std::ranges::find_if(
      types, [&](const NodeType& each) { return is_its_type(each) && has_labels(node, each.labels); });
  if (found == types.end()) found = std::ranges::find_if(types, is_its_type);
  return found != types.end() ? &*found : nullptr;
}

const NodePool* NodePools::find(const Symbol& name) const {
  const auto found = std::ranges::find(all, name, &NodePool::name);
  return found != all.end() ? &*found : nullptr;
}

const NodePool* NodePools::pool_of(const Node& node) const {
  if (all.empty()) return nullptr;
  if (const NodePool* own = find(node.meta.annotations->get(kPoolAnnotation))) return own;
  for (const NodePool& pool : all) {
    if (!pool.selector.empty() && has_labels(node, pool.selector)) return &pool;
  }
  const Symbol name = labelled_pool(*node.meta.labels, *node.meta.annotations);
  if (name.empty()) return nullptr;
  const auto found = std::ranges::find_if(all, [&](const NodePool& pool) {
    return pool.selector.empty() &&
           (pool.name == name || (pool.owns_sets && pool.name == without_suffix(name.view())));
  });
  return found != all.end() ? &*found : nullptr;
}

Symbol NodePools::group_of(const Node& node) const {
  if (!group_label.empty()) return node.meta.labels->get(group_label);
  const NodePool* pool = pool_of(node);
  return pool != nullptr ? pool->name : Symbol();
}

std::optional<double> NodePools::price_of(const Node& node) const {
  const NodePool* own = pool_of(node);
  if (const NodeType* type = own != nullptr ? own->type_of(node) : nullptr; type != nullptr && type->price)
    return type->price;
  if (instance_type(node).empty()) return std::nullopt;
  for (const NodePool& pool : all) {
    if (const NodeType* type = pool.type_of(node); type != nullptr && type->price) return type->price;
  }
  return std::nullopt;
}

bool NodePools::may_grow() const { return autoscales && std::ranges::any_of(all, &NodePool::grows); }

double size_of(const ResourceList& allocatable) {
  constexpr double kBytesForACore = 8.0 * (1U << 30U);
  constexpr double kCoresForAGpu = 16;
  double size = static_cast<double>(allocatable.get(resource::cpu()).millis()) / 1000 +
                static_cast<double>(allocatable.get(resource::memory()).units()) / kBytesForACore;
  for (const auto& [name, amount] : allocatable)
    size += is_gpu(name) ? kCoresForAGpu * static_cast<double>(amount.units()) : 0;
  return size;
}

bool has_gpus(const ResourceList& allocatable) {
  return std::ranges::any_of(allocatable,
                             [](const auto& each) { return is_gpu(each.first) && !each.second.is_zero(); });
}

ResourceList counted_capacity(const Node& node) {
  static const Symbol nodes("nodes");
  ResourceList amounts = *node.capacity;
  fill_in(amounts, node.allocatable);
  amounts[nodes] = Quantity::of_units(1);
  return amounts;
}

void PoolUsage::add(const Node& node) {
  ++nodes;
  ++in_zone[zone_name(node)];
  add_to(capacity, counted_capacity(node));
}

Symbol PoolUsage::exceeded_limit(const NodePool& pool, const ResourceList& more) const {
  for (const auto& [name, limit] : pool.limits) {
    Quantity sum = capacity.get(name);
    sum += pool.unseen.get(name);
    sum += more.get(name);
    if (sum > limit) return name;
  }
  return {};
}

bool PoolUsage::has_room(const NodePool& pool, const Offering& offering) const {
  if (pool.max && nodes >= *pool.max) return false;
  if (const int64_t* most = lookup(pool.max_in_zone, offering.zone)) {
    const int64_t* count = lookup(in_zone, offering.zone);
    if ((count != nullptr ? *count : 0) >= *most) return false;
  }
  return pool.limits.empty() || exceeded_limit(pool, counted_capacity(*offering.sample)).empty();
}

std::map<Symbol, PoolUsage> pool_usage(const Cluster& cluster, const NodePools& pools) {
  std::map<Symbol, PoolUsage> usage;
  for (const NodeId id : cluster.nodes().present()) {
    if (const NodePool* pool = pools.pool_of(cluster.nodes()[id])) usage[pool->name].add(cluster.nodes()[id]);
  }
  return usage;
}

std::string added_text(std::span<const AddedNode> nodes) {
  std::map<Symbol, int64_t> counts;
  for (const AddedNode& each : nodes) ++counts[each.pool];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [pool, count] : counts)
    parts.push_back(fmt::format("{} of pool {}",
                                parts.empty() ? counted(count, "new node") : std::to_string(count), pool));
  return join(parts, " and ");
}

}  // namespace berth::simulation
