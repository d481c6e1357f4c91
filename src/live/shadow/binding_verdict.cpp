#include "live/shadow/binding_verdict.h"

#include <cassert>

#include "live/shadow/counting_rules.h"

namespace berth::live {
namespace {

// A score raises no alarm, so it is confirmed against the usual lag and not the worst.
constexpr Duration kUsualWatchLag = std::chrono::seconds(1);
constexpr size_t kMostRivalNodes = 16;

BindingVerdict unsure_for(ShadowDoubt doubt) { return {ShadowVerdict::Unsure, doubt}; }

NodeVerdict verdict_on(const BindingComparison& comparison, const PodPtr& pod, const Symbol& node) {
  const NodeTable& nodes = comparison.observed.cluster().nodes();
  NodeSet only(nodes.capacity());
  only.insert(nodes.find(node));
  return std::move(comparison.engine.verdicts(pod, only).front());
}

NodeVerdict verdict_of_scores(ScoredNode scored) {
  const int64_t total = total_of(scored.scores);
  return {.name = scored.node, .scores = std::move(scored.scores), .total = total};
}

bool reads_storage_or_devices(const WakeEvents& wake) {
  using enum ClusterEvent;
  return (wake.events & ~events_of({NodeChanged, NodeRemoved, PodArrived, PodLeft, Selection})) != 0;
}

bool has_term_for(const std::vector<PodAffinityTerm>& terms, const Pod& owner, const Pod& other,
                  const ObjectStore& objects) {
  return std::ranges::any_of(terms, [&](const PodAffinityTerm& term) {
    return PodTerm::of(term, owner.meta.ns).matches(other.meta, objects);
  });
}

// Whether one could keep the other off a node that is not its own.
bool conflict_at_a_distance(const Pod& one, const Pod& other, const ObjectStore& objects) {
  return has_term_for(one.spec->pod_anti_affinity->required, one, other, objects) ||
         has_term_for(other.spec->pod_anti_affinity->required, other, one, objects) ||
         (one.meta.ns == other.meta.ns && binds_slowly(one) && binds_slowly(other));
}

// Leaves only the pods that the scheduler must have counted. Those that it bound itself stay, whatever the
// order: if several pods cannot be together, whichever was decided last broke the rule.
void remove_doubtful_pods(Cluster& cluster, const DecisionWindow& window, bool on_all_nodes) {
  std::vector<ObjectKey> doubtful;
  for (const auto& [key, nomination] : cluster.nominations()) {
    if (nomination.node == window.node()) doubtful.push_back(key);
  }
  for (const PodInfo* other : cluster.nodes().pods(cluster.nodes().find(window.node()))) {
    if (window.presence(*other) == Presence::Possible) doubtful.push_back(other->meta().key());
  }
  if (on_all_nodes) {
    cluster.pods().for_each([&](const PodInfo& other) {
      const Symbol& node = other.pod->node_name;
      if (node != window.node() && conflict_at_a_distance(window.pod(), *other.pod, cluster.objects()) &&
          (window.presence(other) == Presence::Possible || !window.keeps_labels(node)))
        doubtful.push_back(other.meta().key());
    });
  }
  for (const ObjectKey& key : doubtful) cluster.erase(Kind::Pod, key);
}

// Keeps the reasons that hold on every version of the node, without the doubtful pods.
void keep_lasting(const BindingComparison& comparison, const DecisionWindow& window,
                  std::vector<ExplainedReason>& reasons) {
  Cluster& cluster = comparison.observed.cluster();
  const bool on_all_nodes = std::ranges::any_of(reasons, [](const ExplainedReason& each) {
    return each.reason.code->wake.about_labels || reads_storage_or_devices(each.reason.code->wake);
  });
  const Cluster::Transaction trial(cluster);
  remove_doubtful_pods(cluster, window, on_all_nodes);
  for (const NodePtr& version : window.versions(window.node())) {
    if (reasons.empty()) break;
    cluster.put(version);
    const NodeVerdict lenient = verdict_on(comparison, window.waiting().pod, window.node());
    std::erase_if(reasons, [&lenient](const ExplainedReason& each) {
      return std::ranges::none_of(lenient.reasons, [&each](const ExplainedReason& other) {
        return other.reason.code->name == each.reason.code->name &&
               other.reason.subject == each.reason.subject;
      });
    });
  }
}

// Any kind but these, so that a kind which is new to the scheduler counts.
bool is_storage_or_device(const KindInfo& kind) {
  using enum Kind;
  constexpr std::array kOthers{
      Namespace, Node, Pod, Service, ReplicationController, ReplicaSet, StatefulSet, PodDisruptionBudget};
  return kind.reader == KindInfo::Reader::Scheduler && std::ranges::count(kOthers, kind.kind) == 0;
}

// Whether the reason rests on an object, neither pod nor node, that the scheduler may have seen otherwise.
bool rests_on_changed_object(const DecisionWindow& window, const WakeEvents& wake) {
  const ObservedCluster& observed = window.observed();
  // The server may keep claims from us, or serve them in another version.
  if (wake.has(ClusterEvent::DeviceClaim) && observed.cluster().objects().all(Kind::ResourceClaim).empty())
    return true;
  if (wake.has(ClusterEvent::Selection) && observed.reads_namespaces() && window.has_changed(Kind::Namespace))
    return true;
  if (!reads_storage_or_devices(wake)) return false;
  return std::ranges::any_of(all_kinds(), [&window](const KindInfo& each) {
    return is_storage_or_device(each) &&
           (window.has_changed(each.kind) || window.observed().has_unreadable(each.kind));
  });
}

// For a reason that a pod which arrives can lift. If one that leaves can too, it is about a balance.
bool surely_miscounted(const DecisionWindow& window, const Reason& reason) {
  if (window.is_quiet()) return true;
  if (reason.code->wake.events == kAllEvents || !window.keeps_labels(window.node())) return false;
  return reason.preemption_may_help() ? surely_breaks_spread(window) : surely_breaks_affinity(window);
}

BindingVerdict confirm_infeasible(const BindingComparison& comparison, BindingVerdict first) {
  const DecisionWindow window(comparison.observed, comparison.max_lag);
  if (!window.is_watched()) return unsure_for(ShadowDoubt::Unwatched);
  if (window.waiting().edited) return unsure_for(ShadowDoubt::PodOrder);
  ShadowDoubt doubt =
      window.changed_nodes().contains(window.node()) ? ShadowDoubt::NodeChange : ShadowDoubt::PodOrder;
  std::vector<ExplainedReason> lasting;
  std::vector<ExplainedReason> miscounted;
  for (ExplainedReason& each : first.bound.reasons) {
    const WakeEvents& wake = each.reason.code->wake;
    if (rests_on_changed_object(window, wake)) {
      doubt = ShadowDoubt::ObjectChange;
    } else if (!wake.has(ClusterEvent::PodArrived)) {
      lasting.push_back(std::move(each));
    } else if (!window.saw_all_pods()) {
      doubt = ShadowDoubt::Unwatched;
    } else if (surely_miscounted(window, each.reason)) {
      miscounted.push_back(std::move(each));
    }
  }
  if (!lasting.empty()) keep_lasting(comparison, window, lasting);
  std::ranges::move(miscounted, std::back_inserter(lasting));
  if (lasting.empty()) return unsure_for(doubt);
  first.bound.reasons = std::move(lasting);
  return first;
}

// Whether the other pod, wherever it is, moves the pod's scores.
bool moves_scores(const Pod& pod, const Pod& other, const ObjectStore& objects) {
  const auto prefers = [&objects](const Pod& owner, const Pod& target) {
    const auto matches = [&](const WeightedPodAffinityTerm& each) {
      return PodTerm::of(each.term, owner.meta.ns).matches(target.meta, objects);
    };
    return std::ranges::any_of(owner.spec->pod_affinity->preferred, matches) ||
           std::ranges::any_of(owner.spec->pod_anti_affinity->preferred, matches) ||
           has_term_for(owner.spec->pod_affinity->required, owner, target, objects);
  };
  if (prefers(pod, other) || prefers(other, pod) || conflict_at_a_distance(pod, other, objects)) return true;
  if (pod.meta.ns != other.meta.ns) return false;
  const auto selects = [&other](const std::optional<Selector>& selector) {
    return selector && selector->matches(*other.meta.labels);
  };
  if (!pod.spec->topology_spread->empty())
    return std::ranges::any_of(*pod.spec->topology_spread, selects, &TopologySpreadConstraint::selector);
  return std::ranges::any_of(
      std::array{Kind::Service, Kind::ReplicationController, Kind::ReplicaSet, Kind::StatefulSet},
      [&](Kind kind) {
        return std::ranges::any_of(objects.selecting(kind, pod.meta), selects, &SelectingObject::selector);
      });
}

// The nodes whose pods may have been otherwise at the decision. Nothing if that goes for any node's score.
std::optional<Set<Symbol>> disturbed_nodes(const DecisionWindow& window) {
  const ObservedCluster& observed = window.observed();
  const PodSignature signature = PodSignature::of(window.pod());
  Set<Symbol> nodes;
  bool all = false;
  const auto note = [&](const PodPtr& other, bool by_binding) {
    if (all || !other || other->meta.uid == window.pod().meta.uid) return;
    // Among replicas on one node, it does not matter which was first.
    if (by_binding && other->node_name == window.node() && signature.is_of(*other)) return;
    nodes.insert(other->node_name.empty() ? other->status.nominated_node : other->node_name);
    all = moves_scores(window.pod(), *other, observed.cluster().objects());
  };
  const Instant bound_at = observed.ahead().front().at;
  const uint64_t since = window.waiting().order;
  const std::deque<PodHistoryEntry>& history = observed.pod_history();
  for (auto change = history.rbegin(); change != history.rend() && change->order > since; ++change) {
    note(change->before, false);
    note(change->after, false);
  }
  for (const PodHistoryEntry& binding : observed.latest_bindings()) {
    if (binding.order > since && binding.at >= bound_at - window.lag()) note(binding.after, true);
  }
  for (const Observation& seen : observed.ahead()) {
    if (seen.at > bound_at + window.lag()) break;
    if (seen.kind == Kind::Pod && observed.waiting().contains(seen.key))
      note(as<Pod>(seen.object), observed.bound_by(seen) != nullptr);
  }
  return all ? std::nullopt : std::optional(std::move(nodes));
}

BindingVerdict confirm_outscored(const BindingComparison& comparison, BindingVerdict first) {
  const DecisionWindow window(comparison.observed, time_to_confirm(first, comparison.max_lag));
  if (!window.is_watched() || !window.saw_all_pods()) return unsure_for(ShadowDoubt::Unwatched);
  if (window.changed_nodes().contains(window.node())) return unsure_for(ShadowDoubt::NodeChange);
  const std::optional<Set<Symbol>> disturbed = disturbed_nodes(window);
  if (window.waiting().edited || !disturbed || disturbed->contains(window.node()))
    return unsure_for(ShadowDoubt::PodOrder);
  ShadowDoubt doubt = ShadowDoubt::NodeChange;
  comparison.engine.decide(window.waiting().pod);
  for (ScoredNode& rival : comparison.engine.reasoning(kMostRivalNodes).best) {
    if (total_of(rival.scores) <= first.bound.total) break;
    if (window.changed_nodes().contains(rival.node)) continue;
    if (!disturbed->contains(rival.node) && !comparison.observed.has_unreadable(rival.node)) {
      first.preferred = verdict_of_scores(std::move(rival));
      return first;
    }
    doubt = ShadowDoubt::PodOrder;
  }
  return unsure_for(doubt);
}

}  // namespace

BindingVerdict first_verdict(const BindingComparison& comparison) {
  const ObservedCluster& observed = comparison.observed;
  const Observation& binding = observed.ahead().front();
  const PodPtr& pod = observed.bound_by(binding)->pod;
  const Symbol node = as<Pod>(binding.object)->node_name;
  if (binding.origin != Observation::Origin::Watch) return unsure_for(ShadowDoubt::Unwatched);
  if (observed.is_unreadable(binding.key) || observed.has_unreadable(node) ||
      !pod->spec->unknown_field.empty())
    return unsure_for(ShadowDoubt::NotJudged);
  if (observed.cluster().nodes().find(node) == kNoNode) return unsure_for(ShadowDoubt::NodeChange);

  NodeVerdict bound = verdict_on(comparison, pod, node);
  if (!bound.feasible()) {
    if (bound.reasons.front().reason.code->name == kOverBudget.name)
      return unsure_for(ShadowDoubt::NotJudged);
    return {.verdict = ShadowVerdict::Infeasible, .bound = std::move(bound)};
  }
  const Decision decision = comparison.engine.decide(pod);
  if (decision.placement.node == node) return {};
  if (decision.failure) return unsure_for(ShadowDoubt::NotJudged);
  // Its nominated node was not free when the scheduler tried it.
  if (decision.by_nomination) return unsure_for(ShadowDoubt::PodOrder);
  if (total_of(comparison.engine.reasoning(1).best.front().scores) <= bound.total) return {};
  if (comparison.extended) return unsure_for(ShadowDoubt::NotJudged);
  return {.verdict = ShadowVerdict::Outscored, .bound = std::move(bound)};
}

Duration time_to_confirm(const BindingVerdict& first, Duration max_lag) {
  if (first.verdict == ShadowVerdict::Infeasible) return max_lag;
  return first.verdict == ShadowVerdict::Outscored ? std::min(max_lag, kUsualWatchLag) : Duration();
}

BindingVerdict confirm_verdict(const BindingComparison& comparison, BindingVerdict first) {
  assert(first.verdict != ShadowVerdict::LeftPendingButFits);
  if (first.verdict == ShadowVerdict::Infeasible) return confirm_infeasible(comparison, std::move(first));
  if (first.verdict == ShadowVerdict::Outscored) return confirm_outscored(comparison, std::move(first));
  return first;
}

}  // namespace berth::live
