#include "engine/engine.h"

#include <cassert>
#include <cmath>

#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

constexpr ReasonCode kObjection{"ExtenderObjection", "{}", ReasonCode::Preemption::MayHelp};
constexpr ReasonCode kFinalObjection{"ExtenderObjection", "{}", ReasonCode::Preemption::Useless};
constexpr ReasonCode kNotApproved{"ExtenderObjection", "node(s) were left out by an extender"};

}  // namespace

Engine::Engine(const Cluster& cluster, const Profile& profile, uint64_t seed)
    : cluster_(cluster),
      honours_gates_(profile.honours_gates),
      preempts_(profile.preempts),
      filtering_(cluster, profile),
      scoring_(cluster, profile),
      random_(seed) {}

Rejection Engine::start(const PodPtr& pod) {
  pod_ = cluster_.describe(pod);
  return filtering_.start(pod_);
}

bool Engine::within_budget(const Pod& pod, Effort effort, FunctionRef<void()> work) {
  if (!is_heavy(pod)) {
    work();
    return true;
  }
  const auto minute = std::chrono::floor<std::chrono::minutes>(cluster_.now().time_since_epoch());
  if (last_over_budget_.second == minute.count() && last_over_budget_.first.is_of(pod)) return false;
  const WorkMeter::Budget budget(cluster_.work(), steps_for(effort, cluster_));
  bool finished = true;
  try {
    work();
  } catch (const OutOfSteps&) {
    if (!budget.is_spent()) throw;
    if (effort == Effort::Full) last_over_budget_ = {PodSignature::of(pod), minute.count()};
    finished = false;
  }
  // With cold caches, any pod takes a few passes over the cluster.
  cluster_.work().spend_excess(budget.used(),
                               20'000 + 64 * cluster_.nodes().capacity() + 8 * cluster_.pods().size());
  return finished;
}

Reason Engine::over_budget(const Pod& pod) const {
  return {has_many_rules(pod) ? &kOverBudget : &kDevicesOverBudget,
          Symbol(std::to_string(steps_for(Effort::Full, cluster_)))};
}

bool Engine::node_allows(const PodPtr& pod, NodeId node) {
  winner_ = kNoNode;
  pod_ = cluster_.describe(pod);
  return filtering_.node_allows(pod_, node);
}

std::optional<NodeSet> Engine::score_feasible(const PodPtr& pod) {
  NodeSet nodes(cluster_.nodes().capacity());
  const bool finished = within_budget(*pod, Effort::Full, [&] {
    if (!start(pod).fits()) return;
    nodes = filter(Verdicts::Keep::FeasibleOnly, nullptr).feasible();
    if (!nodes.empty()) scoring_.best(pod_, nodes);
  });
  return finished ? std::optional(std::move(nodes)) : std::nullopt;
}

const Verdicts& Engine::filter(Verdicts::Keep keep, const Advice* advice) {
  Verdicts& verdicts = filtering_.filter(keep);
  if (advice == nullptr) return verdicts;
  verdicts.start_plugin("Extender");
  for (const auto& [name, message, preemption] : advice->objections) {
    const NodeId node = cluster_.nodes().find(name);
    if (node == kNoNode || !verdicts.feasible().contains(node) || advice->approved.contains(name)) continue;
    verdicts.reject(node,
                    Reasons{{preemption == kObjection.preemption ? &kObjection : &kFinalObjection, message}});
  }
  NodeSet approved(cluster_.nodes().capacity());
  for (const auto& entry : advice->approved) {
    if (const NodeId node = cluster_.nodes().find(entry.first); node != kNoNode) approved.insert(node);
  }
  verdicts.reject_all_but(approved, {&kNotApproved});
  return verdicts;
}

const NodeSet& Engine::best(const NodeSet& feasible, const Advice* advice) {
  if (terms_.packs) return fullest(feasible);
  const NodeSet& unadvised = scoring_.best(pod_, feasible);
  if (advice == nullptr) return unadvised;
  std::optional<int64_t> highest;
  for (const NodeId node : feasible) {
    const int64_t total = total_of(scoring_.explain(node)) + advice->approved.at(cluster_.nodes().name(node));
    if (total > highest) advised_best_.clear(feasible.size());
    if (total >= highest) {
      advised_best_.insert(node);
      highest = total;
    }
  }
  return advised_best_;
}

// Of the first few nodes, the one that the pod leaves the least of.
const NodeSet& Engine::fullest(const NodeSet& feasible) {
  constexpr int kMostCompared = 256;
  std::vector<std::pair<const ResourceColumn*, double>> asked;
  for (const Amount& amount : pod_.demand->to_fit()) {
    if (amount.resource != resource::pods())
      asked.emplace_back(&cluster_.usage()[amount.resource], 1 / static_cast<double>(amount.value));
  }
  std::pair least{HUGE_VAL, kNoNode};
  int compared = 0;
  for (const NodeId node : feasible) {
    double left = 0;
    for (const auto& [column, share] : asked) left += static_cast<double>(column->free[node]) * share;
    least = std::min(least, std::pair(left, node));
    if (++compared == kMostCompared) break;
  }
  advised_best_.clear(feasible.size());
  advised_best_.insert(least.second);
  return advised_best_;
}

NodeId Engine::usable_nomination(const Advice* advice) {
  const Symbol& name = pod_.pod->status.nominated_node;
  if (name.empty() || (advice != nullptr && !advice->approved.contains(name))) return kNoNode;
  const NodeId node = cluster_.nodes().find(name);
  Overlay none;
  return node != kNoNode && filtering_.fits(node, none).fits() ? node : kNoNode;
}

Failure Engine::diagnose(const Rejection& refusal, const Advice* advice) {
  Failure failure{.nodes = cluster_.nodes().count(), .before_filtering = !refusal.fits()};
  failure.gated = !refusal.fits() && refusal.reasons.front().code->effect == ReasonCode::Effect::Wait;
  if ((failure.nodes == 0 && !failure.gated) || !terms_.diagnoses) return failure;
  const bool preempts = preempts_ && terms_.preempts;
  if (failure.before_filtering) {
    failure.rejections.add(refusal.plugin, refusal.reasons.front(), std::max(failure.nodes, 1));
    if (failure.gated) return failure;
    failure.worth_preempting.clear(cluster_.nodes().capacity());
  } else {
    const Verdicts& verdicts = filter(Verdicts::Keep::Reasons, advice);
    failure.error = verdicts.error().has_value();
    if (failure.error) {
      failure.rejections.add(verdicts.error()->plugin, verdicts.error()->reason, 1);
      return failure;
    }
    failure.rejections = verdicts.tally();
    failure.worth_preempting = verdicts.worth_preempting();
  }
  Postfilter after = filtering_.postfilter();
  failure.remark = after.remark;
  failure.deallocate = std::move(after.deallocate);
  // In kube-scheduler, preemption has its turn after a rejection only if DynamicResources does not fail
  // first.
  if (preempts && (!failure.before_filtering || !failure.remark.empty() ||
                   !cluster_.features().has(Feature::DynamicResourceAllocation)))
    failure.preemption = preempting_.plan(pod_, failure.worth_preempting, advice);
  return failure;
}

Decision Engine::decide(const PodPtr& pod, const Advice* advice, Effort effort) {
  if (!is_heavy(*pod) || is_gated(*pod)) return decide_freely(pod, advice);
  Decision decision{.placement = {pod}};
  if (within_budget(*pod, effort, [&] { decision = decide_freely(pod, advice); })) return decision;
  winner_ = kNoNode;
  decision.failure = {.nodes = cluster_.nodes().count(), .before_filtering = true, .over_budget = true};
  decision.failure->rejections.add(kBudgetName, over_budget(*pod), decision.failure->nodes);
  return decision;
}

Decision Engine::decide_freely(const PodPtr& pod, const Advice* advice) {
  // To initialise it in one step would also clear the room for a failure.
  Decision decision;
  decision.placement.pod = pod;
  winner_ = kNoNode;
  if (is_gated(*pod)) {
    decision.failure = {.nodes = cluster_.nodes().count(), .gated = true};
    return decision;
  }
  cluster_.prefetch(*pod);
  const Rejection refusal = start(pod);
  NodeId node = refusal.fits() ? usable_nomination(advice) : kNoNode;
  decision.by_nomination = node != kNoNode;
  if (decision.by_nomination) {
    decision.feasible = decision.tied = 1;
  } else if (refusal.fits()) {
    const Verdicts& verdicts = filter(Verdicts::Keep::FeasibleOnly, advice);
    const NodeSet& nodes = verdicts.feasible();
    if (!verdicts.error())
      decision.feasible =
          verdicts.is_untouched() ? cluster_.nodes().count() : static_cast<int>(nodes.count());
    assert(verdicts.error() || decision.feasible == static_cast<int>(nodes.count()));
    if (decision.feasible > 0) {
      const NodeSet& winners = decision.feasible == 1 ? nodes : best(nodes, advice);
      decision.tied = static_cast<int>(winners.count());
      assert(decision.tied > 0 && decision.tied <= decision.feasible);
      node = winners.nth(random_.below(decision.tied));
    }
  }
  if (node == kNoNode) {
    decision.failure = diagnose(refusal, advice);
  } else {
    assert(cluster_.nodes().present().contains(node));
    winner_ = node;
    cluster_.prefetch(pod_, node);
    filtering_.reserve(node, decision.placement);
    decision.placement.node = cluster_.nodes().name(node);
  }
  return decision;
}

Decision Engine::decide_member(const PodPtr& pod, const MemberTerms& terms) {
  const auto end = [](Engine* engine) {
    engine->terms_ = kAlone;
    engine->filtering_.confine(nullptr);
    engine->winner_ = kNoNode;
  };
  const std::unique_ptr<Engine, decltype(end)> scope(this, end);
  terms_ = terms;
  filtering_.confine(terms.only);
  return decide(pod, nullptr, Effort::Full);
}

bool Engine::awaits_victims(const PodPtr& pod, NodeId node) {
  winner_ = kNoNode;
  if (has_leaving_victims(cluster_, *pod, node)) return true;
  return start(pod).fits() && filtering_.awaits_release(node);
}

std::optional<Engine::Vacancy> Engine::first_vacancy(const PodPtr& pod, std::span<const NodeId> nodes,
                                                     FunctionRef<bool(const Pod&)> leaves) {
  winner_ = kNoNode;
  if (nodes.empty() || !start(pod).fits()) return std::nullopt;
  for (const NodeId node : nodes) {
    Overlay overlay;
    const Rejection now = filtering_.fits(node, overlay);
    if (now.fits()) return Vacancy{node, true};
    if (!now.preemption_may_help()) continue;
    cluster_.work().spend(4 * cluster_.nodes().pods(node).size());
    for (const PodInfo* other : cluster_.nodes().pods(node)) {
      if (leaves(*other->pod)) overlay.remove(*other);
    }
    if (!overlay.empty() && filtering_.fits(node, overlay).fits()) return Vacancy{node, false};
  }
  return std::nullopt;
}

Reasoning Engine::reasoning(size_t count) {
  if (winner_ == kNoNode) return {};
  const Verdicts& verdicts = filter(Verdicts::Keep::Reasons, nullptr);
  Reasoning reasoning{verdicts.tally()};
  NodeSet left = verdicts.feasible();
  left.insert(winner_);
  NodeSet tied = scoring_.best(pod_, left);
  for (NodeId node = winner_; reasoning.best.size() < count; node = *tied.begin()) {
    reasoning.best.push_back({cluster_.nodes().name(node), scoring_.explain(node)});
    left.erase(node);
    tied.erase(node);
    if (left.empty()) break;
    if (tied.empty()) tied = scoring_.best_among(left);
  }
  return reasoning;
}

std::vector<Symbol> Engine::rank(const PodPtr& pod) {
  std::vector<std::tuple<bool, int64_t, uint64_t, NodeId>> ranks;
  const NodeSet feasible = score_feasible(pod).value_or(NodeSet());
  for (const NodeId node : feasible) {
    const bool nominated = cluster_.nodes().name(node) == pod->status.nominated_node;
    ranks.emplace_back(nominated, total_of(scoring_.explain(node)), random_.next(), node);
  }
  std::ranges::sort(ranks, std::greater());
  std::vector<Symbol> names;
  names.reserve(ranks.size());
  for (const auto& each : ranks) names.push_back(cluster_.nodes().name(std::get<NodeId>(each)));
  return names;
}

}  // namespace berth::engine
