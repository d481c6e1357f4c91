// The harness's part for gangs.
#include "base/format.h"
#include "verify/harness.h"

namespace berth::verify {
namespace {

// For a scheduler that has begun to bind a gang's pods to show it.
constexpr Duration kGangLag = std::chrono::seconds(1);

TestPod in_group(TestPod pod, const GangName& gang) {
  if (gang.kind == Kind::PodGroup) {
    pod.spec = fmt::format("schedulingGroup: {{podGroupName: {}}}", gang.name);
  } else if (gang.kind == Kind::VolcanoPodGroup) {
    pod.metadata = fmt::format("annotations: {{{}: {}}}", kVolcanoGroupAnnotation, gang.name);
  } else {
    pod.metadata = fmt::format("labels: {{{}: {}}}", kPodGroupLabel, gang.name);
  }
  return pod;
}

}  // namespace

// The members' own bindings are no disturbance, so the premise is judged with none of them there.
Probe Harness::prepare_member(const TestPod& pod, const GangName& gang, const ArenaNode& node,
                              std::string expected, int fitting, bool more_fit) {
  const auto premise = [this, name = node.name, gang, fitting, more_fit](const PodPtr& stored) -> Complaint {
    Cluster& cluster = run_.mirror.cluster();
    const Cluster::Transaction transaction(cluster);
    for (const auto& [own, member] : GangIndex::Members(cluster.gangs().placed({stored->meta.ns, gang})))
      cluster.erase(Kind::Pod, {stored->meta.ns, own});
    for (int index = 0; index < fitting; ++index) {
      const auto copy = std::make_shared<Pod>(*stored);
      copy->meta.name = Symbol(fmt::format("imagined-{}", index));
      if (Complaint complaint = predictor_.fits(copy, std::array{name})) return complaint;
      cluster.assume({copy, name});
    }
    return more_fit ? std::nullopt : predictor_.fails_only_for(stored, std::array{name}, "Insufficient");
  };
  return prepare(in_group(pod, gang), std::move(expected), premise);
}

// A scheduler that holds members back need not say so. It has had its time once it has answered a later pod.
void Harness::expect_none_bound(const Probe& probe, int count, FunctionRef<void()> send_control) {
  await_premise(probe);
  const ClusterMirror::Mark since = run_.mirror.mark();
  std::vector<PodPtr> members;
  members.reserve(static_cast<size_t>(count));
  for (int index = 0; index < count; ++index) members.push_back(create(probe));
  const auto is_bound = [this](const PodPtr& pod) {
    const OwnPod* own = run_.mirror.own_pod(pod->meta.name);
    return own != nullptr && !own->pod->node_name.empty();
  };
  send_control();
  run_.api.wait([&] { return std::ranges::any_of(members, is_bound); }, kGangLag);

  for (const PodPtr& pod : members) {
    const OwnPod& own = *run_.mirror.own_pod(pod->meta.name);
    Landing landing{pod, own.pod->node_name, own.refusal.value_or("")};
    landing.disturbance = disturbance_since(since, probe, pod);
    record(probe, landing);
    judge(probe, landing, landing.node.empty());
  }
  for (const PodPtr& pod : members) remove(pod);
}

void Harness::expect_no_lone_member(const TestPod& pod, const ArenaNode& node) {
  const GangName gang{Symbol(pod_prefix_ + "missing"), Kind::CoschedulingPodGroup};
  expect_none_bound(prepare_member(pod, gang, node, "Pending, since its PodGroup does not exist", 1, true), 1,
                    [&] { expect_bound({.role = "control"}, node); });
}

void Harness::expect_all_or_none(const TestPod& pod, int fitting, const ArenaNode& node) {
  const std::optional<GangName> large = run_.workspace.create_pod_group(pod_prefix_ + "large", fitting + 1);
  if (!large) return;
  const std::string why = fmt::format("Pending, since its gang needs {} and {} fit", fitting + 1, fitting);
  // The scheduler may hold the node's room for this gang, so only a pod that is too large has a sure answer.
  const TestPod control{.role = "control", .cpu = share_of_free_cpu(node, 110)};
  expect_none_bound(prepare_member(pod, *large, node, why, fitting, false), fitting + 1,
                    [&] { expect_refused(control, "Insufficient cpu"); });

  const std::optional<GangName> small = run_.workspace.create_pod_group(pod_prefix_ + "small", fitting);
  if (!small) throw Halt{Halt::Kind::Disturbed, "the cluster has stopped serving PodGroups"};
  const Probe probe = prepare_member(pod, *small, node, "bound with its whole gang", fitting, true);
  await_premise(probe);
  const ClusterMirror::Mark since = run_.mirror.mark();
  std::vector<PodPtr> members;
  members.reserve(static_cast<size_t>(fitting));
  for (int index = 0; index < fitting; ++index) members.push_back(create(probe));
  for (const PodPtr& member : members) {
    const Landing landing = follow(probe, member, since);
    judge(probe, landing, landing.node == node.name);
  }
}

}  // namespace berth::verify
