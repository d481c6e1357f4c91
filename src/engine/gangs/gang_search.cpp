#include "engine/gangs/gang_search.h"

#include <cassert>
#include <numeric>

#include "engine/gangs/gang_filters.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

constexpr uint64_t kStepsPerMemberTry = 200;

int64_t capped_sum(int64_t a, int64_t b) { return std::min(a + std::max<int64_t>(b, 0), kLargestAmount); }

bool leans_on_others(const PodSpec& spec) {
  return !spec.pod_affinity->required.empty() || !spec.topology_spread->empty();
}

}  // namespace

Symbol affinity_key_of(std::span<const PodPtr> members) {
  for (const PodPtr& pod : members) {
    if (const auto& terms = pod->spec->pod_affinity->required; !terms.empty())
      return terms.front().topology_key;
  }
  return {};
}

uint64_t steps_for_gang(const Cluster& cluster, size_t members) {
  constexpr uint64_t kPerMember = 2000;
  return steps_for(Effort::Full, cluster) + kPerMember * members;
}

GangSearch::GangSearch(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
                       std::vector<PodPtr> members, int wanted)
    : cluster_(cluster), engine_of_(engine_of), members_(std::move(members)), wanted_(wanted) {
  assert(wanted > 0 && wanted <= std::ssize(members_));
  if (cluster.gang_hold() && cluster.gangs().standing(gang, members_).present() > 0)
    cluster.set_gang_hold(nullptr);
  for (const PodPtr& pod : members_) {
    if (!cluster.nominations().empty()) cluster.nominate(pod, {});
    is_uniform_ = is_uniform_ && pod->spec == members_.front()->spec;
    members_attract_ = members_attract_ || leans_on_others(*pod->spec);
  }
  sort_members();
  choose_topology(gang);
}

// A member's size is the sum of its shares of the largest request for each resource. One with a nomination
// goes first, or another might take its room.
void GangSearch::sort_members() {
  const auto is_nominated = [](const PodPtr& pod) { return !pod->status.nominated_node.empty(); };
  if (!is_uniform_) {
    Map<Symbol, int64_t> largest;
    std::vector<std::pair<double, PodInfo>> sized;
    for (const PodPtr& pod : members_) {
      for (const Amount& amount : sized.emplace_back(0, cluster_.describe(pod)).second.demand->to_fit())
        largest[amount.resource] = std::max(largest[amount.resource], amount.value);
    }
    for (auto& [size, pod] : sized) {
      size = static_cast<double>(pod.spec().resource_claims.size());
      for (const Amount& amount : pod.demand->to_fit())
        size += static_cast<double>(amount.value) / static_cast<double>(largest[amount.resource]);
    }
    std::ranges::stable_sort(sized, std::greater(), [](const auto& each) { return each.first; });
    std::ranges::transform(sized, members_.begin(), [](const auto& each) { return each.second.pod; });
  }
  std::ranges::stable_partition(members_, is_nominated);
}

// Members that require each other's company have a topology too: the first decides where all must fit.
void GangSearch::choose_topology(const GangKey& gang) {
  Symbol key = cluster_.gangs().group(gang)->topology_key;
  has_own_topology_ = !key.empty();
  if (has_own_topology_ && !domain_of_gang(cluster_, gang, key).empty()) return;
  if (key.empty() && members_attract_) key = affinity_key_of(members_);
  if (!key.empty()) topology_ = cluster_.node_index().topology(key);
}

// What any so many members take at least. Devices may stand in for an extended resource.
Amounts GangSearch::least_total(int count) const {
  Map<Symbol, std::vector<int64_t>> asked;
  std::shared_ptr<const Demand> demand;
  for (const PodPtr& pod : members_) {
    if (!demand || !is_uniform_) demand = cluster_.describe(pod).demand;
    for (const Amount& amount : demand->to_fit()) asked[amount.resource].push_back(amount.value);
  }
  Amounts total;
  for (auto& [resource, values] : asked) {
    const int64_t askers = count - (std::ssize(members_) - std::ssize(values));
    if (askers <= 0 || cluster_.devices().class_serving(resource) != nullptr) continue;
    std::ranges::sort(values);
    total.push_back(
        {resource, std::accumulate(values.begin(), values.begin() + askers, int64_t{0}, capped_sum)});
  }
  return total;
}

std::vector<GangSearch::Domain> GangSearch::domains(int count) const {
  const Amounts total = least_total(count);
  const PodInfo largest = cluster_.describe(members_.front());
  NodeSet usable = *cluster_.node_index().selected_by(largest.spec());
  usable &= *cluster_.node_index().tolerated_by(largest.spec());
  usable -= cluster_.node_index().cordoned();
  std::vector<std::pair<const ResourceColumn*, int64_t>> sizes;
  for (const Amount& amount : largest.demand->to_fit()) {
    if (cluster_.devices().class_serving(amount.resource) == nullptr)
      sizes.emplace_back(&cluster_.usage()[amount.resource], amount.value);
  }
  cluster_.work().spend(cluster_.nodes().capacity() * (total.size() + sizes.size()));

  std::vector<Domain> all;
  for (DomainId id = 0; topology_ && id < topology_->size(); ++id) {
    Domain& domain = all.emplace_back(Domain{id, 0, true, true});
    for (const Amount& amount : total) {
      const ResourceColumn& column = cluster_.usage()[amount.resource];
      int64_t free = 0;
      int64_t allocatable = 0;
      for (const NodeId node : topology_->members(id)) {
        free = capped_sum(free, column.free[node]);
        allocatable = capped_sum(allocatable, column.allocatable[node]);
      }
      domain.has_enough_free = domain.has_enough_free && free >= amount.value;
      domain.has_enough_allocatable = domain.has_enough_allocatable && allocatable >= amount.value;
    }
    for (const NodeId node : topology_->members(id)) {
      int64_t slots = usable.contains(node) ? INT32_MAX : 0;
      for (const auto& [column, size] : sizes) slots = std::min(slots, column->free[node] / size);
      domain.slots = capped_sum(domain.slots, slots);
    }
  }
  std::ranges::sort(
      all, {}, [&](const Domain& each) { return std::pair(each.slots, topology_->value(each.id).view()); });
  return all;
}

NodeSet GangSearch::nodes_of(const Domain& domain) const {
  NodeSet nodes(cluster_.nodes().capacity());
  topology_->add_nodes(domain.id, nodes);
  return nodes;
}

Decision GangSearch::decide(const PodPtr& pod, const MemberTerms& terms) {
  cluster_.work().spend(kStepsPerMemberTry);
  return engine_of_(*pod).decide_member(pod, terms);
}

bool GangSearch::place_member(const PodPtr& pod, const Method& method, GangTrial& trial) {
  const NodeSet* only = trial.placements.empty() ? method.first_within : nullptr;
  Decision decision = decide(pod, {.only = only, .packs = method.packs});
  if (const auto plan = decision.failure && method.preempts ? plan_preemption(pod, only) : std::nullopt) {
    evict_for(*plan, trial);
    NodeSet cleared(cluster_.nodes().capacity());
    cleared.insert(cluster_.nodes().find(plan->node));
    decision = decide(pod, {.only = &cleared});
  }
  if (decision.failure) return false;
  cluster_.assume(trial.placements.emplace_back(std::move(decision.placement)));
  return true;
}

GangTrial GangSearch::run(const Method& method, std::span<const Victim> gone) {
  const Cluster::Transaction transaction(cluster_);
  nodes_by_harm_.clear();
  GangTrial trial{.victims = {gone.begin(), gone.end()}};
  for (const Victim& victim : gone) remove_victim(cluster_, *victim.pod);
  const auto is_enough = [&] { return std::ssize(trial.placements) >= method.wanted; };

  std::vector<PodPtr> failed;
  for (std::span<const PodPtr> turn = method.order; !turn.empty();) {
    const size_t placed_before = trial.placements.size();
    const int64_t may_fail = std::ssize(method.order) - method.wanted;
    std::vector<PodPtr> left;
    for (const PodPtr& pod : turn) {
      // Once the trial is lost, it only counts how many fit.
      const bool fails_alike = std::ssize(left) > may_fail && left.back()->spec == pod->spec;
      if (fails_alike || !place_member(pod, method, trial)) left.push_back(pod);
      if (is_enough()) break;
    }
    failed = std::move(left);
    const bool may_help = members_attract_ && !is_uniform_ && trial.placements.size() > placed_before;
    turn = may_help && !is_enough() ? std::span<const PodPtr>(failed) : std::span<const PodPtr>();
  }

  trial.is_enough = is_enough();
  if (trial.is_enough) return trial;
  trial.failed = failed.front();
  if (std::ssize(trial.placements) >= method.diagnoses_from) {
    const NodeSet* only = trial.placements.empty() ? method.first_within : nullptr;
    trial.refusal = decide(trial.failed, {.only = only, .diagnoses = true});
  }
  return trial;
}

// Keeps in best the trial that places the most.
bool GangSearch::try_orders(const NodeSet* first_within, int wanted, bool has_enough_free, GangTrial& best) {
  constexpr int kMostReorderings = 3;
  PodPtr failed;
  const auto succeeds = [&](std::span<const PodPtr> order, bool packs) {
    const int to_beat = best.failed ? static_cast<int>(best.placements.size()) + 1 : 0;
    GangTrial trial = run({order, first_within, wanted, packs, false, to_beat});
    failed = trial.failed;
    if (trial.is_enough || std::ssize(trial.placements) >= to_beat) best = std::move(trial);
    return best.is_enough;
  };
  if (succeeds(members_, false)) return true;
  if (is_uniform_ || !has_enough_free) return false;
  if (succeeds(members_, true)) return true;

  // A small member may have fewer nodes to choose from than a large one.
  std::vector<PodPtr> order = members_;
  for (int round = 0; round < kMostReorderings && failed->spec != order.front()->spec; ++round) {
    std::ranges::stable_partition(order, [&](const PodPtr& pod) { return pod->spec == failed->spec; });
    if (succeeds(order, true)) return true;
  }
  order.assign(members_.rbegin(), members_.rend());
  return wanted < std::ssize(order) && succeeds(order, true);
}

bool GangSearch::try_domains(int wanted, GangTrial& best) {
  const std::vector<Domain> all = domains(wanted);
  for (const Domain& domain : all) {
    // The roomiest tells how many fit.
    if (!domain.has_enough_free && &domain != &all.back()) continue;
    const NodeSet nodes = nodes_of(domain);
    if (try_orders(&nodes, wanted, domain.has_enough_free, best)) return true;
  }
  return false;
}

GangTrial GangSearch::place() {
  GangTrial best;
  if (must_choose_domain() && topology_->size() > 0) {
    // The members beyond the minimum must follow it, so a domain for all is better than a tighter one.
    if (wanted_ < std::ssize(members_) && try_domains(static_cast<int>(members_.size()), best)) {
      best.placements.resize(static_cast<size_t>(wanted_));
      return best;
    }
    try_domains(wanted_, best = {});
    return best;
  }
  const auto is_free = [&](const Amount& amount) {
    const std::vector<int64_t>& free = cluster_.usage()[amount.resource].free;
    return std::accumulate(free.begin(), free.end(), int64_t{0}, capped_sum) >= amount.value;
  };
  const bool has_enough_free = is_uniform_ || std::ranges::all_of(least_total(wanted_), is_free);
  if (!try_orders(nullptr, wanted_, has_enough_free, best) && topology_) try_domains(wanted_, best);
  return best;
}

}  // namespace berth::engine
