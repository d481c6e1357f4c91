#include "simulation/simulate.h"

#include "api/core/pod_signature.h"
#include "base/format.h"
#include "base/prefetch.h"
#include "cluster/cluster.h"
#include "engine/victims.h"
#include "simulation/claims.h"
#include "simulation/displacement.h"
#include "simulation/gangs.h"
#include "simulation/kubelet.h"
#include "simulation/prefetch_pod.h"
#include "simulation/resource_claims.h"

namespace berth::simulation {
namespace {

bool newcomers_could_help(const Failure& failure) {
  return std::ranges::any_of(failure.rejections.entries(), [](const Tally::Entry& entry) {
    return entry.reason.code->wake.has(ClusterEvent::PodArrived);
  });
}

// Whether the engine reads the same of both, so that on the same cluster they fail alike.
bool fail_alike(const Cluster& cluster, const Pod& a, const Pod& b) {
  const auto is_plain = [&cluster](const Pod& pod) {
    return pod.status.nominated_node.empty() && pod.status.containers.is_default() &&
           !cluster.nominations().contains(pod.meta.key());
  };
  return PodSignature::of(a).is_of(b) && is_plain(a) && is_plain(b);
}

void prefetch_after_first(std::span<const PodPtr> pods) {
  if (pods.size() <= 6) return;
  prefetch_line(&pods[std::min<size_t>(16, pods.size() - 1)]);
  prefetch(pods[6].get());
  prefetch_parts(*pods[5]);
  prefetch_list(*pods[4]);
  prefetch_container(*pods[3]);
  prefetch_requests(*pods[2]);
}

// Returns whether any is in a gang. It reads each pod once, since most are far from the CPU's cache.
bool put_in_order(std::vector<PodPtr>& pods) {
  const auto rank = [](const PodPtr& pod) { return std::pair(!pod->node_name.empty(), pod->priority()); };
  constexpr size_t kAhead = 12;
  bool is_in_order = true;
  bool has_gangs = false;
  for (size_t index = 0; index < pods.size(); ++index) {
    if (index + 2 * kAhead < pods.size()) {
      prefetch_line(&pods[index + 2 * kAhead]->spec);
      prefetch_line(&pods[index + 2 * kAhead]->node_name);
      prefetch_line(&pods[index + kAhead]->spec->priority);
      prefetch_line(&pods[index + kAhead]->spec->gang);
    }
    is_in_order &= index == 0 || rank(pods[index - 1]) >= rank(pods[index]);
    has_gangs |= !pods[index]->spec->gang.empty();
  }
  if (!is_in_order) std::ranges::stable_sort(pods, std::greater(), rank);
  return has_gangs;
}

class Simulator {
 public:
  Simulator(Cluster& cluster, Schedulers& schedulers) : cluster_(cluster), schedulers_(schedulers) {}

  Simulation run(std::vector<PodPtr> pods, const Meter& meter) {
    std::vector<GangKey> started = put_in_order(pods) ? gather_gangs(pods) : std::vector<GangKey>();
    const auto count = std::ssize(pods);
    result_.pods.reserve(count);
    cluster_.expect_pods(count);
    for (int64_t index = 0; index < count; ++index) {
      PodPtr& pod = pods[index];
      if (pod->node_name.empty() && !started.empty()) complete_gangs(std::exchange(started, {}));
      meter("Placing pods", index, count);
      prefetch_after_first(std::span(pods).subspan(index));
      if (result_.pods.size() + 2 < result_.pods.capacity())
        prefetch(result_.pods.data() + result_.pods.size() + 2);
      if (index + 1 < count) cluster_.expect_next(pods[index + 1]);
      is_member(*pod) ? take_turn(pod) : attempt({std::move(pod)});
    }
    bool has_retried = false;
    while (retry_gangs() || retry_helped() || provision()) has_retried = true;
    if (has_retried) std::erase_if(result_.pods, [](const Outcome& outcome) { return !outcome.pod; });
    return std::move(result_);
  }

 private:
  struct Failed {
    size_t position;  // of its outcome
    bool newcomers_could_help;
    // The two counts when it failed.
    uint64_t placed;
    uint64_t freed;
  };

  struct WaitingGang {
    std::vector<PodPtr> members;  // that are yet to be tried; once it is decided, the next is the last
    size_t turns_left = 0;
    bool is_decided = false;
    bool is_noted = false;  // as not judged
    std::optional<size_t> placed_when_whole;
  };
  struct FailedGang {
    GangKey key;
    std::vector<size_t> positions;
    bool newcomers_could_help;
    uint64_t placed;
    uint64_t freed;
  };

  bool is_member(const Pod& pod) {
    return !pod.spec->gang.empty() && pod.node_name.empty() && schedulers_.find(pod) != nullptr;
  }

  // Returns those that have started, and lack their minimum.
  std::vector<GangKey> gather_gangs(std::span<const PodPtr> pods) {
    std::vector<GangKey> started;
    for (const PodPtr& pod : pods) {
      if (!is_member(*pod)) continue;
      WaitingGang& gang = gangs_[gang_of(*pod)];
      if (gang.turns_left++ == 0 && !cluster_.gangs().placed(gang_of(*pod)).empty() &&
          !goes_alone(cluster_, pod))
        started.push_back(gang_of(*pod));
      gang.members.push_back(pod);
    }
    return started;
  }

  void complete_gangs(const std::vector<GangKey>& started) {
    for (const GangKey& key : started) decide_whole(key, gangs_.at(key));
  }

  void decide_whole(const GangKey& key, WaitingGang& gang) {
    if (std::exchange(gang.is_decided, true)) return;
    if (!goes_alone(cluster_, gang.members.front())) gang.members = attempt_gang(key, gang.members);
    std::ranges::reverse(gang.members);
  }

  // A gang ranks with its lowest member. Those beyond the minimum have its last turns, one each.
  void take_turn(const PodPtr& member) {
    WaitingGang& gang = gangs_.at(gang_of(*member));
    --gang.turns_left;
    if (!gang.is_decided && member->priority() > gang.members.back()->priority() &&
        !goes_alone(cluster_, gang.members.front()))
      return;
    decide_whole(gang_of(*member), gang);
    while (gang.members.size() > gang.turns_left) {
      attempt({gang.members.back()});
      gang.members.pop_back();
    }
  }

  // Whether it has its minimum may show only in all its waiting members together.
  bool needs_fellows(const PodPtr& pod) {
    if (!is_member(*pod) || goes_alone(cluster_, pod)) return false;
    const WaitingGang& gang = gangs_.at(gang_of(*pod));
    return !gang.placed_when_whole || cluster_.gangs().placed(gang_of(*pod)).size() < *gang.placed_when_whole;
  }

  // Returns the members that are still to be tried by themselves.
  std::vector<PodPtr> attempt_gang(const GangKey& key, const std::vector<PodPtr>& members) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(members.size());
    for (const PodPtr& pod : members) create_claims(outcomes.emplace_back(Outcome{pod}));
    GangDecision decision = decide_gang(cluster_, schedulers_, key, members);
    while (!decision.has_plan() && gives_up_devices(decision.refusal))
      decision = decide_gang(cluster_, schedulers_, key, members);
    result_.decisions += std::max(decision.fit - decision.present, 1);
    if (decision.has_plan()) return place_gang(decision, std::move(outcomes));
    refuse_gang(decision, std::move(outcomes));
    return {};
  }

  std::vector<PodPtr> place_gang(const GangDecision& decision, std::vector<Outcome> outcomes) {
    Map<Symbol, const Placement*> placement_of;
    const Map<Symbol, std::vector<Victim>> victims = victims_by_member(cluster_, decision);
    for (const Placement& each : decision.placements) placement_of[each.pod->meta.name] = &each;
    std::vector<PodPtr> others;
    for (Outcome& outcome : outcomes) {
      const Placement* const* placement = lookup(placement_of, outcome.pod->meta.name);
      if (placement == nullptr) {
        others.push_back(outcome.pod);
        continue;
      }
      outcome.node = (*placement)->node;
      outcome.devices = (*placement)->devices;
      outcome.choice = 1;
      outcome.placed_with_gang = true;
      const std::vector<Victim>* own = lookup(victims, outcome.pod->meta.name);
      for (const Victim& victim : own != nullptr ? *own : std::span<const Victim>()) evict(victim, outcome);
      result_.pods.push_back(std::move(outcome));
    }
    for (const PodPtr& other : decision.displaced) cluster_.nominate(other, {});
    for (const Placement& each : decision.placements) {
      drop_nomination(each.pod);
      cluster_.assume(each);
      std::ranges::copy(each.volumes, std::back_inserter(choices_));
    }
    gangs_.at(decision.gang).placed_when_whole = cluster_.gangs().placed(decision.gang).size();
    ++placed_;
    freed_ += decision.victims.empty() ? 0 : 1;
    return others;
  }

  void refuse_gang(const GangDecision& decision, std::vector<Outcome> outcomes) {
    const std::optional<Failure>& failure = decision.refusal.failure;
    if (decision.outcome != GangDecision::Outcome::VictimsLeaving) {
      for (const Outcome& outcome : outcomes) drop_nomination(outcome.pod);
    }
    FailedGang failed{decision.gang, {}, failure && newcomers_could_help(*failure), placed_, freed_};
    std::string message = decision.message();
    if (const Pod& first = *outcomes.front().pod; has_unknown_group(cluster_, first)) {
      message = fmt::format("gang {} waits for its PodGroup, which the input lacks", decision.gang.gang.name);
      if (!std::exchange(gangs_.at(decision.gang).is_noted, true))
        result_.not_judged.push_back(unknown_group(first));
    }
    for (Outcome& outcome : outcomes) {
      Engine& engine = *schedulers_.find(*outcome.pod);
      outcome.waits_for_gang = !engine.is_gated(*outcome.pod);
      outcome.message = outcome.waits_for_gang ? message : engine.decide(outcome.pod).message();
      if (outcome.claim_refusal) outcome.message += "; " + outcome.claim_refusal->message;
      failed.positions.push_back(result_.pods.size());
      result_.pods.push_back(std::move(outcome));
    }
    failed_gangs_.push_back(std::move(failed));
  }

  // Returns whether any was tried.
  bool retry_gangs() {
    bool tried = false;
    for (FailedGang& failed : std::exchange(failed_gangs_, {})) {
      if (failed.freed == freed_ && (!failed.newcomers_could_help || failed.placed == placed_)) {
        failed_gangs_.push_back(std::move(failed));
        continue;
      }
      std::vector<PodPtr> members;
      for (const size_t position : failed.positions)
        members.push_back(std::exchange(result_.pods[position], {}).pod);
      for (PodPtr& other : attempt_gang(failed.key, members)) attempt({std::move(other)});
      tried = true;
    }
    return tried;
  }

  bool gives_up_devices(const Decision& decision) {
    if (!decision.failure || !decision.failure->deallocate) return false;
    deallocate(cluster_, *decision.failure->deallocate);
    ++freed_;
    return true;
  }

  void create_claims(Outcome& outcome) {
    if (outcome.pod->spec->resource_claims.empty()) return;
    std::optional<Refusal> refusal = create_resource_claims(cluster_, *outcome.pod);
    outcome.claim_refusal = refusal ? std::make_shared<Refusal>(std::move(*refusal)) : nullptr;
  }

  void attempt(Outcome&& outcome) {
    Engine* engine = schedulers_.find(*outcome.pod);
    if (engine == nullptr) return result_.not_judged.push_back(other_scheduler(*outcome.pod));
    // Its gang may have been evicted since it first failed.
    if (needs_fellows(outcome.pod) && attempt_gang(gang_of(*outcome.pod), {outcome.pod}).empty()) return;
    create_claims(outcome);
    if (!outcome.pod->node_name.empty()) return hand_to_kubelet(*engine, std::move(outcome));
    if (fails_as_last(*outcome.pod)) return repeat_failure(std::move(outcome));
    ++result_.decisions;
    std::vector<Placement> mirrors;
    Decision decision = engine->decide(outcome.pod);
    while (gives_up_devices(decision)) decision = engine->decide(outcome.pod);
    while (decision.failure && decision.failure->preemption.outcome == Preemption::Outcome::Planned) {
      const Preemption& plan = decision.failure->preemption;
      for (const Victim& victim : plan.victims) {
        if (is_mirror(*victim.pod)) mirrors.push_back({victim.pod, plan.node});
      }
      decision = engine->decide(preempt(plan, outcome));
    }
    if (!decision.failure || decision.nomination() == Symbol()) drop_nomination(outcome.pod);
    for (const Placement& mirror : mirrors) restore(mirror);
    if (!mirrors.empty() && !decision.failure &&
        is_refused_by_kubelet(*engine, decision.placement.node, outcome))
      return result_.pods.push_back(std::move(outcome));
    if (!decision.failure) {
      cluster_.assume(decision.placement);
      std::ranges::copy(decision.placement.volumes, std::back_inserter(choices_));
      outcome.devices = std::move(decision.placement.devices);
      ++placed_;
    } else if (!decision.failure->gated || outcome.claim_refusal) {
      failed_.push_back({result_.pods.size(), newcomers_could_help(*decision.failure), placed_, freed_});
    }
    outcome.node = std::move(decision.placement.node);
    outcome.choice = decision.feasible;
    // Any pod that leaves may free the quota for a claim.
    outcome.awaited = decision.failure && !outcome.claim_refusal
                          ? awaited_room(cluster_, *engine, outcome.pod, *decision.failure)
                          : nullptr;
    outcome.message = decision.message();
    if (outcome.claim_refusal && decision.failure) outcome.message += "; " + outcome.claim_refusal->message;
    result_.pods.push_back(std::move(outcome));
  }

  // To delete a mirror pod does not stop its static pod. That of a node which a what-if adds names no node.
  void restore(const Placement& mirror) {
    if (mirror.pod->node_name.empty()) return cluster_.assume(mirror);
    cluster_.put(mirror.pod);
  }

  // For a critical pod the kubelet makes room by itself.
  bool is_refused_by_kubelet(Engine& engine, const Symbol& node, Outcome& outcome) {
    constexpr int32_t kLeastCriticalPriority = 2'000'000'000;
    if (outcome.pod->priority() >= kLeastCriticalPriority) return false;
    const auto bound = std::make_shared<Pod>(*outcome.pod);
    bound->node_name = node;
    const std::string objection = kubelet_objection(cluster_, engine, bound);
    if (objection.empty()) return false;
    // Tenants read this through the webhook, so it does not name the other pod.
    outcome.message = "it preempts a mirror pod, whose static pod goes on running, so " + objection;
    outcome.refused_by_kubelet = true;
    return true;
  }

  bool fails_as_last(const Pod& pod) const {
    if (failed_.empty() || failed_.back().position + 1 != result_.pods.size()) return false;
    const Outcome& last = result_.pods.back();
    return last.pod && last.victims.empty() && failed_.back().freed == freed_ &&
           fail_alike(cluster_, *last.pod, pod);
  }

  void repeat_failure(Outcome outcome) {
    failed_.push_back(failed_.back());
    failed_.back().position = result_.pods.size();
    outcome.message = result_.pods.back().message;
    outcome.awaited = result_.pods.back().awaited;
    result_.pods.push_back(std::move(outcome));
  }

  void hand_to_kubelet(Engine& engine, Outcome outcome) {
    outcome.message = kubelet_objection(cluster_, engine, outcome.pod);
    if (outcome.message.empty()) {
      outcome.node = outcome.pod->node_name;
      cluster_.assume({outcome.pod, outcome.node});
    }
    result_.pods.push_back(std::move(outcome));
  }

  void evict(const Victim& victim, Outcome& preemptor) {
    if (cluster_.pods().find(victim.pod->meta.key())->assumed && !is_mirror(*victim.pod))
      take_back(*victim.pod, *preemptor.pod);
    remove_victim(cluster_, *victim.pod);
    preemptor.victims.push_back(victim);
  }

  // Returns the pod with its nomination.
  PodPtr preempt(const Preemption& plan, Outcome& outcome) {
    for (const Victim& victim : plan.victims) evict(victim, outcome);
    for (const PodPtr& other : plan.displaced) cluster_.nominate(other, {});
    ++freed_;
    auto nominated = std::make_shared<Pod>(*outcome.pod);
    nominated->status.nominated_node = plan.node;
    return nominated;
  }

  // A pod that was tried again can preempt one that this run placed.
  void take_back(const Pod& victim, const Pod& preemptor) {
    for (Outcome& outcome : result_.pods) {
      if (!outcome.pod || outcome.pod->meta.name != victim.meta.name ||
          outcome.pod->meta.ns != victim.meta.ns)
        continue;
      outcome.devices.clear();
      outcome.message = "placed on " + std::exchange(outcome.node, {}).str() + ", then preempted by " +
                        preemptor.meta.key().text();
    }
  }

  void drop_nomination(const PodPtr& pod) {
    if (cluster_.nominations().empty() || !cluster_.nominations().contains(pod->meta.key())) return;
    cluster_.nominate(pod, {});
    ++freed_;
  }

  // A provisioner is slower than the scheduler, so it acts once the pods have had their turn. Returns whether
  // that frees any of them from the first one's node.
  bool provision() {
    bool any = false;
    for (const VolumeChoice& choice : std::exchange(choices_, {}))
      any |= provision_if_shared(cluster_, choice);
    freed_ += any ? 1 : 0;
    return any;
  }

  // Returns whether any pod was tried.
  bool retry_helped() {
    bool tried = false;
    for (const Failed& failed : std::exchange(failed_, {})) {
      if (failed.freed != freed_ || (failed.newcomers_could_help && failed.placed != placed_)) {
        attempt(std::exchange(result_.pods[failed.position], {}));
        tried = true;
      } else {
        failed_.push_back(failed);
      }
    }
    return tried;
  }

  Cluster& cluster_;
  Schedulers& schedulers_;
  Simulation result_;
  std::vector<Failed> failed_;
  Map<GangKey, WaitingGang> gangs_;
  std::vector<FailedGang> failed_gangs_;
  std::vector<VolumeChoice> choices_;  // that no provisioner has seen yet
  uint64_t placed_ = 0;
  uint64_t freed_ = 0;  // times that room was given up
};

}  // namespace

int Simulation::pending() const {
  return static_cast<int>(
      std::ranges::count_if(pods, [](const Outcome& outcome) { return outcome.node.empty(); }));
}

Simulation simulate(Cluster& cluster, Schedulers& schedulers, std::vector<PodPtr> pods, const Meter& meter) {
  return Simulator(cluster, schedulers).run(std::move(pods), meter);
}

}  // namespace berth::simulation
