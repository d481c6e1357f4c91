// Plans the room that a blocked gang holds: the members fill the emptiest nodes, as those would be once their
// pods had ended.
#include "engine/gangs/gang_search.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

enum class Leavers : uint8_t { OfJobs, All };

class HoldPlanner {
 public:
  HoldPlanner(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
              std::span<const PodPtr> members, int wanted)
      : cluster_(cluster), engine_of_(engine_of), gang_(gang), members_(members), wanted_(wanted) {}

  // Null if too few members fit these nodes.
  GangHoldPtr plan(const NodeSet& within, Leavers leavers) {
    const Cluster::Transaction transaction(cluster_);
    leavers_ = leavers;
    rooms_.clear();
    std::vector<NodeId> nodes = emptiest_first(within);
    int placed = 0;
    int64_t may_fail = std::ssize(members_) - wanted_;
    auto hold = std::make_shared<GangHold>(GangHold{gang_, INT32_MAX});
    for (const PodPtr& pod : members_) {
      if (!place(pod, nodes)) {
        if (--may_fail < 0) return nullptr;
        continue;
      }
      hold->priority = std::min(hold->priority, pod->priority());
      hold->has_devices = hold->has_devices || !pod->spec->resource_claims.empty();
      if (++placed == wanted_) break;
    }
    for (auto& [node, room] : rooms_) hold->rooms.push_back(std::move(room));
    return hold;
  }

 private:
  // By the fullest of the resources that the largest member asks for.
  std::vector<NodeId> emptiest_first(const NodeSet& within) {
    const Amounts asked = cluster_.describe(members_.front()).demand->to_fit();
    std::vector<std::tuple<double, std::string_view, NodeId>> ranks;
    for (const NodeId node : within) {
      double used = 0;
      for (const Amount& amount : asked) {
        const ResourceColumn& column = cluster_.usage()[amount.resource];
        used = std::max(used, static_cast<double>(column.requested[node]) /
                                  static_cast<double>(std::max<int64_t>(column.allocatable[node], 1)));
      }
      ranks.emplace_back(used, cluster_.nodes().name(node).view(), node);
    }
    cluster_.work().spend(20 * ranks.size());
    std::ranges::sort(ranks);
    std::vector<NodeId> nodes;
    nodes.reserve(ranks.size());
    for (const auto& each : ranks) nodes.push_back(std::get<NodeId>(each));
    next_ = 0;
    return nodes;
  }

  bool leaves(const Pod& pod) const {
    if (pod.meta.terminating) return true;
    const Symbol& owner = pod.meta.controller->kind;
    if (owner == "Node" || owner == "DaemonSet" || gang_of(pod) == gang_) return false;
    return leavers_ == Leavers::All ||
           (owner != "ReplicaSet" && owner != "StatefulSet" && owner != "ReplicationController");
  }

  // Each member starts at the node of the one before, and goes round.
  bool place(const PodPtr& pod, std::span<const NodeId> nodes) {
    Engine& engine = engine_of_(*pod);
    const auto leaving = [this](const Pod& other) { return leaves(other); };
    std::optional<Engine::Vacancy> found = engine.first_vacancy(pod, nodes.subspan(next_), leaving);
    if (!found) found = engine.first_vacancy(pod, nodes.first(next_), leaving);
    if (!found) return false;
    while (nodes[next_] != found->node) next_ = (next_ + 1) % nodes.size();

    const Symbol name = cluster_.nodes().name(found->node);
    const std::shared_ptr<const Demand> demand = cluster_.describe(pod).demand;
    const bool lacks_amount = std::ranges::any_of(demand->to_fit(), [&](const Amount& amount) {
      return cluster_.usage()[amount.resource].free[found->node] < amount.value;
    });
    const bool has_claims = !pod->spec->resource_claims.empty();
    if (!assume(engine, pod, found->node, has_claims || !pod->spec->volumes.empty())) return false;

    GangHold::Room& room = rooms_.try_emplace(name, GangHold::Room{name}).first->second;
    room.is_whole_node = room.is_whole_node || (!found->is_free_now && !lacks_amount && !has_claims);
    for (const Amount& amount : demand->to_fit()) {
      auto held = std::ranges::find(room.amounts, amount.resource, &Amount::resource);
      if (held == room.amounts.end()) held = room.amounts.insert(held, {amount.resource, 0});
      held->value = std::min(held->value + amount.value, kLargestAmount);
    }
    return true;
  }

  // Volumes and devices are chosen from what is really free, so for those the pods must really go.
  bool assume(Engine& engine, const PodPtr& pod, NodeId node, bool needs_choices) {
    Decision decision{.placement = {pod, cluster_.nodes().name(node)}};
    if (needs_choices) {
      std::vector<PodPtr> gone;
      for (const PodInfo* other : cluster_.nodes().pods(node)) {
        if (leaves(*other->pod)) gone.push_back(other->pod);
      }
      for (const PodPtr& other : gone) remove_victim(cluster_, *other);
      NodeSet only(cluster_.nodes().capacity());
      only.insert(node);
      decision = engine.decide_member(pod, {.only = &only});
    }
    if (!decision.failure) cluster_.assume(decision.placement);
    return !decision.failure;
  }

  Cluster& cluster_;
  EngineOfMember engine_of_;
  const GangKey& gang_;
  std::span<const PodPtr> members_;
  const int wanted_;
  Leavers leavers_ = Leavers::OfJobs;
  size_t next_ = 0;
  std::map<Symbol, GangHold::Room> rooms_;
};

GangHoldPtr search_hold(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
                        std::vector<PodPtr> members, int wanted) {
  const Cluster::Transaction transaction(cluster);
  cluster.set_gang_hold(nullptr);
  const GangSearch search(cluster, engine_of, gang, std::move(members), wanted);
  const std::vector<GangSearch::Domain> domains = search.domains(wanted);
  HoldPlanner planner(cluster, engine_of, gang, search.members(), wanted);
  for (const Leavers leavers : {Leavers::OfJobs, Leavers::All}) {
    GangHoldPtr hold =
        search.must_choose_domain() ? nullptr : planner.plan(cluster.nodes().present(), leavers);
    for (auto domain = domains.rbegin(); !hold && domain != domains.rend(); ++domain) {
      if (domain->has_enough_allocatable) hold = planner.plan(search.nodes_of(*domain), leavers);
    }
    if (hold) return hold;
  }
  return nullptr;
}

}  // namespace

GangHoldPtr plan_gang_hold(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
                           std::span<const PodPtr> members) {
  std::vector<PodPtr> ready;
  std::ranges::copy_if(members, std::back_inserter(ready),
                       [&](const PodPtr& pod) { return !engine_of(*pod).is_gated(*pod); });
  const int wanted = cluster.gangs().standing(gang, members).missing();
  if (wanted == 0 || wanted > std::ssize(ready)) return nullptr;
  const WorkMeter::Budget budget(cluster.work(), steps_for_gang(cluster, ready.size()));
  try {
    return search_hold(cluster, engine_of, gang, std::move(ready), wanted);
  } catch (const OutOfSteps&) {
    if (!budget.is_spent()) throw;
    return nullptr;
  }
}

}  // namespace berth::engine
