#include "simulation/pools/offerings.h"

#include <algorithm>
#include <array>
#include <set>

#include "simulation/pod_start.h"

namespace berth::simulation {
namespace {

bool key_has(const Symbol& key, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return key.view().find(word) != std::string_view::npos; });
}

// Clouds and device plugins name the hardware under keys of their own.
bool tells_hardware(const Symbol& key) {
  return key_has(key, {"/instance-", "/sku-", "machine-family", "accelerator", "nvidia.com/", "amd.com/",
                       "feature.node."});
}

bool tells_place(const Symbol& key) {
  return key.view().ends_with("zone") || key_has(key, {"zone-id", "/region"});
}

Labels labels_where(const Labels& labels, FunctionRef<bool(const Symbol&, const Symbol&)> keep) {
  Labels kept;
  for (const auto& [key, value] : labels) {
    if (keep(key, value)) kept[key] = value;
  }
  return kept;
}

void overlay_labels(NodeTemplate& from, const Labels& more) {
  from.labels = from.labels.edited([&](Labels& labels) {
    for (const auto& [key, value] : more) labels[key] = value;
  });
}

// What the offerings of all pools are made from.
struct KnownNodes {
  std::map<Symbol, std::vector<NodePtr>> by_pool;  // by name, but the cordoned ones last
  std::map<Symbol, NodePtr> in_zone;
  std::map<Symbol, NodeType> types;
};

KnownNodes known_nodes(const Cluster& cluster, const NodePools& pools, std::span<const NodeType> claimed) {
  std::vector<NodePtr> nodes;
  for (const NodeId id : cluster.nodes().present()) nodes.push_back(cluster.nodes().object(id));
  std::ranges::sort(
      nodes, {}, [](const NodePtr& node) { return std::pair(node->unschedulable, node->meta.name.view()); });
  KnownNodes known;
  for (const NodePtr& node : nodes) {
    if (const NodePool* pool = pools.pool_of(*node)) known.by_pool[pool->name].push_back(node);
    if (const Symbol zone = zone_name(*node); !zone.empty()) known.in_zone.try_emplace(zone, node);
    if (const Symbol type = instance_type(*node); !type.empty() && !known.types.contains(type))
      known.types.emplace(type, type_shown_by(node));
  }
  for (const NodeType& type : claimed) known.types.try_emplace(type.name, type);
  return known;
}

class OfferingMaker {
 public:
  OfferingMaker(const Cluster& cluster, const KnownNodes& known, const NodePools& pools, NodePool& pool)
      : cluster_(cluster), known_(known), pools_(pools), pool_(pool) {
    if (const auto* own = lookup(known.by_pool, pool.name)) members_ = *own;
  }

  void make() {
    const std::vector<Symbol> places = zones();
    const NodeTemplate blank = common_template();
    std::set<Symbol> offered;
    for (const NodeType& type : types()) {
      const bool is_own = type.model && pools_.pool_of(*type.model) == &pool_;
      const NodeTemplate typed =
          with_type(cluster_, is_own ? NodeTemplate::like(cluster_, *type.model) : blank, type);
      for (const Symbol& zone : places) {
        NodeTemplate from = declared(in_zone(typed, zone), type);
        if (!meets_requirements(*from.labels, pool_.type_of(*from.named({})) != nullptr)) continue;
        pool_.offerings.push_back(offering_of(pool_.name, std::move(from), type.price));
        if (!type.price) pool_.offerings.back().price = pools_.price_of(*pool_.offerings.back().sample);
        offered.insert(type.name);
      }
    }
    const auto names_all = [&](const Requirement& each) {
      return each.key == kInstanceTypeLabel && each.op == Requirement::Operator::In &&
             std::ranges::all_of(each.values, [&](const Symbol& name) { return offered.contains(name); });
    };
    pool_.has_unknown_types = is_karpenter() && std::ranges::none_of(pool_.requirements, names_all);
  }

 private:
  bool is_karpenter() const { return pool_.origin == NodePool::Origin::Karpenter; }

  std::vector<Symbol> zones() const {
    if (!pool_.zones.empty()) return pool_.zones;
    for (const Requirement& each : pool_.requirements) {
      if (each.key == kZoneLabel && each.op == Requirement::Operator::In)
        return {each.values.begin(), each.values.end()};
    }
    if (const Symbol* zone = pool_.selector.find(kZoneLabel)) return {*zone};
    if (const Symbol* zone = pool_.labels.find(kZoneLabel)) return {*zone};
    std::set<Symbol> found;
    for (const NodePtr& node : members_) found.insert(zone_name(*node));
    if (is_karpenter() || (members_.empty() && pool_.origin == NodePool::Origin::Settings)) {
      for (const auto& [zone, node] : known_.in_zone) found.insert(zone);
    }
    if (found.size() > 1) found.erase(Symbol());
    return found.empty() ? std::vector{Symbol()} : std::vector(found.begin(), found.end());
  }

  // One of each type, and of each way to pay for it.
  std::vector<NodeType> present_types() const {
    std::vector<NodeType> all;
    std::set<std::tuple<Symbol, Symbol, int64_t>> seen;
    for (const NodePtr& node : members_) {
      const Symbol name = instance_type(*node);
      const auto size = static_cast<int64_t>(name.empty() ? 4 * size_of(node->allocatable) : 0);
      if (seen.emplace(name, node->meta.labels->get(kCapacityTypeLabel), size).second)
        all.push_back(type_shown_by(node));
    }
    return all;
  }

  // What the settings leave out of a type, a node of it shows.
  NodeType completed(NodeType type, std::span<const NodeType> present) const {
    const auto own = std::ranges::find(present, type.name, &NodeType::name);
    if (const NodeType* shown = own != present.end() ? &*own : lookup(known_.types, type.name)) {
      fill_in(type.allocatable, shown->allocatable);
      fill_in(type.capacity, shown->capacity);
      type.labels.fill_in(shown->labels);
      type.model = shown->model;
    }
    return type;
  }

  std::vector<NodeType> types() const {
    std::vector<NodeType> present = present_types();
    // Capacity annotations speak only for a group with no node to copy.
    const bool is_listed = !pool_.types.empty() && (present.empty() || !pool_.types.front().name.empty());
    if (!is_listed && !is_karpenter()) return present;
    std::vector<NodeType> all;
    for (const NodeType& type : pool_.types) {
      if (NodeType whole = completed(type, present); !whole.allocatable.empty())
        all.push_back(std::move(whole));
    }
    if (!is_karpenter()) return all;
    const auto is_new = [&](const NodeType& type) {
      return std::ranges::count(all, type.name, &NodeType::name) == 0;
    };
    std::vector<NodeType> others;
    std::ranges::copy_if(present, std::back_inserter(others), is_new);
    std::ranges::move(others, std::back_inserter(all));
    for (const auto& [name, type] : known_.types) {
      if (is_new(type)) all.push_back(type);
    }
    return all;
  }

  // What all its nodes have, whatever their type.
  NodeTemplate common_template() const {
    const Symbol hostname(kHostnameLabel);
    NodeTemplate blank{.name_labels = {hostname}};
    if (members_.empty()) {
      blank.labels = blank.labels.edited([](Labels& labels) { labels[Symbol(kOsLabel)] = Symbol("linux"); });
      return blank;
    }
    blank = NodeTemplate::like(cluster_, *members_.front());
    blank.labels = Interned<Labels>(labels_where(*blank.labels, [&](const Symbol& key, const Symbol& value) {
      return tells_place(key) || std::ranges::all_of(members_, [&](const NodePtr& node) {
               return node->meta.labels->get(key) == value;
             });
    }));
    return blank;
  }

  // Storage drivers repeat the zone under keys of their own. A node that is there shows those best.
  NodeTemplate in_zone(NodeTemplate from, const Symbol& zone) const {
    const Symbol old = zone_name(*from.named({}));
    if (zone.empty() || zone == old) return from;
    const NodePtr* neighbour = lookup(known_.in_zone, zone);
    Labels labels = labels_where(*from.labels, [&](const Symbol& key, const Symbol& value) {
      return !tells_place(key) || value == old || key_has(key, {"/region"});
    });
    for (const auto& [key, value] : *from.labels) {
      if (tells_place(key) && value == old) labels[key] = zone;
    }
    labels[Symbol(kZoneLabel)] = zone;
    from.labels = Interned<Labels>(std::move(labels));
    if (neighbour != nullptr)
      overlay_labels(
          from, labels_where(*(*neighbour)->meta.labels,
                             [](const Symbol& key, const Symbol& /*value*/) { return tells_place(key); }));
    return from;
  }

  NodeTemplate declared(NodeTemplate from, const NodeType& type) const {
    for (const Labels* more : std::to_array<const Labels*>({&pool_.labels, &pool_.selector, &type.labels}))
      overlay_labels(from, *more);
    if (pool_.taints) from.taints = *pool_.taints;
    // Karpenter gives a node one of the values that its pool allows, for a key that is not the cloud's to
    // set.
    for (const Requirement& each : pool_.requirements) {
      const bool is_chosen = each.op == Requirement::Operator::In && !each.values.empty() &&
                             !tells_hardware(each.key) && !tells_place(each.key) &&
                             (each.key != "kubernetes.io/arch" || each.values.size() == 1);
      const Symbol* value = from.labels->find(each.key);
      if (is_chosen && (value == nullptr || (each.key == kCapacityTypeLabel && !each.accepts(value))))
        from.labels = from.labels.edited([&](Labels& labels) { labels[each.key] = each.values.front(); });
    }
    return from;
  }

  // The user's word is taken for the labels that a listed type lacks.
  bool meets_requirements(const Labels& labels, bool is_listed) const {
    return std::ranges::all_of(pool_.requirements, [&](const Requirement& each) {
      const Symbol* value = labels.find(each.key);
      return each.accepts(value) || (value == nullptr && (is_listed || !tells_hardware(each.key)));
    });
  }

  const Cluster& cluster_;
  const KnownNodes& known_;
  const NodePools& pools_;
  NodePool& pool_;
  std::vector<NodePtr> members_;
};

}  // namespace

NodeType type_shown_by(const NodePtr& node) {
  const auto goes_with_type = [](const Symbol& key, const Symbol& /*value*/) {
    return tells_hardware(key) || key.view().ends_with("kubernetes.io/arch") ||
           key.view().ends_with("kubernetes.io/os");
  };
  return {.name = instance_type(*node),
          .allocatable = node->allocatable,
          .capacity = *node->capacity,
          .labels = labels_where(*node->meta.labels, goes_with_type),
          .model = node};
}

NodeTemplate with_type(const Cluster& cluster, NodeTemplate from, const NodeType& type) {
  constexpr int64_t kKubeletMaxPods = 110;
  from.labels = Interned<Labels>(labels_where(
      *from.labels, [](const Symbol& key, const Symbol& /*value*/) { return !tells_hardware(key); }));
  overlay_labels(from, type.labels);
  if (!type.name.empty())
    from.labels = from.labels.edited([&](Labels& labels) { labels[Symbol(kInstanceTypeLabel)] = type.name; });
  from.slices = type.model ? NodeTemplate::like(cluster, *type.model).slices : decltype(from.slices)();

  // The size of the disk is the pool's, and not the type's.
  ResourceList defaults;
  if (const Quantity* disk = from.allocatable.find(resource::ephemeral_storage()))
    defaults[resource::ephemeral_storage()] = *disk;
  defaults[resource::pods()] = Quantity::of_units(kKubeletMaxPods);
  from.allocatable = type.allocatable;
  fill_in(from.allocatable, defaults);
  from.capacity = type.capacity;
  // Cores come whole.
  if (!from.capacity.contains(resource::cpu()))
    from.capacity[resource::cpu()] = Quantity::of_units(from.allocatable.get(resource::cpu()).units());
  fill_in(from.capacity, from.allocatable);
  return from;
}

Offering offering_of(const Symbol& pool, NodeTemplate from, std::optional<double> price) {
  from.annotations =
      from.annotations.edited([&](Labels& annotations) { annotations[Symbol(kPoolAnnotation)] = pool; });
  const NodePtr sample = from.named(Symbol("(new node)"));
  return {pool, instance_type(*sample), zone_name(*sample), price, std::move(from), sample};
}

void add_offerings(const Cluster& cluster, NodePools& pools, std::span<const NodeType> claimed) {
  if (pools.all.empty()) return;
  const KnownNodes known = known_nodes(cluster, pools, claimed);
  for (NodePool& pool : pools.all) OfferingMaker(cluster, known, pools, pool).make();
}

}  // namespace berth::simulation
