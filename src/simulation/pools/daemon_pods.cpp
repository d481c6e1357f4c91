#include "simulation/pools/daemon_pods.h"

#include <algorithm>

#include "admission/chain.h"
#include "admission/quota/quota_usage.h"
#include "base/format.h"
#include "simulation/displacement.h"
#include "workloads/revision.h"

namespace berth::simulation {

bool NodeDaemons::Load::has_room(const Amounts& wanted) const {
  return std::ranges::all_of(
      wanted, [&](const Amount& each) { return each.value <= amount_of(free, each.resource); });
}

void NodeDaemons::follow_daemon_sets() {
  const Cluster& cluster = snapshot_.cluster();
  const uint64_t version = cluster.objects().version(Kind::DaemonSet);
  if (std::exchange(version_, version) == version) return;
  sets_.clear();
  loads_.clear();
  for (const auto& [key, object] : cluster.objects().all(Kind::DaemonSet)) {
    const Revision revision(cluster, as<WorkloadResource>(object));
    const Admission admission = admit_pod(cluster, snapshot_.settings(), revision.pod(0));
    // One that is refused is counted too: whoever cures that needs the room.
    if (!object->meta.terminating)
      sets_.push_back({admission.pod, daemon_node_test(cluster, snapshot_.settings(), revision)});
  }
  std::ranges::sort(sets_, {}, [](const DaemonSetPod& each) {
    return std::pair(-int64_t{each.pod->priority()}, each.pod->meta.key());
  });
}

const NodeDaemons::Load& NodeDaemons::load_on(const Offering& offering) {
  follow_daemon_sets();
  const auto [entry, is_new] = loads_.try_emplace(&offering);
  Load& load = entry->second;
  if (!is_new) return load;
  const Cluster& cluster = snapshot_.cluster();
  std::ranges::copy_if(offering.from.pods, std::back_inserter(load.pods),
                       [&](const PodPtr& pod) { return !controller_of(cluster, *pod); });
  for (const DaemonSetPod& set : sets_) {
    if (set.is_wanted(*offering.sample)) load.pods.push_back(set.pod);
  }
  for (const auto& [name, quantity] : offering.from.allocatable) {
    int64_t left = std::min(resource::amount(name, quantity), kLargestAmount);
    for (const PodPtr& pod : load.pods)
      left = std::max(left - amount_of(cluster.describe(pod).demand->requested, name), -kLargestAmount);
    load.free.push_back({name, left});
  }
  return load;
}

std::shared_ptr<Pod> NodeDaemons::pod_for(const Pod& sample, const Symbol& node) {
  std::shared_ptr<Pod> pod = unplaced(sample);
  pod->meta.name = Symbol(fmt::format("{}.{}", sample.meta.name, node));
  pod->meta.uid = made_up_uid(pod->meta.key());
  return pod;
}

std::vector<PodPtr> NodeDaemons::add_node(Cluster& cluster, const Offering& offering, const Symbol& name) {
  const Load& load = load_on(offering);
  offering.from.add_to(cluster, name);
  const NodeId node = cluster.nodes().find(name);
  const auto fits = [&](const Amount& each) {
    return each.value <= cluster.usage()[each.resource].free[node];
  };
  std::vector<PodPtr> left_out;
  for (const PodPtr& sample : load.pods) {
    const std::shared_ptr<Pod> pod = pod_for(*sample, name);
    if (!std::ranges::all_of(cluster.describe(pod).demand->to_fit(), fits)) {
      left_out.push_back(pod);
      continue;
    }
    pod->node_name = name;
    charge(cluster, *pod);
    cluster.put(pod);
  }
  return left_out;
}

}  // namespace berth::simulation
