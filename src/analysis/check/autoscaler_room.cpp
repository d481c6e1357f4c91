#include "analysis/check/autoscaler_room.h"

#include <map>

#include "api/workloads/autoscaler.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

// In simulated pods, for all the autoscalers of an apply.
constexpr int64_t kMostAutoscalerWork = 300'000;

// Null unless the cluster has it, and it has replicas to scale.
WorkloadPtr scale_target(const Cluster& cluster, const HorizontalPodAutoscaler& autoscaler) {
  const OwnerReference& target = autoscaler.target;
  const std::optional<Kind> kind = find_kind(target.api_version.view(), target.kind.view());
  const ControllerType type = controller_type(kind);
  if (type == ControllerType::None || type == ControllerType::DaemonSet || type == ControllerType::Job ||
      type == ControllerType::CronJob)
    return nullptr;
  return as<WorkloadResource>(cluster.objects().find(*kind, {autoscaler.meta.ns, target.name}));
}

std::string target_subject(const HorizontalPodAutoscaler& autoscaler) {
  return fmt::format("{}/{}/{}", autoscaler.target.kind, autoscaler.meta.ns, autoscaler.target.name);
}

struct Growth {
  int32_t room = 0;      // the pods that are known to fit
  std::string obstacle;  // to the next; empty if none was met
};

class GrowthTrials {
 public:
  GrowthTrials(const Setup& setup, ApplySimulation& simulated) : setup_(setup), simulated_(simulated) {}

  // It goes in growing steps, so that the work follows the room and not the number that was asked for.
  Growth grow(const WorkloadResource& workload, int32_t from, int32_t to) {
    constexpr int32_t kFirstStep = 100;
    Growth growth{from};
    try {
      while (growth.room < std::min(to, kMostReplicas) && growth.obstacle.empty() && !is_spent()) {
        const int32_t count = std::min({to, kMostReplicas, 4 * growth.room + kFirstStep});
        const WorkloadOutcome outcome = scaled(workload, count);
        if (outcome.unjudged > 0) break;
        if (outcome.pending > 0) growth.obstacle = "stay Pending: " + outcome.pending_message;
        if (outcome.pending == 0 && outcome.refusal)
          growth.obstacle = "be refused: " + outcome.refusal->message;
        growth.room = growth.obstacle.empty() ? count : outcome.scheduled + outcome.old_pods;
      }
    } catch (const OutOfSteps&) {
      work_ = kMostAutoscalerWork;
    }
    return growth;
  }

  bool is_spent() const { return work_ >= kMostAutoscalerWork; }

 private:
  WorkloadOutcome scaled(const WorkloadResource& workload, int32_t replicas) {
    const auto grown = std::make_shared<WorkloadResource>(workload);
    grown->replicas = replicas;
    const Manifest manifest{grown};
    const ApplySimulation trial(setup_, std::span(&manifest, 1), simulated_);
    work_ += trial.work();
    return outcome_of(trial.progress(0));
  }

  const Setup& setup_;
  ApplySimulation& simulated_;
  int64_t work_ = 0;
};

struct ScaledWorkload {
  std::shared_ptr<const HorizontalPodAutoscaler> autoscaler;
  WorkloadPtr target;
  const CheckedWorkload* verdict = nullptr;  // if the target is applied
  const Manifest* manifest = nullptr;        // the autoscaler's, if that is
};

// By the autoscaler's name.
std::map<ObjectKey, ScaledWorkload> scaled_workloads(const Cluster& cluster,
                                                     std::span<const Manifest> manifests,
                                                     const Checked& checked) {
  Map<std::string, const CheckedWorkload*> verdicts;
  for (const CheckedWorkload& each : checked.workloads) verdicts[subject_of(*each.object)] = &each;
  Map<ObjectKey, const Manifest*> applied;
  for (const Manifest& each : manifests) {
    if (each.object->kind == HorizontalPodAutoscaler::kKind) applied[each.object->meta.key()] = &each;
  }
  std::map<ObjectKey, ScaledWorkload> all;
  for (const auto& [key, object] : cluster.objects().all(HorizontalPodAutoscaler::kKind)) {
    ScaledWorkload scaled{as<HorizontalPodAutoscaler>(object)};
    scaled.target = scale_target(cluster, *scaled.autoscaler);
    const auto* verdict = lookup(verdicts, target_subject(*scaled.autoscaler));
    if (verdict != nullptr && (*verdict)->pod_sets.size() == 1)
      scaled.target = as<WorkloadResource>((*verdict)->object);
    if (verdict != nullptr && scaled.target) scaled.verdict = *verdict;
    if (const auto* found = lookup(applied, key)) scaled.manifest = *found;
    if (scaled.verdict != nullptr || scaled.manifest != nullptr) all.emplace(key, std::move(scaled));
  }
  return all;
}

}  // namespace

Map<std::string, int32_t> least_replicas(const Cluster& cluster) {
  Map<std::string, int32_t> least;
  for (const auto& [key, object] : cluster.objects().all(HorizontalPodAutoscaler::kKind)) {
    const auto& autoscaler = static_cast<const HorizontalPodAutoscaler&>(*object);
    const bool is_custom = !find_kind(autoscaler.target.api_version.view(), autoscaler.target.kind.view());
    if (is_custom || scale_target(cluster, autoscaler)) {
      int32_t& count = least[target_subject(autoscaler)];
      count = std::max(count, autoscaler.min_replicas);
    }
  }
  return least;
}

void warn_of_autoscalers(const Setup& setup, std::span<const Manifest> manifests, ApplySimulation& simulated,
                         Checked& checked) {
  const Cluster& cluster = setup.snapshot.cluster();
  if (cluster.objects().all(HorizontalPodAutoscaler::kKind).empty()) return;
  GrowthTrials trials(setup, simulated);
  for (const auto& [key, scaled] : scaled_workloads(cluster, manifests, checked)) {
    const HorizontalPodAutoscaler& autoscaler = *scaled.autoscaler;
    int32_t now = 1;
    if (scaled.target)
      now = scaled.verdict != nullptr ? scaled.verdict->replicas : scaled.target->replicas.value_or(1);
    // An autoscaler leaves alone a target that has no replicas.
    if (now == 0 || (scaled.verdict != nullptr && scaled.verdict->fails())) continue;
    const bool can_try = scaled.target && !scaled.target->pod.spec->containers.empty();
    const Growth growth = can_try ? trials.grow(*scaled.target, now, autoscaler.max_replicas) : Growth{now};
    if (growth.room < autoscaler.min_replicas) {
      add_new(
          checked.not_judged,
          {{subject_of(autoscaler),
            fmt::format("it scales its target to at least {} pods, and berth judged the target's own count",
                        autoscaler.min_replicas)}});
    } else if (can_try && growth.room < autoscaler.max_replicas && growth.obstacle.empty() &&
               trials.is_spent()) {
      add_new(checked.not_judged, {{subject_of(autoscaler), fmt::format("room was not tried for more than {}",
                                                                        counted(growth.room, "pod"))}});
    }
    if (growth.obstacle.empty()) continue;
    checked.warnings.push_back(
        {"NoRoomAtMaxReplicas", subject_of(*scaled.target),
         fmt::format(
             "HorizontalPodAutoscaler {} has maxReplicas {}, and there is room for {}; the next would {}",
             key.name, autoscaler.max_replicas, counted(growth.room, "pod"), growth.obstacle),
         scaled.manifest != nullptr ? scaled.manifest->source : scaled.verdict->source});
  }
}

}  // namespace berth::analysis
