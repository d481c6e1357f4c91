#include "simulation/pools/autoscaler.h"

#include <algorithm>
#include <tuple>

#include "base/format.h"
#include "base/text.h"
#include "simulation/displacement.h"
#include "simulation/pools/gang_growth.h"

namespace berth::simulation {
namespace {

constexpr int64_t kMostFailedTrials = 20'000;

// Empty if its autoscaler acts on the pod. These follow the defaults of cluster-autoscaler's
// --expendable-pods-priority-cutoff, and of Karpenter's --ignore-dra-requests.
std::string_view why_passed_over(const NodePool& pool, const Pod& pod) {
  constexpr int32_t kCutoff = -10;
  if (pool.origin != NodePool::Origin::Karpenter)
    return pod.priority() < kCutoff ? "does not grow for a pod whose priority is below -10" : "";
  if (!pod.spec->resource_claims.empty())
    return "does not grow for a pod with resourceClaims, which Karpenter ignores by default";
  const std::optional<NodeSelector>& required = pod.spec->node_affinity->required;
  const auto has_fields = [](const NodeSelectorTerm& term) { return !term.fields.empty(); };
  return required && std::ranges::any_of(required->terms, has_fields)
             ? "does not grow for a pod whose node affinity has matchFields, which Karpenter ignores"
             : "";
}

bool asks_for_devices(const PoolClient& client) {
  return !client.pod->spec->resource_claims.empty() ||
         std::ranges::any_of(client.demand->to_fit(),
                             [](const Amount& each) { return resource::is_extended(each.resource); });
}

// Karpenter tries its pools in turn: by falling weight, and then by falling name. Other pools compete.
using PoolTurn = std::tuple<bool, int32_t, std::string_view>;

// The greatest is the first.
PoolTurn turn_of(const NodePool& pool) {
  return pool.origin == NodePool::Origin::Karpenter ? PoolTurn(true, pool.weight, pool.name.view())
                                                    : PoolTurn();
}

size_t zones_of(const NodePool& pool) {
  Set<Symbol> zones;
  for (const Offering& each : pool.offerings) zones.insert(each.zone);
  return zones.size();
}

std::string amounts_text(const PoolClient& client, const NodeDaemons::Load& load) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : client.demand->to_fit()) {
    const int64_t free = amount_of(load.free, name);
    if (value > free)
      parts.push_back(fmt::format("{} {} of the {} requested", amount_text(name, std::max<int64_t>(free, 0)),
                                  name, amount_text(name, value)));
  }
  return join(parts, " and ");
}

std::string misfit_text(Misfit misfit, const PoolClient& client, const Offering& nearest,
                        const NodeDaemons::Load& load) {
  switch (misfit) {
    case Misfit::Taint:
      return fmt::format("has the taint {}, which the pod does not tolerate",
                         blocking_taint(*client.pod->spec->tolerations, nearest.sample->taints)->text());
    case Misfit::Selector:
      return "makes no node that the pod's nodeSelector and node affinity allow";
    case Misfit::Volume:
      return "makes no node in a zone that reaches the pod's volumes";
    case Misfit::Size:
    case Misfit::None:
      break;
  }
  return fmt::format("has no type that is large enough: {} leaves {}{}",
                     nearest.type.empty() ? "its largest" : nearest.type.str(), amounts_text(client, load),
                     load.pods.empty() ? "" : ", after its DaemonSets");
}

}  // namespace

Autoscaler::Autoscaler(ClusterSnapshot& snapshot, Schedulers& schedulers, Options options)
    : snapshot_(snapshot),
      cluster_(snapshot.cluster()),
      schedulers_(schedulers),
      options_(std::move(options)),
      pools_(options_.pools != nullptr ? *options_.pools : snapshot.pools()) {}

bool Autoscaler::may_grow() const { return pools_.may_grow() || !options_.unbounded.empty(); }

bool Autoscaler::grows(const NodePool& pool) const {
  return pool.name == options_.unbounded || (pools_.autoscales && pool.grows());
}

bool Autoscaler::has_room(const NodePool& pool, const Offering& offering) {
  return pool.name == options_.unbounded || usage_[pool.name].has_room(pool, offering);
}

void Autoscaler::count_usage() {
  if (usage_version_ != cluster_.nodes().version()) usage_ = counter_.count();
}

Engine* Autoscaler::engine_for(const Pod& pod) {
  return pod.node_name.empty() && !is_node_bound(pod) ? schedulers_.find(pod) : nullptr;
}

std::vector<const Offering*> Autoscaler::candidates(std::span<const PoolClient* const> pods) {
  const PoolClient& first = *pods.front();
  // Needless GPUs; whether the bound would end it early; its autoscaler's own measure; its zone's nodes.
  using Rank = std::tuple<bool, bool, double, double, int64_t>;
  std::vector<std::tuple<PoolTurn, Rank, const Offering*>> ranked;
  for (const NodePool& pool : pools_.all) {
    if (!grows(pool) || !why_passed_over(pool, *first.pod).empty()) continue;
    const size_t zones = zones_of(pool);
    PoolUsage& usage = usage_[pool.name];
    for (const Offering& offering : pool.offerings) {
      const NodeDaemons::Load& load = daemons_.load_on(offering);
      if (first.misfit(offering, load) != Misfit::None || !has_room(pool, offering) ||
          (options_.is_available && !options_.is_available(offering)))
        continue;
      const Packing packing = estimate_packing(pods, offering, load, zones);
      work_ += 1 + std::ssize(pods) / 64;
      const double price = offering.price.value_or(size_of(offering.from.allocatable));
      const bool is_cut_short = pool.max && pool.name != options_.unbounded &&
                                (options_.expects_more || usage.nodes + packing.nodes > *pool.max);
      const bool takes_most = is_cut_short || pool.origin == NodePool::Origin::Karpenter;
      const double measure = takes_most       ? -packing.on_first
                             : offering.price ? price / packing.on_first
                                              : packing.waste;
      const bool wastes_gpus = has_gpus(offering.from.allocatable) && !asks_for_devices(first);
      ranked.emplace_back(turn_of(pool),
                          Rank(wastes_gpus, is_cut_short, measure, price, usage.in_zone[offering.zone]),
                          &offering);
    }
  }
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) {
    return std::tie(std::get<PoolTurn>(b), std::get<Rank>(a)) <
           std::tie(std::get<PoolTurn>(a), std::get<Rank>(b));
  });
  std::vector<const Offering*> offerings;
  offerings.reserve(ranked.size());
  for (const auto& [turn, rank, offering] : ranked) offerings.push_back(offering);
  return offerings;
}

Symbol Autoscaler::free_name(const Offering& offering) {
  const auto name_of = [&](int64_t number) {
    return Symbol(fmt::format("{}-new-{}", offering.pool, number));
  };
  // A roll's replacements have such names too.
  int64_t& taken = numbers_[offering.pool];
  while (cluster_.nodes().find(name_of(taken + 1)) != kNoNode) ++taken;
  for (int64_t number = taken + 1;; ++number) {
    Symbol name = name_of(number);
    const auto* holder = lookup(names_, name);
    if (cluster_.nodes().find(name) == kNoNode && (holder == nullptr || *holder == &offering)) return name;
  }
}

std::optional<Autoscaler::Order> Autoscaler::add_for(std::span<const PoolClient* const> pods, Engine& engine,
                                                     const OfferingTest& is_wanted) {
  // Where one type is refused for its place, so are the others.
  std::set<std::pair<Symbol, Symbol>> refused;
  for (const Offering* offering : candidates(pods)) {
    if (is_wanted && !is_wanted(*offering)) continue;
    if (refused.contains({offering->pool, offering->zone}) && offering->from.slices.empty()) continue;
    const Symbol name = free_name(*offering);
    Cluster::Transaction trial(cluster_);
    daemons_.add_node(cluster_, *offering, name);
    NodeSet only(cluster_.nodes().capacity());
    only.insert(cluster_.nodes().find(name));
    const Decision decision = is_wanted ? engine.decide_member(pods.front()->pod, {.only = &only})
                                        : engine.decide(pods.front()->pod);
    work_ += 4 + cluster_.nodes().count() / 10;
    if (decision.failure) {
      refused.emplace(offering->pool, offering->zone);
      ++failed_trials_;
      continue;
    }
    cluster_.assume(decision.placement);
    trial.commit();
    usage_[offering->pool].add(*offering->sample);
    ++numbers_[offering->pool];
    return Order(offering, name);
  }
  return std::nullopt;
}

bool Autoscaler::gives_up(size_t ordered) {
  has_given_up_ =
      added_.size() + ordered >= size_t{kMostAutoscaledNodes} || failed_trials_ >= kMostFailedTrials;
  return has_given_up_;
}

std::vector<PoolClient> Autoscaler::clients_of(std::span<const PodPtr> pending) {
  std::vector<PoolClient> clients;
  for (const PodPtr& pod : pending) {
    if (engine_for(*pod) != nullptr) clients.emplace_back(cluster_, pod);
  }
  std::ranges::stable_sort(clients, std::greater(), [](const PoolClient& each) {
    return std::pair(each.pod->priority(), size_of(*each.demand));
  });
  return clients;
}

std::vector<Autoscaler::Order> Autoscaler::try_out(std::span<const PodPtr> pending) {
  const std::vector<PoolClient> clients = clients_of(pending);
  GangGrowth gangs(*this, clients);
  std::vector<const PoolClient*> queue;
  for (size_t i = 0; i < clients.size() + (options_.expects_more && !clients.empty() ? kPodsAhead : 0); ++i)
    queue.push_back(&clients[i % clients.size()]);

  const Cluster::Transaction imagined(cluster_);
  std::vector<Order> orders;
  Set<PodSignature> hopeless;
  for (size_t i = 0; i < clients.size(); ++i) {
    const PodPtr& pod = clients[i].pod;
    if (gangs.serves(*pod, orders) || hopeless.contains(PodSignature::of(*pod))) continue;
    Engine& engine = *engine_for(*pod);
    const Decision decision = engine.decide(pod);
    ++work_;
    if (!decision.failure) {
      cluster_.assume(decision.placement);
      continue;
    }
    if (gives_up(orders.size())) break;
    const bool is_for_nodes =
        !decision.failure->gated && !decision.failure->before_filtering && !decision.failure->error;
    const std::optional<Order> order =
        is_for_nodes ? add_for(std::span(queue).subspan(i, std::min(kPodsAhead, queue.size() - i)), engine)
                     : std::nullopt;
    if (order) {
      orders.push_back(*order);
    } else {
      hopeless.insert(PodSignature::of(*pod));
    }
  }
  return orders;
}

bool Autoscaler::grow(std::span<const PodPtr> pending) {
  verdicts_.clear();
  gang_verdicts_.clear();
  if (pending.empty() || !may_grow()) return false;
  count_usage();
  const std::vector<Order> orders = try_out(pending);
  for (const auto& [offering, name] : orders) {
    daemons_.add_node(cluster_, *offering, name);
    names_[name] = offering;
    added_.push_back({cluster_.nodes().object(cluster_.nodes().find(name)), offering->pool});
  }
  usage_version_ = cluster_.nodes().version();
  return !orders.empty();
}

void Autoscaler::forget() {
  added_.clear();
  numbers_.clear();
}

std::string Autoscaler::bound_text(const NodePool& pool, const Offering& offering) {
  const PoolUsage& usage = usage_[pool.name];
  if (pool.max && usage.nodes >= *pool.max)
    return fmt::format("is at its max of {}", counted(*pool.max, "node"));
  const Symbol name = usage.exceeded_limit(pool, counted_capacity(*offering.sample));
  if (name.empty())
    return fmt::format("is at its max of {} in zone {}", counted(pool.max_in_zone.at(offering.zone), "node"),
                       offering.zone);
  Quantity used = usage.capacity.get(name);
  used += pool.unseen.get(name);
  return fmt::format(
      "is at its limit of {} {}: it has {}, and no known type that holds the pod is within the rest",
      pool.limits.get(name).text(), name, used.text());
}

std::string Autoscaler::refusal_on(const Offering& offering, const PodPtr& pod) {
  std::vector<std::string> reasons;
  if (++failed_trials_ < kMostFailedTrials) {
    const Cluster::Transaction trial(cluster_);
    const Symbol name = free_name(offering);
    daemons_.add_node(cluster_, offering, name);
    NodeSet only(cluster_.nodes().capacity());
    only.insert(cluster_.nodes().find(name));
    const std::vector<NodeVerdict> verdicts = engine_for(*pod)->verdicts(pod, only);
    for (const ExplainedReason& each : verdicts.front().reasons) reasons.push_back(each.text());
  }
  return reasons.empty() ? "would not help"
                         : "would not help, since a new node is ruled out too: " + join(reasons, "; ");
}

void Autoscaler::explain_pool(const NodePool& pool, const PoolClient& client, PoolVerdict& verdict) {
  const auto say = [&](std::string_view what) {
    verdict.reasons.push_back(fmt::format("pool {} {}", pool.name, what));
  };
  if (!grows(pool))
    return say(pool.halted.empty() ? "has no autoscaler that the input or the settings show" : pool.halted);
  if (const std::string_view why = why_passed_over(pool, *client.pod); !why.empty()) return say(why);

  // The offering that gets furthest. Of those that are too small, the largest; of those that fit, the
  // smallest.
  std::tuple<Misfit, bool, double> best{Misfit::Taint, false, -1};
  const Offering* nearest = nullptr;
  for (const Offering& each : pool.offerings) {
    if (options_.is_available && !options_.is_available(each)) continue;
    const Misfit misfit = client.misfit(each, daemons_.load_on(each));
    const std::tuple rank(misfit, misfit == Misfit::None && has_room(pool, each),
                          size_of(each.from.allocatable) * (misfit == Misfit::None ? -1 : 1));
    if (nearest != nullptr && rank <= best) continue;
    best = rank;
    nearest = &each;
  }
  const auto [misfit, is_within_bounds, size] = best;
  if (misfit == Misfit::None)
    return say(is_within_bounds ? refusal_on(*nearest, client.pod) : bound_text(pool, *nearest));

  ResourceList least = counted_capacity(Node());
  for (const auto& [name, value] : client.demand->to_fit())
    least[name] = name == resource::cpu() ? Quantity::of_millis(value) : Quantity::of_units(value);
  const PoolUsage& usage = usage_[pool.name];
  if (client.may_fit_unknown_type(pool) && (pool.has_unknown_types || misfit != Misfit::Size)) {
    if (pool.max && usage.nodes >= *pool.max)
      return say(fmt::format("is at its max of {}", counted(*pool.max, "node")));
    if (const Symbol name = usage.exceeded_limit(pool, least); !name.empty())
      return say(fmt::format("has a limit of {} {}, which leaves too little for the pod",
                             pool.limits.get(name).text(), name));
    verdict.unknown = fmt::format(
        "no node type that berth knows holds its pods, and Karpenter may launch another for pool {}; list "
        "that type under nodePools in the settings",
        pool.name);
  }
  if (nearest != nullptr) return say(misfit_text(misfit, client, *nearest, daemons_.load_on(*nearest)));
  const Taint* taint = pool.taints ? blocking_taint(*client.pod->spec->tolerations, *pool.taints) : nullptr;
  say(taint != nullptr ? fmt::format("has the taint {}, which the pod does not tolerate", taint->text())
      : !pool.offerings.empty() ? "has no node to offer outside what is lost or replaced"
      : pool.origin == NodePool::Origin::Karpenter
          ? "has requirements that the pod's nodeSelector, node affinity or volumes rule out"
          : "has no node to copy, and no type in the settings");
}

PoolVerdict Autoscaler::verdict_on(const PoolClient& client) {
  has_left_pending_ = true;
  PoolVerdict verdict;
  for (const NodePool& pool : pools_.all) {
    if (has_given_up_ && grows(pool)) {
      verdict.reasons.push_back(fmt::format("pool {} was not tried further", pool.name));
    } else {
      explain_pool(pool, client, verdict);
    }
  }
  return verdict;
}

void Autoscaler::judge_gangs(std::span<const PodPtr> pending) {
  std::vector<PodPtr> members;
  std::ranges::copy_if(pending, std::back_inserter(members),
                       [](const PodPtr& pod) { return !pod->spec->gang.empty(); });
  if (members.empty() || !has_pools()) return;
  count_usage();
  const std::vector<PoolClient> clients = clients_of(members);
  gang_verdicts_ = GangGrowth(*this, clients).verdicts();
  usage_version_ = cluster_.nodes().version();
}

std::shared_ptr<const PoolVerdict> Autoscaler::judge(const PodPtr& pod) {
  Engine* engine = engine_for(*pod);
  if (engine == nullptr || !has_pools()) return nullptr;
  if (const auto* of_gang = lookup(gang_verdicts_, gang_of(*pod)))
    return engine->is_gated(*pod) ? nullptr : *of_gang;
  const auto [entry, is_new] = verdicts_.try_emplace(PodSignature::of(*pod));
  if (!is_new) return entry->second;
  const std::optional<Failure> failure = engine->decide(pod).failure;
  if (!failure || failure->gated || failure->before_filtering || failure->error) return nullptr;
  count_usage();
  const auto verdict = std::make_shared<PoolVerdict>(verdict_on(PoolClient(cluster_, pod)));
  usage_version_ = cluster_.nodes().version();
  return entry->second = verdict;
}

std::vector<NotJudged> Autoscaler::not_judged() const {
  std::vector<NotJudged> all;
  if (has_left_pending_) all = pools_.gaps;
  if (has_left_pending_ || !added_.empty()) add_new(all, pools_.inferred);
  if (has_given_up_)
    all.push_back({"NodePool",
                   fmt::format("berth stopped after {} and {} that did not help; the pools may grow further",
                               counted(std::ssize(added_), "new node"), counted(failed_trials_, "trial"))});
  for (const auto& [group, key] : topology_keys_) all.push_back(unknown_to_autoscalers(group, key));
  if (!added_.empty() && !snapshot_.accounts_for(Kind::DaemonSet) &&
      cluster_.objects().all(Kind::DaemonSet).empty())
    all.push_back({.subject = "DaemonSet",
                   .reason = "the cluster's input has no daemonsets, so new nodes got copies of the "
                             "DaemonSet pods on their pool's nodes",
                   .is_inferred = true});
  return all;
}

NotJudged lacks_known_type(const Cluster& cluster, const Pod& pod, const PoolVerdict& verdict) {
  return {owner_of(cluster, pod).subject(), verdict.unknown};
}

Simulation simulate(Cluster& cluster, Schedulers& schedulers, Autoscaler& autoscaler,
                    std::vector<PodPtr> pods, const Meter& meter) {
  const auto waits = [](const Outcome& each) {
    return each.node.empty() && !each.refused_by_kubelet && each.victims.empty();
  };
  Simulation result = simulate(cluster, schedulers, std::move(pods), meter);
  const auto pending_pods = [&] {
    std::vector<PodPtr> found;
    for (const Outcome& each : result.pods) {
      if (waits(each)) found.push_back(each.pod);
    }
    return found;
  };
  for (int round = 0; round < kMostScaleUps && autoscaler.may_grow(); ++round) {
    std::vector<PodPtr> pending = pending_pods();
    if (!autoscaler.grow(pending)) break;
    std::erase_if(result.pods, waits);
    Simulation again = simulate(cluster, schedulers, std::move(pending), meter);
    result.decisions += again.decisions;
    std::ranges::move(again.pods, std::back_inserter(result.pods));
  }
  if (!autoscaler.has_pools()) return result;
  autoscaler.judge_gangs(pending_pods());
  Set<std::string> subjects;
  for (Outcome& each : result.pods) {
    if (waits(each)) each.pools = autoscaler.judge(each.pod);
    if (!each.pools || each.pools->unknown.empty()) continue;
    const NotJudged note = lacks_known_type(cluster, *std::exchange(each.pod, nullptr), *each.pools);
    if (subjects.insert(note.subject).second) result.not_judged.push_back(note);
  }
  std::erase_if(result.pods, [](const Outcome& each) { return !each.pod; });
  return result;
}

}  // namespace berth::simulation
