#include "analysis/fixes/node_fixes.h"

#include <algorithm>
#include <set>

#include "api/core/pod_requests.h"
#include "api/other_object.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/passing_taints.h"

namespace berth::analysis {
namespace {

// What the pod would take there, or nothing if the node is for any work.
std::string cost_on(const Node& node, const PodSpec& spec, bool is_new) {
  const Taint* taint = blocking_taint(*spec.tolerations, node.taints);
  const bool had_claim = taint == nullptr && selects(spec, node);
  const bool wants_gpus = has_gpus(pod_requests(spec)) || !spec.resource_claims.empty();
  if (has_gpus(node.allocatable) && !wants_gpus && (!had_claim || (is_new && node.taints.empty())))
    return "GPU nodes, whose GPUs lie idle once other work has taken their cpu and memory";
  if (had_claim) return {};
  if (is_control_plane(node)) return "control-plane nodes, where they compete with the API server and etcd";
  return taint != nullptr && !is_passing_taint(*taint)
             ? fmt::format("nodes that are dedicated by {}, and takes room from that work", taint->text())
             : "";
}

Manifest karpenter_pool(const Symbol& name) {
  const auto object = std::make_shared<OtherObject>();
  object->kind = Kind::Other;
  object->kind_name = "NodePool";
  object->name = name;
  return {object};
}

std::string plain_addition(const NodePool& pool, std::span<const AddedNode> added) {
  std::map<Symbol, int64_t> types;
  std::set<std::string> zones;
  for (const AddedNode& each : added) {
    ++types[instance_type(*each.node)];
    if (const Symbol zone = zone_name(*each.node); !zone.empty()) zones.insert(zone.str());
  }
  std::vector<std::string> parts;
  parts.reserve(types.size());
  for (const auto& [type, count] : types)
    parts.push_back(counted(count, "node") + (type.empty() ? "" : " of type " + type.str()));
  return fmt::format("add {} to pool {}{}{}", join(parts, " and "), pool.name,
                     zones.empty()       ? ""
                     : zones.size() == 1 ? ", in zone "
                                         : ", in zones ",
                     join(std::vector(zones.begin(), zones.end()), ", "));
}

}  // namespace

std::optional<Fix> pool_fix(const ClusterSnapshot& snapshot, const NodePool& pool,
                            std::span<const AddedNode> added) {
  std::vector<AddedNode> own;
  std::ranges::copy_if(added, std::back_inserter(own),
                       [&](const AddedNode& each) { return each.pool == pool.name; });
  if (own.empty()) return std::nullopt;
  PoolUsage usage = pool_usage(snapshot.cluster(), snapshot.pools())[pool.name];
  for (const AddedNode& each : own) usage.add(*each.node);

  Fix fix{.kind = Kind::Other, .target = {{}, pool.name}, .patched = karpenter_pool(pool.name)};
  std::vector<std::string> raised;
  if (pool.max && usage.nodes > *pool.max)
    raised.push_back(fmt::format("max from {} to {}", *pool.max, counted(usage.nodes, "node")));
  for (const auto& [zone, most] : pool.max_in_zone) {
    if (usage.in_zone[zone] > most)
      raised.push_back(fmt::format("max in zone {} from {} to {}", zone, most, usage.in_zone[zone]));
  }
  for (const auto& [name, limit] : pool.limits) {
    Quantity needed = usage.capacity.get(name);
    needed += pool.unseen.get(name);
    if (needed <= limit) continue;
    raised.push_back(fmt::format("limit of {} from {} to {}", name, limit.text(), needed.text()));
    fix.patch.push_back(
        {"replace", json_pointer(Path{"spec", "limits"} / name.view()), json_string(needed.text())});
  }
  if (raised.empty() || !pool.grows() || !snapshot.pools().autoscales) {
    fix.summary = plain_addition(pool, own);
    fix.patch.clear();
  } else {
    fix.summary = fmt::format("in pool {}, raise the {}", pool.name, join(raised, ", and the "));
  }
  return fix;
}

void note_node_costs(Fix& fix, const Cluster& cluster, const Object& unfixed, const WorkloadOutcome& outcome,
                     std::span<const AddedNode> added) {
  const PodSpec& spec = unfixed.kind == Kind::Pod ? *static_cast<const Pod&>(unfixed).spec
                                                  : *static_cast<const WorkloadResource&>(unfixed).pod.spec;
  Map<Symbol, const AddedNode*> by_name;
  for (const AddedNode& each : added) by_name[each.node->meta.name] = &each;
  const bool is_for_pool = fix.kind == Kind::Other && !fix.patched.makes_pods();
  std::vector<AddedNode> needed;
  std::map<std::string, int64_t> costs;
  for (const auto& [name, pods] : outcome.nodes) {
    const auto* fresh = lookup(by_name, name);
    const NodeId id = cluster.nodes().find(name);
    if (fresh != nullptr) needed.push_back(**fresh);
    if (fresh != nullptr || id != kNoNode)
      costs[cost_on(fresh != nullptr ? *(*fresh)->node : cluster.nodes()[id], spec, fresh != nullptr)] +=
          pods;
  }
  if (!needed.empty() && !is_for_pool) fix.summary += "; that needs " + added_text(needed);
  costs.erase("");
  // A DaemonSet is for every node.
  if (unfixed.kind == Kind::DaemonSet) return;
  for (const auto& [cost, pods] : costs)
    fix.summary += fmt::format("; that puts {} on {}", counted(pods, "pod"), cost);
  fix.takes_dedicated_nodes = !costs.empty();
}

}  // namespace berth::analysis
