// The harness's part that creates a pod, follows it, and says whose fault its fate is.
#include "base/format.h"
#include "verify/harness.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

// Past this, a fresh start on other nodes is the better bet.
constexpr Duration kPremisePatience = 300ms;
// For a scheduler that has refused a pod to catch up with the cluster, and back off once or twice.
constexpr Duration kSecondThoughts = 4s;
// A pod that the scheduler has counted on a node shows there a little later.
constexpr Duration kBindingLag = 100ms;

bool is_final_refusal(const Probe& probe, const OwnPod& own, size_t nodes) {
  return !probe.cause.empty() && own.refusal &&
         std::cmp_greater_equal(nodes_refused_for(*own.refusal, probe.cause), nodes);
}

}  // namespace

std::string Landing::text() const {
  return node.empty() ? "was refused: " + refusal : "was bound to " + node.str();
}

Probe Harness::prepare(const TestPod& pod, std::string expected, Premise premise) {
  return {pod, run_.workspace.try_pod(pod, pod_prefix_ + pod.role, arena_), std::move(expected),
          std::move(premise)};
}

void Harness::await_premise(const Probe& probe) {
  Complaint complaint;
  const auto holds = [&] {
    return !(complaint = disturbance_since(run_.mirror.mark(), probe, probe.admitted));
  };
  if (!run_.api.wait(holds, kPremisePatience)) throw Halt{Halt::Kind::Disturbed, *complaint};
}

Landing Harness::submit(const Probe& probe) {
  await_premise(probe);
  const ClusterMirror::Mark since = run_.mirror.mark();
  return follow(probe, create(probe), since);
}

PodPtr Harness::create(const Probe& probe) {
  if (probe.definition.rank == PodRank::Preemptor) {
    const PodPtr lowest = run_.mirror.lowest_ranking_pod();
    if (lowest && lowest->priority() <= probe.admitted->priority()) {
      throw Halt{Halt::Kind::Impossible, fmt::format("no preemptor can rank below {}, of priority {}",
                                                     lowest->meta.key().text(), lowest->priority())};
    }
  }
  explanation_ = predictor_.explain(probe.admitted, nodes_selected_by(probe.definition));
  const std::string name = fmt::format("{}{}-{}", pod_prefix_, probe.definition.role, ++pods_made_);
  return run_.workspace.create_pod(probe.definition, name, arena_);
}

Landing Harness::follow(const Probe& probe, const PodPtr& pod, ClusterMirror::Mark since) {
  await_verdict(probe, pod, since);
  const std::vector<Symbol> selected = nodes_selected_by(probe.definition);
  for (const Symbol& node : selected) run_.mirror.catch_up_with(node);

  const OwnPod& own = *run_.mirror.own_pod(pod->meta.name);
  Landing landing{pod, own.pod->node_name};
  landing.disturbance = disturbance_since(since, probe, pod);
  if (landing.node.empty()) landing.refusal = own.refusal.value_or("");
  if (landing.node.empty() && own.pod->status.scheduled->reason == "SchedulerError")
    landing.disturbance = "the scheduler met an error: " + landing.refusal;
  if (landing.node.empty() && own.gone) landing.disturbance = "someone deleted " + pod->meta.name.str();
  record(probe, landing);
  // No other node ever had those labels, so nothing can excuse this. It also leaves no way to test another
  // plugin.
  if (!landing.node.empty() && std::ranges::count(selected, landing.node) == 0) {
    throw Halt{scenario_.tests_confinement ? Halt::Kind::Wrong : Halt::Kind::Impossible,
               fmt::format("{} {}, against its node selector", pod->meta.name, landing.text())};
  }
  return landing;
}

void Harness::await_verdict(const Probe& probe, const PodPtr& pod, ClusterMirror::Mark since) {
  const Duration timeout = run_.plan.options.timeout;
  const OwnPod* own = nullptr;
  const auto is_over = [&] { return own->gone || !own->pod->node_name.empty(); };
  const auto is_answered = [&] {
    own = run_.mirror.own_pod(pod->meta.name);
    return own != nullptr && (is_over() || own->refusal);
  };
  if (!run_.api.wait(is_answered, timeout)) {
    // If it ignores an attempt's first pod, which is a plain one, it is not there.
    throw Halt{
        pods_made_ == 1 ? Halt::Kind::Aborted : Halt::Kind::Impossible,
        fmt::format("no scheduler named {} bound or refused {} in {}",
                    run_.plan.options.profile.scheduler_name, pod->meta.name, format_duration(timeout))};
  }
  const size_t nodes = nodes_selected_by(probe.definition).size();
  const auto is_settled = [&] {
    return is_over() || is_final_refusal(probe, *own, nodes) || disturbance_since(since, probe, pod);
  };
  if (!run_.api.wait(is_settled, kSecondThoughts) && own->was_nominated) run_.api.wait(is_settled, timeout);
}

Complaint Harness::disturbance_since(ClusterMirror::Mark since, const Probe& probe, const PodPtr& pod) {
  for (const Symbol& name : placed_) {
    const OwnPod& own = *run_.mirror.own_pod(name);
    if (own.gone || own.pod->meta.terminating || own.pod->is_finished())
      return fmt::format("{}, which the scenario had placed, has ended", name);
  }
  return run_.mirror.check_since(since, pod->meta.name, [&] { return probe.premise(pod); });
}

void Harness::record(const Probe& probe, const Landing& landing) {
  PodRecord made{.role = probe.definition.role,
                 .name = landing.pod->meta.name,
                 .requests = demand_of(*landing.pod).to_fit(),
                 .expected = probe.expected,
                 .node = landing.node,
                 .message = landing.refusal,
                 .disturbance = landing.disturbance.value_or(""),
                 .explanation = std::move(explanation_)};
  const auto alike = std::ranges::find_if(evidence_.pods, [&made](const PodRecord& each) {
    return std::tie(each.role, each.requests, each.expected, each.node, each.message, each.disturbance) ==
           std::tie(made.role, made.requests, made.expected, made.node, made.message, made.disturbance);
  });
  if (alike == evidence_.pods.end()) return evidence_.pods.push_back(std::move(made));
  ++alike->count;
}

void Harness::remove(const PodPtr& pod) {
  run_.workspace.delete_pod(pod->meta.name);
  if (!run_.api.wait([&] { return run_.mirror.own_pod(pod->meta.name)->gone; }, run_.plan.options.timeout))
    throw Halt{Halt::Kind::Aborted, pod->meta.name.str() + " does not go when it is deleted"};
}

void Harness::blame(const Probe& probe, const Landing& landing) {
  if (landing.disturbance) throw Halt{Halt::Kind::Disturbed, *landing.disturbance};
  run_.api.pause(kBindingLag);
  for (const ArenaNode& node : nodes_) run_.mirror.catch_up_with(node.name);
  if (const Complaint complaint = disturbance_since(start_, probe, landing.pod))
    throw Halt{Halt::Kind::Disturbed, *complaint};
  if (const PodPtr other = run_.mirror.pod_awaiting_volumes())
    throw Halt{Halt::Kind::Disturbed, other->meta.key().text() + " may hold room while its volume is made"};
  throw Halt{Halt::Kind::Wrong,
             fmt::format("{} should be {}, but {}", landing.pod->meta.name, probe.expected, landing.text())};
}

}  // namespace berth::verify
