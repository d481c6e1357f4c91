#include "analysis/explain/gang_explainer.h"

#include "base/format.h"
#include "simulation/resource_claims.h"

namespace berth::analysis {
namespace {

bool was_refused(const Pod& pod) { return pod.status.scheduled->reason == "Unschedulable"; }

void create_claims_of(Cluster& cluster, std::span<const PodPtr> members) {
  for (const PodPtr& pod : members) create_resource_claims(cluster, *pod);
}

// The pod's own verdicts on the nodes stay, as they are with none of its fellows placed.
void refuse_with_gang(const ExplainedGang& gang, ExplainedPod& pod) {
  const GangDecision& whole = gang.decision;
  Decision& decision = pod.explanation.decision;
  decision = {.placement = {decision.placement.pod}, .failure = whole.refusal.failure.value_or(Failure())};
  decision.failure->of_gang = whole.message();
  decision.failure->gated = decision.failure->error = false;
  for (const Placement& each : whole.placements) {
    if (each.pod->meta.name != pod.pod->meta.name) continue;
    decision.failure->preemption = {.outcome = Preemption::Outcome::Planned, .node = each.node};
    if (const std::vector<Victim>* victims = lookup(gang.victims, each.pod->meta.name))
      decision.failure->preemption.victims = *victims;
  }
}

}  // namespace

GangExplainer::GangExplainer(ClusterSnapshot& snapshot, Schedulers& schedulers)
    : cluster_(snapshot.cluster()), schedulers_(schedulers) {
  for (const PodPtr& pod : snapshot.waiting()) {
    if (!pod->spec->gang.empty() && schedulers.find(*pod) != nullptr) waiting_[gang_of(*pod)].push_back(pod);
  }
}

GangHoldPtr GangExplainer::plan_hold(const GangKey& gang, std::span<const PodPtr> members) {
  return plan_gang_hold(
      cluster_, [this](const Pod& pod) -> Engine& { return *schedulers_.find(pod); }, gang, members);
}

const GangHoldPtr& GangExplainer::likely_hold() {
  constexpr size_t kMostTried = 100;
  if (hold_) return *hold_;
  std::vector<std::tuple<bool, int64_t, Time, GangKey>> ranks;
  for (const auto& [gang, members] : waiting_) {
    ranks.emplace_back(cluster_.gangs().placed(gang).empty(),
                       -int64_t{std::ranges::min(members, {}, &Pod::priority)->priority()},
                       members.front()->meta.created, gang);
  }
  std::sort(ranks.begin(), ranks.end());
  hold_.emplace();
  for (size_t index = 0; index < std::min(ranks.size(), kMostTried) && !*hold_; ++index) {
    const GangKey& gang = std::get<GangKey>(ranks[index]);
    const Cluster::Transaction transaction(cluster_);
    create_claims_of(cluster_, waiting_.at(gang));
    if (decide_gang(cluster_, schedulers_, gang, waiting_.at(gang)).outcome == GangDecision::Outcome::NoRoom)
      hold_ = plan_hold(gang, waiting_.at(gang));
  }
  return *hold_;
}

std::shared_ptr<const ExplainedGang> GangExplainer::decide(const GangKey& gang,
                                                           std::span<const PodPtr> members) {
  const GangHoldPtr hold = likely_hold();
  if (hold && was_refused(*members.front())) cluster_.set_gang_hold(hold);
  auto explained =
      std::make_shared<ExplainedGang>(ExplainedGang{decide_gang(cluster_, schedulers_, gang, members)});
  explained->victims = victims_by_member(cluster_, explained->decision);
  if (explained->decision.outcome == GangDecision::Outcome::NoRoom)
    explained->hold = hold ? hold : plan_hold(gang, members);
  return explained;
}

ExplainedPod GangExplainer::explain(const PodPtr& pod, std::span<const PodPtr> members,
                                    FunctionRef<ExplainedPod(const PodPtr&)> explain_alone) {
  const GangKey key = gang_of(*pod);
  likely_hold();
  const Cluster::Transaction transaction(cluster_);
  std::vector<PodPtr> all(members.begin(), members.end());
  if (const std::vector<PodPtr>* waiting = all.empty() ? lookup(waiting_, key) : nullptr) all = *waiting;
  const bool is_stored = members.empty() && std::ranges::count(all, pod) > 0;
  if (std::ranges::count(all, pod) == 0) all.push_back(pod);
  create_claims_of(cluster_, all);
  if (is_stored && !decided_.contains(key)) decided_[key] = decide(key, all);
  const std::shared_ptr<const ExplainedGang> gang = is_stored ? decided_.at(key) : decide(key, all);

  // In a gang that fits, it follows those that are placed before it.
  const bool fits = gang->decision.outcome == GangDecision::Outcome::Placed;
  const auto planned = std::make_shared<Pod>(*pod);
  for (const Placement& each : fits ? std::span(gang->decision.placements) : std::span<const Placement>()) {
    if (each.pod->meta.name == pod->meta.name) {
      planned->status.nominated_node = each.node;
      break;
    }
    cluster_.assume(each);
  }
  ExplainedPod explained = explain_alone(planned);
  explained.pod = pod;
  explained.gang = gang;
  if (!fits && !schedulers_.find(*pod)->is_gated(*pod)) refuse_with_gang(*gang, explained);
  return explained;
}

ExplainedPod GangExplainer::explain_beside_hold(const PodPtr& pod,
                                                FunctionRef<ExplainedPod(const PodPtr&)> explain_alone) {
  ExplainedPod free = explain_alone(pod);
  if (!pod->node_name.empty() || !free.is_schedulable() || !likely_hold()) return free;
  const Cluster::Transaction transaction(cluster_);
  cluster_.set_gang_hold(likely_hold());
  ExplainedPod held = explain_alone(pod);
  if (held.is_schedulable()) return held;
  ExplainedPod& shown = was_refused(*pod) ? held : free;
  shown.held_by = likely_hold();
  return std::move(shown);
}

}  // namespace berth::analysis
