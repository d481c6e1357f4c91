#include "analysis/census.h"

#include "api/core/pod_requests.h"
#include "plugins/resources/missing_requests.h"

namespace berth::analysis {
namespace {

void add_amounts(Amounts& total, const Amounts& more) {
  for (const Amount& amount : more) {
    const auto found = std::ranges::find(total, amount.resource, &Amount::resource);
    if (found == total.end()) {
      total.push_back(amount);
    } else {
      found->value = std::min(found->value + amount.value, kLargestAmount);
    }
  }
}

Amounts positive_amounts(const ResourceList& list) {
  Amounts amounts;
  for (const auto& [name, quantity] : list) {
    if (const int64_t value = resource::amount(name, quantity); value > 0)
      amounts.push_back({name, std::min(value, kLargestAmount)});
  }
  return amounts;
}

void add_footprint(Footprint& total, const Footprint& part) {
  total.nodes += part.nodes;
  total.pods += part.pods;
  total.without_requests += part.without_requests;
  total.pending += part.pending;
  add_amounts(total.requested, part.requested);
  add_amounts(total.limits, part.limits);
  add_amounts(total.allocatable, part.allocatable);
}

void count_pod(Footprint& total, const PodInfo& pod, const Amounts& limits) {
  ++total.pods;
  total.without_requests += lacks_requests(pod) ? 1 : 0;
  add_amounts(total.requested, pod.demand->requested);
  add_amounts(total.limits, limits);
}

Footprint empty_node(const Node& node) {
  return {.name = node.meta.name,
          .zone = zone_name(node),
          .nodes = 1,
          .allocatable = positive_amounts(node.allocatable),
          .cordoned = node.unschedulable};
}

// The order in which pods were counted leaves no trace.
void put_in_order(Footprint& footprint) {
  for (Amounts* amounts : {&footprint.requested, &footprint.limits, &footprint.allocatable})
    std::ranges::sort(*amounts, {}, &Amount::resource);
}

std::vector<Footprint> in_name_order(Map<Symbol, Footprint> groups) {
  std::vector<Footprint> list;
  list.reserve(groups.size());
  for (auto& [name, group] : groups) {
    group.name = name;
    put_in_order(list.emplace_back(std::move(group)));
  }
  std::ranges::sort(list, {}, &Footprint::name);
  return list;
}

Symbol devices_of(const Symbol& driver) { return Symbol(driver.str() + "/devices"); }

// A device that many nodes reach counts in none of them, but in `network`.
void count_devices(const Cluster& cluster, Map<Symbol, Footprint>& nodes, Map<Symbol, Footprint>& namespaces,
                   Footprint& network) {
  if (cluster.devices().published() == 0) return;
  Set<DeviceId> seen;
  for (const NodeId node : cluster.nodes().present()) {
    Footprint& footprint = nodes.at(cluster.nodes().name(node));
    for (const ReachedDevice& device : cluster.devices().of(node).reached) {
      if (!device.is_local() && !seen.insert(device.id()).second) continue;
      const Amounts one = {{devices_of(device.slice->driver), 1}};
      add_amounts((device.is_local() ? footprint : network).allocatable, one);
      if (device.is_local() && !device.holders->empty()) add_amounts(footprint.requested, one);
    }
  }
  cluster.devices().for_each_held([&](const ObjectKey& claim, const DeviceId& device) {
    add_amounts(namespaces[claim.ns].requested, {{devices_of(device.driver), 1}});
  });
}

double share_of(const Amounts& part, const Amounts& whole, const Symbol& resource) {
  const int64_t all = amount_of(whole, resource);
  return all == 0 ? 0 : static_cast<double>(amount_of(part, resource)) / static_cast<double>(all);
}

}  // namespace

double Footprint::requested_share(const Symbol& resource) const {
  return share_of(requested, allocatable, resource);
}

double Footprint::limit_share(const Symbol& resource) const {
  return share_of(limits, allocatable, resource);
}

std::vector<Symbol> Census::accelerators() const {
  constexpr size_t kMost = 3;
  std::vector<Symbol> names;
  for (const Amount& each : total.allocatable) {
    if (resource::is_extended(each.resource)) names.push_back(each.resource);
  }
  std::ranges::stable_sort(
      names, {}, [](const Symbol& name) { return name.view().find("gpu") == std::string_view::npos; });
  names.resize(std::min(names.size(), kMost));
  return names;
}

void add_groups(Census& census, const ClusterSnapshot& snapshot) {
  if (!snapshot.pools().has_groups()) return;
  const NodeTable& nodes = snapshot.cluster().nodes();
  Map<Symbol, Footprint> groups;
  for (Footprint& node : census.nodes) {
    node.group = snapshot.pools().group_of(nodes[nodes.find(node.name)]);
    add_footprint(groups[node.group], node);
  }
  census.groups = in_name_order(std::move(groups));
  census.group_label = snapshot.pools().group_label;
}

Census take_census(const Cluster& cluster, std::span<const PodPtr> waiting) {
  Census census;
  const NodeTable& table = cluster.nodes();
  Map<Symbol, Footprint> nodes;
  Map<Symbol, Footprint> namespaces;
  Map<Interned<PodSpec>, Amounts> limits;
  for (const NodeId node : table.present()) nodes.emplace(table.name(node), empty_node(table[node]));
  cluster.pods().for_each([&](const PodInfo& pod) {
    const auto [entry, is_new] = limits.try_emplace(pod.pod->spec);
    if (is_new) entry->second = positive_amounts(pod_limits(pod.spec()));
    count_pod(namespaces[pod.meta().ns], pod, entry->second);
    if (Footprint* node = lookup(nodes, table.name(pod.node))) return count_pod(*node, pod, entry->second);
    ++census.strays;
  });
  for (const PodPtr& pod : waiting) ++namespaces[pod->meta.ns].pending;
  count_devices(cluster, nodes, namespaces, census.total);

  census.nodes = in_name_order(std::move(nodes));
  census.namespaces = in_name_order(std::move(namespaces));
  Map<Symbol, Footprint> zones;
  for (const Footprint& node : census.nodes) add_footprint(zones[node.zone], node);
  census.zones = in_name_order(std::move(zones));
  for (const Footprint& ns : census.namespaces) add_footprint(census.total, ns);
  for (const Footprint& zone : census.zones)
    add_footprint(census.total, {.nodes = zone.nodes, .allocatable = zone.allocatable});
  put_in_order(census.total);
  return census;
}

}  // namespace berth::analysis
