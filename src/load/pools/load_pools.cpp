#include "load/pools/load_pools.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "load/pools/declared_pools.h"
#include "simulation/pools/offerings.h"

namespace berth::load {
namespace {

// Whether the name is in the text, and not as a part of a longer word.
bool has_name_part(std::string_view text, std::string_view name) {
  const auto is_edge = [&](size_t at) {
    return at >= text.size() || text[at] == '-' || text[at] == '.' || text[at] == '_';
  };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (is_edge(at - 1) && is_edge(at + name.size())) return true;
  }
  return false;
}

// Of a pool that its autoscaler declares too.
void overrule(NodePool& pool, const NodePool& settings) {
  if (pool.origin == NodePool::Origin::Label) pool.origin = NodePool::Origin::Settings;
  if (settings.min) pool.min = settings.min;
  if (settings.max) {
    pool.max = settings.max;
    pool.max_in_zone.clear();
  }
  if (!settings.zones.empty()) pool.zones = settings.zones;
  if (settings.taints) pool.taints = settings.taints;
  if (!settings.types.empty()) pool.types = settings.types;
  pool.name = settings.name;
  pool.selector = settings.selector;
}

class PoolLoader {
 public:
  explicit PoolLoader(const Cluster& cluster) : cluster_(cluster) {}

  Result<> read(const PoolObjects::Entry& entry) {
    const Value tree = entry.document->root();
    Problems problems;
    {
      const Field root = root_field(tree, problems);
      Fields f(root);
      f.require(!tree["metadata"]["name"].text().empty(), "metadata", "has no name");
      read(entry.role, f);
    }
    if (problems.found.empty()) return {};
    return fail(fmt::format("{} {}: {}", tree["kind"].text(), tree["metadata"]["name"].text(),
                            problems.found.front().cause),
                entry.source);
  }

  NodePools finish(std::span<const NodePool> settings, std::span<const std::string> unread) {
    add_labelled_pools();
    for (const NodeGroup& group : groups_) add_group(group);
    add_settings(settings);
    add_labelled_pools();
    const std::map<Symbol, PoolUsage> usage = pool_usage(cluster_, pools_);
    // The settings may have taken all the nodes of a label.
    std::erase_if(pools_.all, [&](const NodePool& pool) {
      return pool.origin == NodePool::Origin::Label && !usage.contains(pool.name);
    });
    for (NodePool& pool : pools_.all) discount_seen(pool, lookup(usage, pool.name));
    add_offerings(cluster_, pools_, claimed_);
    note_gaps(unread);
    return std::move(pools_);
  }

 private:
  void read(PoolObjects::Role role, Fields& f) {
    switch (role) {
      case PoolObjects::Role::KarpenterPool:
        return pools_.all.push_back(read_karpenter_pool(f));
      case PoolObjects::Role::KarpenterClaim:
        if (NodeType type = read_node_claim(f); !type.name.empty() && !type.allocatable.empty())
          claimed_.push_back(std::move(type));
        return;
      case PoolObjects::Role::MachineGroup:
        if (std::optional<NodePool> pool = read_machine_group(f); pool && pools_.find(pool->name) == nullptr)
          pools_.all.push_back(std::move(*pool));
        return;
      case PoolObjects::Role::AutoscalerStatus:
        groups_ = read_node_groups(f.self().tree["data"]["status"].text());
        if (groups_.empty())
          pools_.gaps.push_back(
              {"ConfigMap/kube-system/cluster-autoscaler-status", "berth finds no node group in its status"});
    }
  }

  NodePool* find(const Symbol& name) {
    const auto found = std::ranges::find(pools_.all, name, &NodePool::name);
    return found != pools_.all.end() ? &*found : nullptr;
  }

  void add_labelled_pools() {
    std::set<Symbol> names;
    for (const NodeId id : cluster_.nodes().present()) {
      const Node& node = cluster_.nodes()[id];
      if (pools_.pool_of(node) == nullptr && !is_control_plane(node))
        names.insert(labelled_pool(*node.meta.labels, *node.meta.annotations));
    }
    for (const Symbol& name : names) {
      if (!name.empty() && pools_.find(name) == nullptr) pools_.all.push_back({.name = name});
    }
  }

  // On GKE and AKS, a group's nodes are named after it.
  std::vector<const Node*> nodes_named_after(std::string_view group) const {
    const std::string_view prefix = group.ends_with("-grp") ? group.substr(0, group.size() - 3) : group;
    std::vector<const Node*> nodes;
    if (!group.ends_with("-grp") && !group.ends_with("-vmss")) return nodes;
    for (const NodeId id : cluster_.nodes().present()) {
      if (cluster_.nodes().name(id).view().starts_with(prefix)) nodes.push_back(&cluster_.nodes()[id]);
    }
    return nodes;
  }

  // The one with the longest name that the group's contains.
  NodePool* pool_named_in(std::string_view group) {
    NodePool* best = nullptr;
    for (NodePool& pool : pools_.all) {
      if (pool.origin != NodePool::Origin::Karpenter && has_name_part(group, pool.name.view()) &&
          (best == nullptr || pool.name.view().size() > best->name.view().size()))
        best = &pool;
    }
    return best;
  }

  void add_group(const NodeGroup& group) {
    const std::string_view name = std::string_view(group.name).substr(group.name.rfind('/') + 1);
    const std::vector<const Node*> nodes = nodes_named_after(name);
    const NodePool* of_nodes = nodes.empty() ? nullptr : pools_.pool_of(*nodes.front());
    NodePool* pool = of_nodes != nullptr ? find(of_nodes->name) : pool_named_in(name);
    if (pool == nullptr) {
      if (group.max > 0) unmatched_.emplace_back(name);
      return;
    }
    if (of_nodes == nullptr && pool->name != name)
      pools_.inferred.push_back(
          {.subject = fmt::format("NodePool/{}", pool->name),
           .reason = fmt::format("cluster-autoscaler's group {} was taken to be this pool, by its name alone",
                                 name),
           .is_inferred = true});
    const bool is_first = grouped_.insert(pool->name).second;
    const auto bounded = [](int64_t size) { return std::clamp<int64_t>(size, 0, INT32_MAX); };
    // The pool may have other groups, which still grow.
    const int64_t most =
        group.halted.empty() ? group.max : std::max(group.target.value_or(group.max), group.min);
    pool->origin = NodePool::Origin::ClusterAutoscaler;
    pool->min = (is_first ? 0 : *pool->min) + bounded(group.min);
    pool->max = (is_first ? 0 : *pool->max) + bounded(most);
    if (is_first || group.halted.empty()) pool->halted = group.halted;
    // Each of GKE's groups is one zone of a pool.
    if (of_nodes != nullptr && name.ends_with("-grp"))
      pool->max_in_zone[zone_name(*nodes.front())] +=
          group.halted.empty() ? bounded(group.max) : std::ssize(nodes);
  }

  // A selector that is one of the usual labels names the pool that it overrules.
  void add_settings(std::span<const NodePool> settings) {
    std::vector<NodePool> listed;
    for (const NodePool& each : settings) {
      auto known = std::ranges::find(pools_.all, each.name, &NodePool::name);
      if (known == pools_.all.end() && each.selector.size() == 1)
        known = std::ranges::find(pools_.all, labelled_pool(each.selector), &NodePool::name);
      listed.push_back(known != pools_.all.end() ? *known : each);
      overrule(listed.back(), each);
      if (known != pools_.all.end()) pools_.all.erase(known);
      std::erase_if(unmatched_,
                    [&](const std::string& group) { return has_name_part(group, each.name.view()); });
    }
    pools_.all.insert(pools_.all.begin(), listed.begin(), listed.end());
  }

  // Karpenter's status also counts the nodes that are still starting.
  static void discount_seen(NodePool& pool, const PoolUsage* usage) {
    for (auto [name, amount] : std::exchange(pool.unseen, {})) {
      if (usage != nullptr) amount -= usage->capacity.get(name);
      if (amount > Quantity()) pool.unseen[name] = amount;
    }
  }

  void note_gaps(std::span<const std::string> unread) {
    for (const std::string& group : unmatched_)
      pools_.gaps.push_back({"NodeGroup/" + group,
                             "cluster-autoscaler may add to it, and berth cannot tell which nodes it makes; "
                             "describe it under nodePools in the settings"});
    for (const NodePool& pool : pools_.all) {
      const bool is_karpenters =
          !pool.offerings.empty() && pool.offerings.front().from.labels->contains(kKarpenterPoolLabel);
      if (pool.origin == NodePool::Origin::Label && is_karpenters)
        pools_.gaps.push_back({fmt::format("NodePool/{}", pool.name),
                               "nodes carry its label, and the input lacks it, so it was not taken to grow"});
      if (pool.grows() && pool.offerings.empty() && pool.origin != NodePool::Origin::Karpenter)
        pools_.gaps.push_back(
            {fmt::format("NodePool/{}", pool.name),
             "it may grow, and no node or setting shows its type; give one under nodePools in the settings"});
    }
    // Few may read that ConfigMap, and a cluster with no pools has no use for it.
    for (const std::string& kind : unread) {
      if (!kind.starts_with("configmaps") ||
          std::ranges::count(pools_.all, NodePool::Origin::Label, &NodePool::origin) > 0)
        pools_.gaps.push_back(
            {"NodePool",
             fmt::format("you may not read {}, so an autoscaler may add nodes that berth did not", kind)});
    }
  }

  const Cluster& cluster_;
  NodePools pools_;
  std::vector<NodeType> claimed_;
  std::vector<NodeGroup> groups_;
  std::set<Symbol> grouped_;  // the pools that have their bounds from those
  std::vector<std::string> unmatched_;
};

}  // namespace

Result<NodePools> load_pools(const Cluster& cluster, const PoolObjects& objects,
                             std::span<const NodePool> settings) {
  PoolLoader loader(cluster);
  for (const auto& [key, entry] : objects.all()) {
    if (const Result<> read = loader.read(entry); !read) return fail(read.error());
  }
  NodePools pools = loader.finish(settings, objects.unread);
  pools.knows_annotations = !objects.are_of_old_snapshot;
  if (objects.are_of_old_snapshot &&
      std::ranges::count(pools.all, NodePool::Origin::Label, &NodePool::origin) > 0)
    pools.gaps.push_back({"Snapshot",
                          "it is of an earlier berth, and does not show whether an autoscaler would add "
                          "nodes; take a new one"});
  return pools;
}

}  // namespace berth::load
