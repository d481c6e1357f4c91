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
void refuse_with_gang(const ExplainedGang& gang, const Symbol* nomination, ExplainedPod& pod) {
  const GangDecision& whole = gang.decision;
  Decision& decision = pod.explanation.decision;
  decision = {.placement = {decision.placement.pod}, .failure = whole.refusal.failure.value_or(Failure())};
  decision.failure->of_gang = whole.message();
  decision.failure->gated = decision.failure->error = false;
  pod.pools = gang.pools;
  if (nomination == nullptr) return;
  decision.failure->preemption = {.outcome = Preemption::Outcome::Planned, .node = *nomination};
  if (const std::vector<Victim>* victims = lookup(gang.victims, pod.pod->meta.name))
    decision.failure->preemption.victims = *victims;
}

}  // namespace

GangExplainer::GangExplainer(ClusterSnapshot& snapshot, Schedulers& schedulers, Autoscaler& autoscaler,
                             std::span<const PodSubject> subjects)
    : cluster_(snapshot.cluster()), schedulers_(schedulers), autoscaler_(autoscaler) {
  for (const PodSubject& each : subjects) {
    if (each.pod && !each.pod->spec->gang.empty()) subjects_.insert(each.pod);
  }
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

bool GangExplainer::grow_for(ExplainedGang& gang, std::span<const PodPtr> members) {
  if (gang.decision.has_plan() || gang.decision.outcome == GangDecision::Outcome::VictimsLeaving)
    return false;
  autoscaler_.forget();
  if (!autoscaler_.grow(members)) {
    autoscaler_.judge_gangs(members);
    const auto tried = std::ranges::find_if(
        members, [this](const PodPtr& pod) { return !schedulers_.find(*pod)->is_gated(*pod); });
    if (tried != members.end()) gang.pools = autoscaler_.judge(*tried);
    return false;
  }
  gang.new_nodes = autoscaler_.added();
  gang.decision = decide_gang(cluster_, schedulers_, gang.decision.gang, members);
  return true;
}

// An autoscaler knows of no hold.
ExplainedGang GangExplainer::decide(const GangKey& gang, std::span<const PodPtr> members) {
  const GangHoldPtr hold = likely_hold();
  ExplainedGang explained{decide_gang(cluster_, schedulers_, gang, members)};
  if (!grow_for(explained, members) && hold && was_refused(*members.front())) {
    cluster_.set_gang_hold(hold);
    explained.decision = decide_gang(cluster_, schedulers_, gang, members);
  }
  explained.victims = victims_by_member(cluster_, explained.decision);
  if (explained.decision.outcome == GangDecision::Outcome::NoRoom)
    explained.hold = hold ? hold : plan_hold(gang, members);
  return explained;
}

Map<Symbol, ExplainedPod> GangExplainer::explain_members(std::span<const PodPtr> members,
                                                         FunctionRef<bool(const PodPtr&)> is_asked,
                                                         ExplainAlone explain_alone) {
  likely_hold();
  const Cluster::Transaction transaction(cluster_);
  create_claims_of(cluster_, members);
  const auto gang = std::make_shared<const ExplainedGang>(decide(gang_of(*members.front()), members));
  const bool fits = gang->decision.outcome == GangDecision::Outcome::Placed;
  Map<Symbol, ExplainedPod> all;
  const auto add = [&](const PodPtr& pod, const Symbol& planned_node) -> ExplainedPod& {
    const auto planned = std::make_shared<Pod>(*pod);
    if (!planned_node.empty()) planned->status.nominated_node = planned_node;
    ExplainedPod& explained = all[pod->meta.name] =
        explain_alone(planned, fits && !cluster_.gang_hold() ? &autoscaler_ : nullptr);
    explained.pod = pod;
    explained.gang = gang;
    return explained;
  };

  // In a gang that fits, each follows those that are placed before it.
  Map<Symbol, const PodPtr*> by_name;
  for (const PodPtr& pod : members) by_name[pod->meta.name] = &pod;
  Map<Symbol, Symbol> nominations;
  for (const Placement& each : gang->decision.placements) {
    nominations[each.pod->meta.name] = each.node;
    if (!fits) continue;
    if (const PodPtr& pod = *by_name.at(each.pod->meta.name); is_asked(pod)) add(pod, each.node);
    cluster_.assume(each);
  }
  for (const PodPtr& pod : members) {
    if (!is_asked(pod) || all.contains(pod->meta.name)) continue;
    ExplainedPod& explained = add(pod, {});
    if (!fits && !schedulers_.find(*pod)->is_gated(*pod))
      refuse_with_gang(*gang, lookup(nominations, pod->meta.name), explained);
  }
  return all;
}

ExplainedPod GangExplainer::explain(const PodPtr& pod, ExplainAlone explain_alone) {
  if (!explained_.contains(pod)) {
    const std::vector<PodPtr>* waiting = lookup(waiting_, gang_of(*pod));
    std::vector<PodPtr> all = waiting != nullptr ? *waiting : std::vector<PodPtr>();
    const bool is_stored = std::ranges::count(all, pod) > 0;
    if (!is_stored) {
      std::erase_if(all, [&](const PodPtr& each) { return each->meta.name == pod->meta.name; });
      all.push_back(pod);
    }
    const auto is_asked = [&](const PodPtr& each) {
      return each == pod || (is_stored && subjects_.contains(each));
    };
    for (auto& [name, explained] : explain_members(all, is_asked, explain_alone)) {
      const PodPtr member = explained.pod;
      explained_.insert_or_assign(member, std::move(explained));
    }
  }
  return std::move(explained_.extract(pod).mapped());
}

// An autoscaler sees room where it is held, and adds none.
ExplainedPod GangExplainer::explain_beside_hold(const PodPtr& pod, ExplainAlone explain_alone) {
  ExplainedPod free = explain_alone(pod, &autoscaler_);
  if (!pod->node_name.empty() || !free.is_schedulable() || free.new_node || !likely_hold()) return free;
  const Cluster::Transaction transaction(cluster_);
  cluster_.set_gang_hold(likely_hold());
  ExplainedPod held = explain_alone(pod, nullptr);
  if (held.is_schedulable()) return held;
  ExplainedPod& shown = was_refused(*pod) ? held : free;
  shown.held_by = likely_hold();
  return std::move(shown);
}

}  // namespace berth::analysis
