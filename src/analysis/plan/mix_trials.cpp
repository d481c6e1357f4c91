#include "analysis/plan/mix_trials.h"

#include <algorithm>

#include "analysis/audit/loss_trials.h"
#include "analysis/roll/node_drains.h"
#include "analysis/what_if/leaving.h"
#include "base/format.h"

namespace berth::analysis {
namespace {

// In pods that are placed.
constexpr int64_t kWorkForANode = 4;
constexpr int64_t kWorkForAnEviction = 6;

}  // namespace

MixTrials::MixTrials(const Setup& setup, const Inventory& inventory, const EvictionApi& evictions,
                     DaemonTurns turns, Survive survive)
    : setup_(setup),
      cluster_(setup.snapshot.cluster()),
      inventory_(inventory),
      evictions_(evictions),
      turns_(std::move(turns)),
      survive_(survive),
      gentle_(setup.profiles.begin(), setup.profiles.end()) {
  for (Profile& profile : gentle_) profile.preempts = false;
  for (const NodeId id : cluster_.nodes().present()) taken_names_.insert(cluster_.nodes().name(id));
}

MixTrials::NewNodes MixTrials::new_nodes(const Mix& counts) const {
  NewNodes nodes;
  Map<Symbol, int64_t> numbers;
  for (size_t i = 0; i < counts.size(); ++i) {
    const Offering* offering = inventory_.choices[i].offering;
    for (int32_t made = 0; offering != nullptr && made < counts[i];) {
      const Symbol name(fmt::format("{}-new-{}", offering->pool, ++numbers[offering->pool]));
      if (taken_names_.contains(name)) continue;
      nodes.emplace_back(offering, name);
      ++made;
    }
  }
  return nodes;
}

// The emptiest of each choice first.
std::vector<NodePtr> MixTrials::removed_nodes(const Mix& counts) const {
  std::vector<NodePtr> nodes;
  for (size_t i = 0; i < counts.size(); ++i) {
    const std::vector<NodePtr>& present = inventory_.choices[i].present;
    if (!present.empty()) nodes.insert(nodes.end(), present.rbegin(), present.rend() - counts[i]);
  }
  return nodes;
}

std::vector<PlannedNode> MixTrials::nodes_of(const Mix& counts) const {
  const NodePools& pools = setup_.snapshot.pools();
  std::vector<PlannedNode> nodes;
  const auto add_present = [&](const NodePtr& node, PlannedNode::Change change) {
    const NodePool* pool = pools.pool_of(*node);
    const std::string* why = lookup(inventory_.stays, node->meta.name);
    nodes.push_back({node, change, pool != nullptr ? pool->name : Symbol(), pools.price_of(*node),
                     why != nullptr ? *why : ""});
  };
  for (size_t i = 0; i < counts.size(); ++i) {
    const std::span present = inventory_.choices[i].present;
    for (const NodePtr& node : present.first(present.empty() ? 0 : counts[i]))
      add_present(node, PlannedNode::Change::Keep);
  }
  for (const auto& [offering, name] : new_nodes(counts))
    nodes.push_back({offering->from.named(name), PlannedNode::Change::Add, offering->pool, offering->price});
  for (const NodePtr& node : removed_nodes(counts)) add_present(node, PlannedNode::Change::Remove);
  return nodes;
}

// A node's DaemonSet pods outlast it, and so are there again when it is put back.
void MixTrials::empty_cluster() {
  if (emptied_) return;
  emptied_.emplace(cluster_);
  moved_.clear();
  for (const PodPtr& pod : setup_.snapshot.waiting()) cluster_.nominate(pod, {});
  for (const PodPtr& pod : inventory_.running) {
    remove_pod(cluster_, pod, RemovalCause::Eviction);
    if (replacement_policy(*pod) == ReplacementPolicy::AnyNode)
      moved_.push_back(successor_copy(cluster_, *pod));
  }
  for (const NodeChoice& choice : inventory_.choices) {
    for (const NodePtr& node : std::span(choice.present).subspan(choice.least))
      cluster_.erase(Kind::Node, node->meta.key());
  }
  work_ += std::ssize(moved_);
}

bool MixTrials::has_its_node(const Pod& pod, const NodeSet& nodes) const {
  return !is_node_bound(pod) || cluster_.node_index().selected_by(*pod.spec)->intersects(nodes);
}

// Returns the pods to place. Those of an applied DaemonSet take their turn, as they would in berth simulate.
std::vector<PodPtr> MixTrials::add_nodes(const Mix& counts) {
  for (size_t i = 0; i < counts.size(); ++i) {
    const NodeChoice& choice = inventory_.choices[i];
    for (int32_t kept = choice.least; choice.offering == nullptr && kept < counts[i]; ++kept)
      cluster_.put(choice.present[kept]);
  }
  std::map<std::tuple<size_t, ObjectKey, Symbol>, PodPtr> late;
  for (const auto& [offering, name] : new_nodes(counts)) {
    offering->from.add_to(cluster_, name);
    for (const PodPtr& sample : daemons_.load_on(*offering).pods) {
      const std::shared_ptr<Pod> pod = NodeDaemons::pod_for(*sample, name);
      const ObjectKey set{pod->meta.ns, pod->meta.controller->name};
      if (const size_t* turn = lookup(turns_, set)) {
        pod->spec = tied_to(pod->spec, name);
        late[{*turn, set, name}] = pod;
      } else {
        pod->node_name = name;
        cluster_.put(pod);
      }
    }
    work_ += kWorkForANode;
  }
  std::vector<PodPtr> pods = moved_;
  auto next = late.begin();
  for (size_t turn = 0; turn <= inventory_.waiting.size(); ++turn) {
    for (; next != late.end() && std::get<0>(next->first) <= turn; ++next) pods.push_back(next->second);
    if (turn < inventory_.waiting.size() &&
        has_its_node(*inventory_.waiting[turn], cluster_.nodes().present()))
      pods.push_back(inventory_.waiting[turn]);
  }
  return pods;
}

std::vector<MixTrials::Domain> MixTrials::failure_domains() const {
  std::map<Symbol, std::vector<NodeId>> domains;
  for (const NodeId id : cluster_.nodes().present())
    domains[survive_ == Survive::Zone ? zone_name(cluster_.nodes()[id]) : cluster_.nodes().name(id)]
        .push_back(id);
  domains.erase(Symbol());
  return {domains.begin(), domains.end()};
}

void MixTrials::note_loss(const Symbol& lost, std::vector<Outcome> pods, MixOutcome& outcome) const {
  for (Outcome& each : pods) {
    const PodClass* alike = inventory_.find_class(*each.pod);
    if (!each.node.empty() || alike == nullptr || !alike->exposure.empty()) continue;
    if (outcome.after_losing.empty()) outcome.after_losing = lost;
    outcome.pending.push_back(std::move(each));
  }
}

// The loss may also come first, as when the pods are applied during an outage.
void MixTrials::place_without(const Domain& domain, std::vector<PodPtr> pods, uint64_t seed,
                              MixOutcome& outcome) {
  const Cluster::Transaction transaction(cluster_);
  Outage outage(cluster_, gentle_, seed);
  outage.fail(domain.second);
  outage.taint();
  for (const PodPtr& pod : pods_on(cluster_, domain.second)) {
    if (is_replaced(cluster_, remove_pod(cluster_, pod, RemovalCause::NodeLoss)))
      pods.push_back(successor_copy(cluster_, *pod));
  }
  work_ += std::ssize(pods);
  note_loss(domain.first, simulate(cluster_, outage.schedulers(), std::move(pods)).pods, outcome);
}

void MixTrials::lose_each(uint64_t seed, MixOutcome& outcome) {
  if (survive_ == Survive::Nothing || !outcome.passes()) return;
  LossTrials trials(cluster_, setup_.profiles, seed);
  for (const auto& [name, nodes] : failure_domains()) {
    Loss loss = trials.lose(nodes);
    work_ += 2 * (loss.replaced + std::ssize(loss.pending));
    note_loss(name, std::move(loss.pending), outcome);
    if (!outcome.passes()) return;
  }
}

void MixTrials::place_from_scratch(const Mix& counts, uint64_t seed, bool takes_census, MixOutcome& outcome) {
  empty_cluster();
  const Cluster::Transaction transaction(cluster_);
  const std::vector<PodPtr> pods = add_nodes(counts);
  {
    const Cluster::Transaction placed(cluster_);
    Schedulers schedulers(cluster_, gentle_, seed);
    for (Outcome& each : simulate(cluster_, schedulers, pods).pods) {
      if (each.node.empty()) outcome.pending.push_back(std::move(each));
    }
    work_ += std::ssize(pods) + cluster_.nodes().count();
    if (takes_census) outcome.after = take_census(cluster_);
    lose_each(seed, outcome);
  }
  if (survive_ == Survive::Nothing) return;
  std::vector<Domain> domains = failure_domains();
  if (survive_ == Survive::Node) {
    // One of each of the largest types stands for the rest.
    const auto rank = [&](const Domain& each) {
      const Node& node = cluster_.nodes()[each.second.front()];
      return std::pair(size_of(node.allocatable), zone_name(node));
    };
    std::ranges::stable_sort(domains, std::greater(), rank);
    domains.erase(std::ranges::unique(domains, {}, rank).begin(), domains.end());
    domains.resize(std::min<size_t>(domains.size(), 3));
  }
  for (const Domain& domain : domains) {
    if (outcome.passes()) place_without(domain, pods, seed, outcome);
  }
}

void MixTrials::carry_out(const Mix& counts, uint64_t seed, bool takes_census, MixOutcome& outcome) {
  emptied_.reset();
  const Cluster::Transaction transaction(cluster_);
  const NodePools none;
  WhatIf result;
  NodeDrains drains({setup_.snapshot, gentle_, seed}, evictions_, {.pools = &none}, result);
  for (const auto& [offering, name] : new_nodes(counts)) drains.add(*offering, name);
  const std::vector<NodePtr> removed = removed_nodes(counts);
  NodeSet kept = cluster_.nodes().present();
  for (const NodePtr& node : removed) {
    drains.cordon(node->meta.name);
    kept.erase(cluster_.nodes().find(node->meta.name));
  }
  std::vector<PodPtr> waiting;
  std::ranges::copy_if(inventory_.waiting, std::back_inserter(waiting),
                       [&](const PodPtr& pod) { return has_its_node(*pod, kept); });
  drains.place(waiting);
  for (const NodePtr& node : removed) {
    if (drains.drain({&node->meta.name, 1}).empty() || drains.has_given_up()) break;
  }
  drains.finish();
  work_ += std::ssize(waiting) + kWorkForAnEviction * drains.evictions() +
           std::ssize(removed) * cluster_.nodes().count() / 8 + std::ssize(inventory_.running) / 4;

  for (Outcome& each : result.simulation.pods) {
    if (each.node.empty()) (each.rejected ? outcome.unmovable : outcome.pending).push_back(std::move(each));
  }
  for (const auto& [pod, cause] : result.lost_pods)
    outcome.unmovable.push_back({.pod = pod, .message = std::string(text_of(cause))});
  // A budget that waits for Pending pods is not to blame.
  for (const Blockage& each : outcome.pending.empty() ? std::span(result.blockages) : std::span<Blockage>())
    outcome.unmovable.push_back(
        {.pod = each.pods.front(),
         .message = fmt::format("PodDisruptionBudget {}: {}", each.budgets.front().name, each.message)});
  outcome.evictions = drains.evictions();
  outcome.drain_flags = result.drain_flags;
  outcome.not_judged = std::move(result.simulation.not_judged);
  if (takes_census) outcome.after = take_census(cluster_);
  lose_each(seed, outcome);
}

MixOutcome MixTrials::run(const Mix& counts, const MixTest& test, bool takes_census) {
  MixOutcome outcome;
  if (test.way == MixTest::Way::Scratch) {
    place_from_scratch(counts, test.seed, takes_census, outcome);
  } else {
    carry_out(counts, test.seed, takes_census, outcome);
  }
  for (const std::vector<Outcome>* pods : {&outcome.pending, &outcome.unmovable}) {
    for (const Outcome& each : *pods) outcome.shortfall += size_of(*cluster_.describe(each.pod).demand);
  }
  return outcome;
}

}  // namespace berth::analysis
