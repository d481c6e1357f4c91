#include "simulation/pools/gang_growth.h"

#include "base/format.h"
#include "base/text.h"
#include "engine/gangs/gang_filters.h"
#include "engine/gangs/gang_search.h"

namespace berth::simulation {
namespace {

using GangResult = GangDecision::Outcome;

// A gang that is short of its minResources alone shows an autoscaler no pod without room, and gets no node.
bool nodes_may_help(const GangDecision& decision) {
  return decision.outcome == GangResult::NoRoom || decision.outcome == GangResult::Preempts ||
         decision.outcome == GangResult::MinResources;
}

}  // namespace

bool GangGrowth::Domain::has(const Offering& offering) const {
  return host != nullptr ? host == &offering : key.empty() || offering.sample->meta.labels->get(key) == value;
}

GangGrowth::GangGrowth(Autoscaler& autoscaler, std::span<const PoolClient> clients)
    : autoscaler_(autoscaler), cluster_(autoscaler.cluster_) {
  for (const PoolClient& client : clients) {
    if (client.pod->spec->gang.empty()) continue;
    Gang& gang = gangs_.try_emplace(gang_of(*client.pod), Gang{gang_of(*client.pod)}).first->second;
    gang.members.push_back(client.pod);
    if (!autoscaler_.engine_for(*client.pod)->is_gated(*client.pod)) gang.ungated.push_back(&client);
  }
  std::erase_if(gangs_,
                [this](const auto& each) { return goes_alone(cluster_, each.second.members.front()); });
}

std::vector<GangGrowth::Domain> GangGrowth::domains(const Gang& gang) const {
  const Symbol& own = cluster_.gangs().group(gang.key)->topology_key;
  if (const Symbol value = own.empty() ? Symbol() : domain_of_gang(cluster_, gang.key, own); !value.empty())
    return {{own, value}};
  const Symbol key = own.empty() ? affinity_key_of(gang.members) : own;
  std::vector<Domain> all;
  if (own.empty()) all.emplace_back();
  Set<Symbol> seen;
  for (const NodePool& pool : autoscaler_.pools_.all) {
    if (key.empty() || !autoscaler_.grows(pool)) continue;
    for (const Offering& offering : pool.offerings) {
      const Symbol* value = offering.sample->meta.labels->find(key);
      const bool is_host = std::ranges::count(offering.from.name_labels, key) > 0;
      if (value != nullptr && (is_host || seen.insert(*value).second))
        all.push_back({key, *value, is_host ? &offering : nullptr});
    }
  }
  if (all.empty()) all.emplace_back();
  return all;
}

// Only the first member need be confined, since it draws the others to its domain.
bool GangGrowth::place_member(std::span<const PoolClient* const> pods, size_t ordered, Layout& layout) {
  const PodPtr& pod = pods.front()->pod;
  const Domain& domain = layout.domain;
  std::optional<NodeSet> only;
  if (layout.placed == 0 && !domain.key.empty()) {
    only.emplace(cluster_.nodes().capacity());
    const auto topology = cluster_.node_index().topology(domain.key);
    if (const DomainId id = topology->find(domain.value); id != kNoDomain) topology->add_nodes(id, *only);
  }
  Engine& engine = *autoscaler_.engine_for(*pod);
  const Decision decision = engine.decide_member(pod, {.only = only ? &*only : nullptr});
  ++autoscaler_.work_;
  if (!decision.failure) {
    cluster_.assume(decision.placement);
    return true;
  }
  if (decision.failure->before_filtering || (domain.host != nullptr && layout.placed > 0) ||
      autoscaler_.gives_up(ordered + layout.orders.size()))
    return false;
  const std::optional<Autoscaler::Order> order =
      autoscaler_.add_for(pods, engine, [&domain](const Offering& each) { return domain.has(each); });
  if (order) layout.orders.push_back(*order);
  return order.has_value();
}

GangGrowth::Layout GangGrowth::lay_out(const Gang& gang, const Domain& domain, size_t ordered,
                                       Explains explains) {
  const Cluster::Transaction imagined(cluster_);
  auto usage = autoscaler_.usage_;
  auto numbers = autoscaler_.numbers_;
  Layout layout{domain};
  std::vector<const PoolClient*> left = gang.ungated;
  // A member may fit only once another is placed.
  for (int before = -1; before != layout.placed && !left.empty();) {
    before = layout.placed;
    std::vector<const PoolClient*> queue = std::exchange(left, {});
    const size_t count = queue.size();
    for (size_t i = 0; i < (autoscaler_.options_.expects_more ? kPodsAhead : 0); ++i)
      queue.push_back(queue[i % count]);
    for (size_t i = 0; i < count; ++i) {
      const bool fails_alike = !left.empty() && left.back()->pod->spec == queue[i]->pod->spec;
      if (!fails_alike && place_member(std::span(queue).subspan(i, std::min(kPodsAhead, queue.size() - i)),
                                       ordered, layout)) {
        ++layout.placed;
      } else {
        left.push_back(queue[i]);
      }
    }
  }
  if (explains == Explains::Yes && !left.empty()) layout.verdict = autoscaler_.verdict_on(*left.front());
  autoscaler_.usage_ = std::move(usage);
  autoscaler_.numbers_ = std::move(numbers);
  return layout;
}

// The members beyond the minimum must follow it, so the domain that holds the most is the best.
std::vector<GangGrowth::Layout> GangGrowth::layouts(const Gang& gang, size_t ordered, Explains explains) {
  std::vector<Layout> all;
  for (const Domain& domain : domains(gang)) all.push_back(lay_out(gang, domain, ordered, explains));
  std::ranges::stable_sort(all, {}, [](const Layout& each) {
    double size = 0;
    for (const auto& [offering, name] : each.orders) size += size_of(offering->from.allocatable);
    return std::pair(-each.placed, size);
  });
  return all;
}

// The scheduler has the last word.
bool GangGrowth::adopt(const Gang& gang, const Orders& orders) {
  Cluster::Transaction trial(cluster_);
  for (const auto& [offering, name] : orders) autoscaler_.daemons_.add_node(cluster_, *offering, name);
  const GangDecision decision = decide_gang(cluster_, autoscaler_.schedulers_, gang.key, gang.members);
  autoscaler_.work_ += std::ssize(gang.members);
  if (decision.outcome != GangResult::Placed) return false;
  for (const Placement& each : decision.placements) cluster_.assume(each);
  for (const auto& [offering, name] : orders) {
    autoscaler_.usage_[offering->pool].add(*offering->sample);
    ++autoscaler_.numbers_[offering->pool];
  }
  trial.commit();
  return true;
}

// Returns whether the gang has its minimum.
bool GangGrowth::grow(const Gang& gang, Orders& orders) {
  const GangDecision decision = decide_gang(cluster_, autoscaler_.schedulers_, gang.key, gang.members);
  autoscaler_.work_ += 1 + decision.fit - decision.present;
  if (decision.outcome == GangResult::Placed) {
    for (const Placement& each : decision.placements) cluster_.assume(each);
    return true;
  }
  if (!nodes_may_help(decision)) return false;
  const std::vector<Layout> all = layouts(gang, orders.size(), Explains::No);
  for (const Layout& layout : all) {
    if (layout.orders.empty() || decision.present + layout.placed < decision.minimum ||
        !adopt(gang, layout.orders))
      continue;
    std::ranges::copy(layout.orders, std::back_inserter(orders));
    const Symbol& key = decision.topology_key;
    const auto is_tied = [&key](const PodPtr& pod) { return pod->spec->node_selector->contains(key); };
    if (!key.empty() && !std::ranges::all_of(gang.members, is_tied))
      autoscaler_.topology_keys_[gang.key.group()] = key;
    return true;
  }
  for (const Layout& layout : all) autoscaler_.failed_trials_ += std::ssize(layout.orders);
  return false;
}

bool GangGrowth::serves(const Pod& pod, Orders& orders) {
  Gang* gang = pod.spec->gang.empty() ? nullptr : lookup(gangs_, gang_of(pod));
  if (gang == nullptr) return false;
  if (!std::exchange(gang->is_decided, true)) gang->is_whole = grow(*gang, orders);
  return !gang->is_whole || cluster_.pods().find(pod.meta.key()) != nullptr;
}

std::shared_ptr<const PoolVerdict> GangGrowth::verdict(const Gang& gang) {
  const GangDecision decision = decide_gang(cluster_, autoscaler_.schedulers_, gang.key, gang.members);
  const std::optional<Failure>& failure = decision.refusal.failure;
  if (!nodes_may_help(decision) || (failure && (failure->before_filtering || failure->error))) return nullptr;
  std::vector<Layout> all = layouts(gang, 0, Explains::Yes);
  Layout& best = all.front();
  const int fit = decision.present + best.placed;
  if (fit >= decision.minimum) return nullptr;
  if (!best.orders.empty()) {
    std::vector<AddedNode> nodes;
    for (const auto& [offering, name] : best.orders) nodes.push_back({offering->sample, offering->pool});
    best.verdict.reasons.insert(
        best.verdict.reasons.begin(),
        fmt::format(
            "gang {} needs {}, and only {} would fit with {}; the reasons that follow are for the next",
            gang.key.gang.name, decision.minimum, fit, added_text(nodes)));
  }
  return std::make_shared<PoolVerdict>(std::move(best.verdict));
}

Map<GangKey, std::shared_ptr<const PoolVerdict>> GangGrowth::verdicts() {
  Map<GangKey, std::shared_ptr<const PoolVerdict>> all;
  for (const auto& [key, gang] : gangs_) all[key] = verdict(gang);
  return all;
}

NotJudged unknown_to_autoscalers(const ObjectKey& group, const Symbol& topology_key) {
  return {
      "PodGroup/" + group.text(),
      fmt::format("it needs new nodes within one value of {}, which an autoscaler does not know, so that may "
                  "add them elsewhere or not at all; give its pods a nodeSelector for that label",
                  topology_key)};
}

}  // namespace berth::simulation
