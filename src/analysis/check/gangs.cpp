#include "analysis/check/gangs.h"

#include "analysis/fixes/patch.h"
#include "api/workloads/operated_set.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/apply/apply_target.h"
#include "simulation/gangs.h"
#include "simulation/operators/expansion.h"

namespace berth::analysis {
namespace {

const PodGroup* group_of_manifest(const Manifest& manifest) {
  if (manifest.is_deletion()) return nullptr;
  if (is_pod_group(manifest.object->kind)) return as<PodGroup>(manifest.object).get();
  return is_workload(manifest.object->kind) ? as<WorkloadResource>(manifest.object)->implied_group.get()
                                            : nullptr;
}

void warn_of_fields(const PodGroup& group, const Manifest& manifest, Checked& checked) {
  if (group.minimum == 0 && is_pod_group(manifest.object->kind) && group.kind != Kind::PodGroup)
    checked.warnings.push_back({"GangWithoutMinimum", subject_of(*manifest.object),
                                "it has no spec.minMember above 0, so its pods are placed one by one",
                                manifest.source});
  if (group.ignored.empty()) return;
  const bool names_queue = std::ranges::count(group.ignored, "spec.queue") > 0;
  checked.warnings.push_back({"IgnoredGangField", subject_of(*manifest.object),
                              fmt::format("berth ignores {}{}", join(group.ignored, ", "),
                                          names_queue ? "; it has no queues or shares, and Kueue does" : ""),
                              manifest.source});
}

// With suspend set to false, and with all its sets if it is a custom resource.
std::vector<Manifest> resumed(const Manifest& manifest) {
  const DocumentPtr& given = manifest.expansion ? manifest.expansion->given.document : manifest.document;
  if (!given) return {};
  const bool has_run_policy = !given->root()["spec"]["runPolicy"].is_null();
  const Edit edit{has_run_policy ? Path{"spec", "runPolicy", "suspend"} : Path{"spec", "suspend"}, "false"};
  const Result<Patched> patched = apply_edits(given, std::span(&edit, 1));
  if (!patched) return {};
  const Result<Manifest> changed = manifest.expansion ? with_resource_document(manifest, patched->document)
                                                      : with_document(manifest, patched->document);
  return changed ? with_other_sets(*changed) : std::vector<Manifest>();
}

}  // namespace

std::optional<CheckedGang> gang_in(const Cluster& cluster, const Manifest& manifest,
                                   const Progress& progress) {
  if (progress.current.empty()) return std::nullopt;
  const GangKey key = gang_of(*progress.current.back()->pod);
  const PodGroup* group = key.gang.empty() ? nullptr : cluster.gangs().group(key);
  if (group == nullptr || group->minimum == 0) return std::nullopt;
  return CheckedGang{key.gang.name, group->minimum, group_of_manifest(manifest) == group};
}

Explanation explain_gang_miss(Cluster& cluster, ApplySimulation& simulated, const GangKey& gang) {
  Schedulers& schedulers = simulated.schedulers();
  std::vector<PodPtr> members = simulated.waiting(gang);
  std::erase_if(members, [&](const PodPtr& pod) { return schedulers.find(*pod) == nullptr; });
  const GangDecision decision = decide_gang(cluster, schedulers, gang, members);
  if (decision.outcome != GangDecision::Outcome::NoRoom) return {};
  const Cluster::Transaction transaction(cluster);
  for (const Placement& each : decision.fitting) cluster.assume(each);
  const PodPtr& failed = decision.refusal.placement.pod;
  return schedulers.find(*failed)->explain(failed, {});
}

void warn_of_gangs(const Cluster& cluster, std::span<const Manifest> manifests,
                   const ApplySimulation& simulated, Checked& checked) {
  const GangCounts counts(cluster, simulated.waiting());
  Set<GangKey> seen;
  for (size_t index = 0; index < manifests.size(); ++index) {
    const Manifest& manifest = manifests[index];
    if (const PodGroup* group = group_of_manifest(manifest)) warn_of_fields(*group, manifest, checked);
    if (!manifest.makes_pods() || simulated.progress(index).current.empty()) continue;
    const Pod& pod = *simulated.progress(index).current.back()->pod;
    const PodGroup* group = pod.spec->gang.empty() ? nullptr : cluster.gangs().group(gang_of(pod));
    if (group == nullptr || !seen.insert(gang_of(pod)).second) continue;
    const auto warn = [&](std::string code, std::string message) {
      checked.warnings.push_back(
          {std::move(code), subject_of(*manifest.object), std::move(message), manifest.source});
    };
    if (!group->priority_class_name.empty() && group->priority_class_name != pod.spec->priority_class_name) {
      warn("IgnoredGangField",
           fmt::format(
               "berth ranks a gang by its pods' priority, and these lack PodGroup {}'s priorityClassName {}",
               group->meta.name, group->priority_class_name));
    }
    const int spare = counts.beyond_minimum(gang_of(pod));
    if (spare < 0 && !cluster.gangs().placed(gang_of(pod)).empty()) {
      warn("GangBelowMinimum", fmt::format("gang {} needs {}, and the apply leaves it {}", group->meta.name,
                                           group->minimum, counted(group->minimum + spare, "pod")));
    }
  }
}

Symbol kueue_queue_of(const Manifest& manifest) {
  if (!manifest.makes_pods() || !is_workload(manifest.object->kind)) return {};
  const auto& workload = static_cast<const WorkloadResource&>(*manifest.object);
  const OperatedSet* set = workload.operated.get();
  if (set != nullptr ? !set->is_suspended : workload.kind != Kind::Job || !workload.paused) return {};
  return (set != nullptr ? set->resource->meta : workload.meta).labels->get("kueue.x-k8s.io/queue-name");
}

void judge_kueue_jobs(const Setup& setup, std::span<const Manifest> manifests, ApplySimulation& simulated,
                      Checked& checked) {
  for (size_t index = 0; index < manifests.size() && simulated.is_reached(index); ++index) {
    const Symbol queue = kueue_queue_of(manifests[index]);
    if (queue.empty() || is_later_set(manifests, index)) continue;
    const std::vector<Manifest> sets = resumed(manifests[index]);
    const ApplySimulation admitted(setup, sets, simulated);
    WorkloadOutcome sum;
    for (size_t set = 0; set < sets.size(); ++set) add_outcome(sum, outcome_of(admitted.progress(set)));

    const std::string subject = subject_of(*manifests[index].object);
    const bool is_judged = !sets.empty() && (sum.fails() || sum.unjudged == 0);
    const std::string pods = "its " + counted(sum.replicas, "pod");
    checked.not_judged.push_back(
        {subject,
         fmt::format("it waits for Kueue to admit it from the queue {}, whose quota berth does not judge; {}",
                     queue,
                     !is_judged    ? "nor could it place its pods"
                     : sum.fails() ? pods + " would not fit now"
                                   : pods + " would fit now")});
    if (!sum.fails()) continue;
    const std::string why = sum.refusal       ? sum.refusal->message
                            : sum.pending > 0 ? sum.pending_message
                                              : sum.obstacle;
    checked.warnings.push_back({"WouldNotFitOnceAdmitted", subject,
                                fmt::format("once Kueue admits it, {} would not all start: {}", pods, why),
                                manifests[index].source});
  }
}

}  // namespace berth::analysis
