// The harness's part that scenarios are written in.
#include "base/format.h"
#include "verify/harness.h"

namespace berth::verify {
namespace {

// For a scheduler that has tried a gated pod to say so.
constexpr Duration kStatusLag = std::chrono::milliseconds(500);

}  // namespace

// Overrides scale an amount and injected containers add to it. Scaling again and again undoes either.
PodSize Harness::size_for(PodSize admitted) {
  constexpr int kMostRounds = 5;
  PodSize ask = at_least(admitted, least_);
  const auto corrected = [](int64_t asked, int64_t got, int64_t wanted) {
    return wanted > 0 && got > 0 ? static_cast<int64_t>(__int128_t{asked} * wanted / got) : asked;
  };
  for (int round = 0; round < kMostRounds; ++round) {
    const Amounts got =
        demand_of(*prepare({.role = "sized", .cpu = ask.cpu, .memory = ask.memory}).admitted).to_fit();
    const PodSize next =
        at_least({corrected(ask.cpu, amount_of(got, resource::cpu()), admitted.cpu),
                  corrected(ask.memory, amount_of(got, resource::memory()), admitted.memory)},
                 least_);
    if (next == ask) break;
    ask = next;
  }
  return ask;
}

int64_t Harness::share_of_free_cpu(const ArenaNode& node, int64_t percent) {
  return size_for({.cpu = node.free_cpu * percent / 100}).cpu;
}

Probe Harness::prepare_to_bind(const TestPod& pod, const ArenaNode& node) {
  const auto premise = [this, name = node.name, selected = nodes_selected_by(pod)](const PodPtr& stored) {
    for (const Symbol& other : selected) {
      if (other != name && !predictor_.fits(stored, std::array{other}))
        return Complaint(other.str() + " would take a pod that it was set up to refuse");
    }
    return predictor_.fits(stored, std::array{name});
  };
  return prepare(pod, "bound to " + node.name.str(), premise);
}

void Harness::judge(const Probe& probe, const Landing& landing, bool is_right) {
  if (!is_right || landing.disturbance) blame(probe, landing);
}

PodPtr Harness::place(TestPod pod, const ArenaNode& node) {
  pod.on = node.side;
  const Probe probe = prepare_to_bind(pod, node);
  const Landing landing = submit(probe);
  if (landing.node.empty()) blame(probe, landing);
  placed_.push_back(landing.pod->meta.name);
  const Amounts requested = demand_of(*landing.pod).requested;
  for (Amount& added : std::ranges::find(evidence_.nodes, node.name, &NodeFigures::name)->added)
    added.value += amount_of(requested, added.resource);
  return run_.mirror.own_pod(landing.pod->meta.name)->pod;
}

void Harness::expect_bound(const TestPod& pod, const ArenaNode& node) {
  const Probe probe = prepare_to_bind(pod, node);
  const Landing landing = submit(probe);
  judge(probe, landing, landing.node == node.name);
  remove(landing.pod);
}

void Harness::expect_refused(const TestPod& pod, std::string_view cause) {
  const std::vector<Symbol> selected = nodes_selected_by(pod);
  Probe probe = prepare(pod, fmt::format("Pending for \"{}\"", cause), [&](const PodPtr& stored) {
    return predictor_.fails_only_for(stored, selected, cause);
  });
  probe.cause = cause;
  const Landing landing = submit(probe);
  if (run_.mirror.own_pod(landing.pod->meta.name)->was_nominated &&
      landing.pod->spec->preemption_policy == PreemptionPolicy::Never) {
    throw Halt{Halt::Kind::Wrong,
               fmt::format("{} may not preempt, but a node was nominated for it", landing.pod->meta.name)};
  }
  const bool gives_cause = nodes_refused_for(landing.refusal, cause) >= std::ssize(selected);
  const bool in_other_words = landing.node.empty() && !landing.refusal.starts_with("0/");
  if (!gives_cause && in_other_words && !landing.disturbance) {
    throw Halt{Halt::Kind::Impossible,
               fmt::format("the cause cannot be told from the scheduler's words: {}", landing.refusal)};
  }
  judge(probe, landing, gives_cause);
  remove(landing.pod);
}

// The API server will not bind a gated pod, so a scheduler that ignores gates shows in the errors that it
// reports. By the time that it has bound two later pods, it has been past the gated one.
void Harness::expect_gated(const TestPod& pod, const ArenaNode& node) {
  Probe probe = prepare_to_bind(pod, node);
  probe.expected = "left alone, and without its gate " + probe.expected;
  await_premise(probe);
  const PodPtr gated = create(probe);
  std::vector<NodeVerdict> explanation = explanation_;
  if (gated->spec->scheduling_gates.empty())
    throw Halt{Halt::Kind::Impossible, "the API server drops scheduling gates"};
  for (const char* role : {"control", "second-control"}) expect_bound({.role = role}, node);

  const OwnPod* own = run_.mirror.own_pod(gated->meta.name);
  explanation_ = std::move(explanation);
  if (own != nullptr &&
      run_.api.wait([own] { return own->refusal || !own->pod->node_name.empty(); }, kStatusLag)) {
    const Landing early{gated, own->pod->node_name, own->refusal.value_or("")};
    record(probe, early);
    throw Halt{Halt::Kind::Wrong,
               fmt::format("{} still had its gate, but {}", gated->meta.name, early.text())};
  }
  const ClusterMirror::Mark since = run_.mirror.mark();
  run_.workspace.remove_gates(gated->meta.name);
  const Landing landing = follow(probe, gated, since);
  judge(probe, landing, landing.node == node.name);
}

void Harness::expect_preemption(const TestPod& pod, const PodPtr& victim, const PodPtr& spared) {
  const std::array node{victim->node_name};
  const auto needs_just_the_victim = [&](const PodPtr& stored) {
    Cluster& cluster = run_.mirror.cluster();
    const Cluster::Transaction transaction(cluster);
    cluster.put(victim);
    cluster.put(spared);
    if (Complaint complaint = predictor_.fails_only_for(stored, node, "Insufficient")) return complaint;
    cluster.erase(Kind::Pod, victim->meta.key());
    return predictor_.fits(stored, node);
  };
  const Probe probe =
      prepare(pod, fmt::format("bound to {} in place of {} alone", node[0], victim->meta.name),
              needs_just_the_victim);
  await_premise(probe);
  placed_.clear();
  Landing landing = submit(probe);
  const OwnPod& evicted = *run_.mirror.own_pod(victim->meta.name);
  const OwnPod& kept = *run_.mirror.own_pod(spared->meta.name);
  const bool by_preemption =
      evicted.pod->status.preempted || run_.mirror.own_pod(landing.pod->meta.name)->was_nominated;
  if ((evicted.gone && !by_preemption) || evicted.pod->is_finished())
    landing.disturbance = victim->meta.name.str() + " ended without being preempted";
  if (kept.gone && !kept.pod->status.preempted)
    landing.disturbance = "someone deleted " + spared->meta.name.str();
  judge(probe, landing, !landing.node.empty() && evicted.gone && !kept.gone);
}

}  // namespace berth::verify
