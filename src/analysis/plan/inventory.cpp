#include "analysis/plan/inventory.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/plan/class_rules.h"
#include "api/core/pod_signature.h"
#include "api/storage/storage.h"
#include "base/format.h"
#include "simulation/pools/autoscaler.h"
#include "simulation/resource_claims.h"

namespace berth::analysis {
namespace {

// To replace a node is worth it only for a gain of this much.
constexpr double kPresentDiscount = 0.01;
// More make the linear program slow, so nodes are then grouped by less.
constexpr size_t kMostPresentChoices = 300;

// The keys by which any pod or volume picks nodes, but for their names.
std::set<Symbol> selected_keys(const Cluster& cluster, std::span<const PodPtr> pods) {
  std::set<Symbol> keys;
  const auto add_keys = [&](const std::optional<NodeSelector>& selector) {
    for (const NodeSelectorTerm& term :
         selector ? std::span(selector->terms) : std::span<const NodeSelectorTerm>())
      std::ranges::transform(term.expressions, std::inserter(keys, keys.end()), &Requirement::key);
  };
  Set<Interned<PodSpec>> seen;
  for (const PodPtr& pod : pods) {
    if (!seen.insert(pod->spec).second) continue;
    for (const auto& [key, value] : *pod->spec->node_selector) keys.insert(key);
    add_keys(pod->spec->node_affinity->required);
  }
  for (const auto& [key, volume] : cluster.objects().all(Kind::PersistentVolume))
    add_keys(as<PersistentVolume>(volume)->node_affinity);
  keys.erase(Symbol(kHostnameLabel));
  return keys;
}

// Nodes of one type differ a little in memory, so amounts count to within about 2%.
std::string traits_of(const Node& node, const std::set<Symbol>& keys) {
  std::string text;
  for (const Symbol& key : keys) text += fmt::format("{}\n", node.meta.labels->get(key));
  for (const Taint& taint : node.taints) text += taint.text() + '\n';
  for (const auto& [name, amount] : node.allocatable)
    text += fmt::format("{}={}\n", name,
                        std::lround(50 * std::log1p(static_cast<double>(resource::amount(name, amount)))));
  return text;
}

// What it asks of a node, without what it asks of other pods.
PodPtr alone(const Pod& pod) {
  const auto copy = std::make_shared<Pod>(pod);
  copy->meta.labels = {};
  copy->spec = pod.spec.edited([](PodSpec& spec) {
    spec.pod_affinity = spec.pod_anti_affinity = {};
    spec.topology_spread = {};
  });
  return copy;
}

class InventoryTaker {
 public:
  InventoryTaker(const Setup& setup, Map<Symbol, std::string> stays)
      : setup_(setup),
        cluster_(setup.snapshot.cluster()),
        pools_(setup.snapshot.pools()),
        result_{.stays = std::move(stays)} {}

  Inventory take(std::span<const PodPtr> waiting, Survive survive) {
    std::vector<NodeId> nodes;
    for (const NodeId id : cluster_.nodes().present()) nodes.push_back(id);
    std::vector<PodPtr> running = pods_on(cluster_, nodes);
    std::erase_if(running, [](const PodPtr& pod) { return is_node_bound(*pod); });
    std::ranges::stable_sort(running, {}, [](const PodPtr& pod) { return pod->meta.created; });
    std::vector<PodPtr> all = running;
    std::ranges::copy_if(waiting, std::back_inserter(all),
                         [](const PodPtr& pod) { return !is_node_bound(*pod); });
    list_resources(all);
    group_nodes(nodes, selected_keys(cluster_, all));
    list_offerings();
    set_costs();
    {
      // The scheduler itself tells which nodes a pod could use, with every node empty and one of each
      // offering.
      const Cluster::Transaction transaction(cluster_);
      for (const PodPtr& pod : running) remove_pod(cluster_, pod, RemovalCause::Eviction);
      for (const PodPtr& pod : setup_.snapshot.waiting()) cluster_.nominate(pod, {});
      measure_room();
      Schedulers schedulers(cluster_, setup_.profiles, setup_.seed);
      for (const PodPtr& pod : running) add_running(pod, schedulers);
      for (const PodPtr& pod : waiting) add_waiting(pod, schedulers);
    }
    settle_what_stays(running);
    add_class_rules(result_, survive);
    return std::move(result_);
  }

 private:
  struct Reach {
    Bitset choices;
    size_t nodes = 0;
    Symbol first;
    size_t id = 0;  // the same for the same choices
  };

  void list_resources(std::span<const PodPtr> pods) {
    std::set<Symbol> names = {resource::cpu(), resource::memory(), resource::pods()};
    for (const PodPtr& pod : pods) {
      for (const Amount& each : cluster_.describe(pod).demand->to_fit()) {
        // A pod can name any number.
        if (names.size() < 16) names.insert(each.resource);
      }
    }
    result_.resources.assign(names.begin(), names.end());
  }

  void group_nodes(std::span<const NodeId> nodes, const std::set<Symbol>& keys) {
    std::map<std::tuple<Symbol, Symbol, Symbol, bool, std::optional<double>, std::string>,
             std::vector<NodePtr>>
        groups;
    for (const bool is_fine : {true, false}) {
      groups.clear();
      for (const NodeId id : nodes) {
        const Node& node = cluster_.nodes()[id];
        const NodePool* pool = pools_.pool_of(node);
        groups[{pool != nullptr ? pool->name : Symbol(), instance_type(node), zone_name(node),
                node.unschedulable, pools_.price_of(node), is_fine ? traits_of(node, keys) : ""}]
            .push_back(cluster_.nodes().object(id));
      }
      if (groups.size() <= kMostPresentChoices) break;
    }
    for (auto& [key, members] : groups) {
      for (const NodePtr& node : members) {
        choice_of_[node->meta.name] = result_.choices.size();
        pods_now_[node->meta.name] = cluster_.nodes().pods(cluster_.nodes().find(node->meta.name)).size();
      }
      const NodePtr smallest =
          std::ranges::min(members, {}, [](const NodePtr& node) { return size_of(node->allocatable); });
      result_.choices.push_back({.pool = pools_.find(std::get<0>(key)),
                                 .present = members,
                                 .sample = smallest,
                                 .type = std::get<1>(key),
                                 .zone = std::get<2>(key),
                                 .most = static_cast<int32_t>(members.size())});
    }
  }

  // A pool that has prices is taken to offer only the types that have one.
  void list_offerings() {
    for (const NodePool& pool : pools_.all) {
      const bool has_prices =
          std::ranges::any_of(pool.offerings, [](const Offering& each) { return each.price.has_value(); });
      for (const Offering& each : pool.offerings) {
        if (!pools_.autoscales || !pool.grows() || (has_prices && !each.price)) continue;
        result_.choices.push_back({.pool = &pool,
                                   .offering = &each,
                                   .sample = each.sample,
                                   .type = each.type,
                                   .zone = each.zone,
                                   .most = static_cast<int32_t>(kMostAutoscaledNodes)});
      }
    }
  }

  // What has no price among others that have one stays, or is added only for pods that nothing else takes.
  void set_costs() {
    constexpr double kLeastCost = 1e-9;
    const auto price_of = [&](const NodeChoice& each) {
      return each.offering != nullptr ? each.offering->price : pools_.price_of(*each.sample);
    };
    double dearest_rate = 0;
    for (const NodeChoice& each : result_.choices) {
      const std::optional<double> price = price_of(each);
      result_.is_priced |= price.has_value();
      dearest_rate =
          std::max(dearest_rate, price.value_or(0) / std::max(size_of(each.sample->allocatable), 1.0));
    }
    for (NodeChoice& each : result_.choices) {
      const double size = size_of(each.sample->allocatable);
      each.price = result_.is_priced ? price_of(each).value_or(0) : size;
      const bool lacks_price = result_.is_priced && !price_of(each);
      each.cost = std::max(lacks_price && each.offering != nullptr ? 2 * dearest_rate * size : each.price,
                           kLeastCost);
      if (each.offering == nullptr) each.cost *= 1 - kPresentDiscount;
      for (const NodePtr& node : lacks_price ? each.present : std::vector<NodePtr>())
        result_.stays.try_emplace(node->meta.name, "its type has no price");
    }
  }

  // Of the roomiest node of each choice, so that the bound holds. It puts in a node of each offering.
  void measure_room() {
    NodeDaemons daemons(setup_.snapshot);
    for (size_t index = 0; index < result_.choices.size(); ++index) {
      NodeChoice& choice = result_.choices[index];
      choice.allocatable = choice.room = std::vector<double>(result_.resources.size());
      for (const NodePtr& node : choice.present) raise_room(choice, node->meta.name);
      if (choice.offering == nullptr) continue;
      const Symbol name(fmt::format("(new node {})", index));
      choice_of_[name] = index;
      if (!daemons.add_node(cluster_, *choice.offering, name).empty()) choice.most = 0;
      raise_room(choice, name);
    }
  }

  void raise_room(NodeChoice& choice, const Symbol& name) const {
    const NodeId node = cluster_.nodes().find(name);
    for (size_t i = 0; i < result_.resources.size(); ++i) {
      const ResourceColumn& column = cluster_.usage()[result_.resources[i]];
      choice.allocatable[i] = std::max(choice.allocatable[i], static_cast<double>(column.allocatable[node]));
      choice.room[i] = std::max(choice.room[i], static_cast<double>(column.free[node]));
    }
  }

  Reach reach_of(std::span<const Symbol> nodes) {
    Reach reach{Bitset(result_.choices.size())};
    for (const Symbol& name : nodes) {
      const size_t* choice = lookup(choice_of_, name);
      if (choice == nullptr || result_.choices[*choice].most == 0) continue;
      reach.choices.insert(*choice);
      ++reach.nodes;
      reach.first = name;
    }
    const std::span<uint64_t> words = reach.choices.words();
    reach.id = reach_ids_.try_emplace({words.begin(), words.end()}, reach_ids_.size()).first->second;
    return reach;
  }

  Reach reach_of(const PodPtr& pod, Schedulers& schedulers) {
    Engine* engine = schedulers.find(*pod);
    if (!pod->node_name.empty() || engine == nullptr) return reach_of({&pod->node_name, 1});
    const PodSignature signature = PodSignature::of(*pod, {.spec = true});
    if (const Reach* known = lookup(reaches_, signature)) return *known;
    create_resource_claims(cluster_, *pod);
    return reaches_[signature] = reach_of(engine->rank(alone(*pod)));
  }

  void add_running(const PodPtr& pod, Schedulers& schedulers) {
    if (replacement_policy(*pod) == ReplacementPolicy::AlreadyReplaced) return;
    Reach reach = reach_of(successor_copy(cluster_, *pod), schedulers);
    const bool is_pinned = reach.nodes == 0 || (reach.nodes == 1 && reach.first == pod->node_name);
    if (is_pinned) {
      result_.stays.try_emplace(pod->node_name,
                                fmt::format("no other node could take pod {}", pod->meta.key().text()));
      reach = reach_of({&pod->node_name, 1});
    }
    add_to_class(pod, reach, is_pinned);
  }

  void add_waiting(const PodPtr& pod, Schedulers& schedulers) {
    if (is_node_bound(*pod)) return result_.waiting.push_back(pod);
    const Reach reach = reach_of(pod, schedulers);
    if (reach.nodes == 0) return result_.homeless.push_back(pod);
    const bool is_pinned = reach.nodes == 1 && pods_now_.contains(reach.first);
    if (is_pinned)
      result_.stays.try_emplace(reach.first,
                                fmt::format("no other node could take pod {}", pod->meta.key().text()));
    result_.waiting.push_back(pod);
    add_to_class(pod, reach, is_pinned);
  }

  void add_to_class(const PodPtr& pod, const Reach& reach, bool is_pinned) {
    const std::shared_ptr<const Demand> demand = cluster_.describe(pod).demand;
    std::vector<double> amounts;
    amounts.reserve(result_.resources.size());
    for (const Symbol& name : result_.resources)
      amounts.push_back(static_cast<double>(amount_of(demand->to_fit(), name)));
    const uint64_t kin =
        pod->meta.controller.is_default() ? pod->meta.labels.hash() : pod->meta.controller.hash();
    const uint64_t rules = mix(mix(pod->spec->topology_spread.hash(), pod->spec->pod_anti_affinity.hash()),
                               demand->host_ports.size());
    const auto [entry, is_new] = class_ids_.try_emplace(
        {mix(pod->meta.ns.hash(), kin), rules, reach.id, is_pinned, amounts}, result_.classes.size());
    if (is_new)
      result_.classes.push_back({.first = pod,
                                 .amounts = amounts,
                                 .choices = reach.choices,
                                 .is_pinned = is_pinned,
                                 .one_for_each_node = !demand->host_ports.empty()});
    ++result_.classes[entry->second].count;
    result_.class_of[pod->meta.key()] = entry->second;
  }

  // A pod on a node that stays is left where it is, even if it could not be placed there now.
  void settle_what_stays(std::span<const PodPtr> running) {
    for (const PodPtr& pod : running) {
      const size_t* index = lookup(result_.class_of, pod->meta.key());
      if (!result_.stays.contains(pod->node_name)) {
        result_.running.push_back(pod);
      } else if (index != nullptr) {
        result_.classes[*index].has_staying_pods = true;
        result_.classes[*index].choices.insert(choice_of_.at(pod->node_name));
      }
    }
    for (NodeChoice& choice : result_.choices) {
      const auto stays = [&](const NodePtr& node) { return result_.stays.contains(node->meta.name); };
      std::ranges::sort(choice.present, {}, [&](const NodePtr& node) {
        return std::tuple(!stays(node), -static_cast<int64_t>(pods_now_.at(node->meta.name)),
                          node->meta.name.view());
      });
      choice.least = static_cast<int32_t>(std::ranges::count_if(choice.present, stays));
    }
  }

  const Setup& setup_;
  Cluster& cluster_;
  const NodePools& pools_;
  Inventory result_;
  Map<Symbol, size_t> choice_of_;  // by node
  Map<Symbol, size_t> pods_now_;   // the same, of the present ones
  Map<PodSignature, Reach> reaches_;
  std::map<std::vector<uint64_t>, size_t> reach_ids_;
  std::map<std::tuple<uint64_t, uint64_t, size_t, bool, std::vector<double>>, size_t> class_ids_;
};

}  // namespace

Mix Inventory::present_mix() const {
  Mix counts;
  for (const NodeChoice& each : choices) counts.push_back(static_cast<int32_t>(each.present.size()));
  return counts;
}

double Inventory::cost_of(const Mix& mix) const {
  double sum = 0;
  for (size_t i = 0; i < mix.size(); ++i) sum += mix[i] * choices[i].cost;
  return sum;
}

const PodClass* Inventory::find_class(const Pod& pod) const {
  const size_t* index = lookup(class_of, pod.meta.key());
  return index != nullptr ? &classes[*index] : nullptr;
}

Inventory take_inventory(const Setup& setup, std::span<const PodPtr> waiting, Map<Symbol, std::string> stays,
                         Survive survive) {
  return InventoryTaker(setup, std::move(stays)).take(waiting, survive);
}

}  // namespace berth::analysis
