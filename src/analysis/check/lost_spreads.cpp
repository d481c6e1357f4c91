#include "analysis/check/lost_spreads.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

constexpr std::string_view kRevisionKey = "pod-template-hash";
// Ties decide where surge pods go. Other seeds are tried until either of these is reached.
constexpr uint64_t kSpreadSeeds = 5;
constexpr int64_t kMostSpreadWork = 50'000;

struct DomainPods {
  Symbol domain;
  int64_t pods = 0;
};

struct Skew {
  DomainPods most;
  DomainPods fewest;

  int64_t size() const { return most.pods - fewest.pods; }
};

// One constraint of one updated workload.
struct WatchedSpread {
  size_t index;                         // of the manifest
  Interned<PodSpec> spec;               // as admitted
  TopologySpreadConstraint constraint;  // its selector takes the pods of every revision
  int64_t allowed = 0;                  // maxSkew, or the skew before the apply if that is more
  std::optional<Skew> lost;
};

// Over the domains to which the pod could go, since no rollout is to blame for an empty one that it cannot.
Skew skew_of(const Cluster& cluster, const Symbol& ns, const WatchedSpread& spread) {
  const NodeIndex& index = cluster.node_index();
  const std::shared_ptr<const Topology> topology = index.topology(spread.constraint.topology_key);
  NodeSet nodes = topology->labelled();
  nodes &= *index.selected_by(*spread.spec);
  nodes &= *index.tolerated_by(*spread.spec);
  nodes -= index.cordoned();
  std::vector<int64_t> counts(topology->size());
  const Selector& selector = *spread.constraint.selector;
  cluster.pods().for_each_candidate({&ns, 1}, selector, [&](const PodInfo& placed) {
    const ObjectMeta& meta = placed.meta();
    if (meta.ns == ns && !meta.terminating && placed.node != kNoNode &&
        topology->labelled().contains(placed.node) && selector.matches(*meta.labels))
      ++counts[topology->domain_of(placed.node)];
  });
  std::vector<DomainPods> domains;
  for (DomainId domain = 0; domain < topology->size(); ++domain) {
    if (topology->has_any(domain, nodes)) domains.push_back({topology->value(domain), counts[domain]});
  }
  if (domains.empty()) return {};
  const auto [fewest, most] = std::ranges::minmax(
      domains, {}, [](const DomainPods& each) { return std::pair(each.pods, each.domain.view()); });
  return {most, fewest};
}

bool counts_one_revision(const TopologySpreadConstraint& constraint) {
  return std::ranges::count(constraint.match_label_keys, kRevisionKey, &Symbol::view) > 0;
}

std::vector<WatchedSpread> watched_spreads(const ClusterSnapshot& snapshot,
                                           std::span<const Manifest> manifests, const Checked& checked) {
  const Cluster& cluster = snapshot.cluster();
  std::set<std::string> rolled;
  for (const CheckedWorkload& each : checked.workloads) {
    if (each.change == Effect::Updated && !each.fails() && each.scheduled > 1)
      rolled.insert(subject_of(*each.object));
  }
  std::vector<WatchedSpread> spreads;
  for (size_t index = 0; index < manifests.size() && !rolled.empty(); ++index) {
    const ObjectPtr& object = manifests[index].object;
    if (!is_workload(object->kind) || controller_type(object->kind) == ControllerType::DaemonSet) continue;
    const WorkloadPtr workload = as<WorkloadResource>(object);
    if (workload->strategy.type != UpdateStrategy::Type::RollingUpdate ||
        workload->pod.spec->topology_spread->empty() || !rolled.contains(subject_of(*object)))
      continue;
    const PodPtr pod = admit_pod(cluster, snapshot.settings(), Revision(cluster, workload).pod(0)).pod;
    for (const TopologySpreadConstraint& constraint : *workload->pod.spec->topology_spread) {
      const bool cannot_be_lost =
          counts_one_revision(constraint) &&
          constraint.when_unsatisfiable == TopologySpreadConstraint::Action::DoNotSchedule;
      WatchedSpread spread{index, pod->spec, constraint};
      merge_label_keys(spread.constraint.selector, constraint.match_label_keys, Requirement::Operator::In,
                       *workload->pod.labels);
      if (cannot_be_lost || !spread.constraint.selector || spread.constraint.selector->empty()) continue;
      spread.allowed =
          std::max<int64_t>(constraint.max_skew, skew_of(cluster, object->meta.ns, spread).size());
      spreads.push_back(std::move(spread));
    }
  }
  return spreads;
}

// Notes the first loss of each spread. Returns the manifests whose rollouts failed under some seed.
std::set<size_t> roll_spreads(const Setup& setup, std::span<const Manifest> manifests,
                              std::span<WatchedSpread> spreads) {
  std::set<size_t> failed;
  int64_t work = 0;
  for (uint64_t offset = 0; offset < kSpreadSeeds && work < kMostSpreadWork; ++offset) {
    Setup seeded = setup;
    seeded.seed += offset;
    const ApplySimulation simulated(seeded, manifests);
    work += simulated.work();
    for (WatchedSpread& spread : spreads) {
      if (outcome_of(simulated.progress(spread.index)).fails()) failed.insert(spread.index);
      if (spread.lost || failed.contains(spread.index)) continue;
      const Skew skew = skew_of(setup.snapshot.cluster(), manifests[spread.index].object->meta.ns, spread);
      if (skew.size() > spread.allowed) spread.lost = skew;
    }
  }
  return failed;
}

Manifest counting_one_revision(const Manifest& manifest) {
  const auto workload = std::make_shared<WorkloadResource>(*as<WorkloadResource>(manifest.object));
  workload->pod.spec = workload->pod.spec.edited([](PodSpec& spec) {
    spec.topology_spread =
        spec.topology_spread.edited([](std::vector<TopologySpreadConstraint>& constraints) {
          for (TopologySpreadConstraint& each : constraints) {
            if (each.selector && !counts_one_revision(each)) each.match_label_keys.emplace_back(kRevisionKey);
          }
        });
  });
  return {.object = workload, .source = manifest.source, .turn = manifest.turn};
}

// The manifests that keep all their spreads, and still pass, once these count only the new revision.
std::set<size_t> cured_by_label_keys(const Setup& setup, std::span<const Manifest> manifests,
                                     std::vector<WatchedSpread> spreads) {
  std::vector<Manifest> changed(manifests.begin(), manifests.end());
  std::set<size_t> cured;
  for (WatchedSpread& spread : spreads) {
    const Manifest& manifest = manifests[spread.index];
    const bool was_lost = std::exchange(spread.lost, std::nullopt).has_value();
    if (was_lost && controller_type(manifest.object->kind) == ControllerType::Deployment &&
        !counts_one_revision(spread.constraint) && cured.insert(spread.index).second)
      changed[spread.index] = counting_one_revision(manifest);
  }
  if (cured.empty()) return cured;
  for (const size_t index : roll_spreads(setup, changed, spreads)) cured.erase(index);
  for (const WatchedSpread& spread : spreads) {
    if (spread.lost) cured.erase(spread.index);
  }
  return cured;
}

}  // namespace

void warn_of_lost_spreads(const Setup& setup, std::span<const Manifest> manifests, Checked& checked) {
  std::vector<WatchedSpread> spreads = watched_spreads(setup.snapshot, manifests, checked);
  if (spreads.empty()) return;
  std::set<size_t> cured;
  try {
    roll_spreads(setup, manifests, spreads);
    cured = cured_by_label_keys(setup, manifests, spreads);
  } catch (const OutOfSteps&) {
    checked.not_judged.push_back(
        {"Topology spread", "the pods are too large to try whether their rollouts keep it"});
  }
  for (const WatchedSpread& spread : spreads) {
    if (!spread.lost) continue;
    const auto& [most, fewest] = *spread.lost;
    const Manifest& manifest = manifests[spread.index];
    checked.warnings.push_back(
        {"SpreadLost", subject_of(*manifest.object),
         fmt::format(
             "its rollout can end with {} in {} and {} in {}, though its spread over {} has maxSkew {}{}",
             counted(most.pods, "pod"), most.domain, fewest.pods, fewest.domain,
             spread.constraint.topology_key, spread.constraint.max_skew,
             cured.contains(spread.index) ? "; add pod-template-hash to the matchLabelKeys of its "
                                            "constraints, so that old pods do not count"
                                          : ""),
         manifest.source});
  }
}

}  // namespace berth::analysis
