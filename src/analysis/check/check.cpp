#include "analysis/check/check.h"

#include "analysis/check/autoscaler_room.h"
#include "analysis/check/gangs.h"
#include "analysis/check/lost_spreads.h"
#include "analysis/check/mistakes.h"
#include "analysis/check/next_pods.h"
#include "analysis/check/pod_set_sums.h"
#include "analysis/check/tight_budgets.h"
#include "analysis/explain/node_ranking.h"
#include "analysis/fixes/fix_search.h"
#include "analysis/missing_pods.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/claims.h"
#include "simulation/gangs.h"
#include "simulation/input_gaps.h"
#include "simulation/operators/expansion.h"

namespace berth::analysis {
namespace {

std::vector<std::string> nearest_misses(const Explanation& explanation) {
  constexpr size_t kMostGroups = 3;
  std::vector<std::string> lines;
  for (const NodeGroup& group : group_misses(explanation)) {
    std::vector<std::string> reasons;
    for (const ExplainedReason& each : group.nodes.front()->reasons) reasons.push_back(each.text());
    const int64_t others = group.size - 1;
    lines.push_back(fmt::format("{}{}: {}", group.nodes.front()->name,
                                others > 0 ? fmt::format(" (and {} alike)", others) : "",
                                join(reasons, "; ")));
    if (lines.size() == kMostGroups) break;
  }
  return lines;
}

// Why a pass says less than it seems to; empty if it does not.
std::string untried_part(const CheckedWorkload& workload, const Progress& progress) {
  if (workload.object->kind == Kind::Pod && !progress.sample && workload.change != Effect::Unchanged) {
    return "it has a uid, so it was taken as stored: not admitted again, and left on any node that it names; "
           "remove metadata.uid and spec.nodeName to have it judged as new";
  }
  if (workload.object->kind == Kind::Pod) return {};
  const bool new_template = workload.change == Effect::Created || workload.change == Effect::Updated;
  const Symbol& named_node = as<WorkloadResource>(workload.object)->pod.node_name;
  const auto is_new = [&](const ReplicaPtr& each) { return each->pod->node_name == named_node; };
  return new_template && std::ranges::none_of(progress.current, is_new)
             ? fmt::format("no pod is made from its template now, since {}, so none was placed",
                           why_no_pod(*as<WorkloadResource>(workload.object), progress))
             : "";
}

// By the subject of the applied workload. A CronJob or a custom resource has that of one that it controls.
using Stalls = Map<std::string, MissingPods>;

Stalls stalls_of(const Setup& setup, std::span<const Manifest> manifests) {
  std::set<std::string> applied;
  for (const Manifest& manifest : manifests) {
    if (is_workload(manifest.object->kind) && manifest.turn.role == Turn::Role::Object)
      applied.insert(subject_of(*manifest.object));
  }
  const auto applied_as = [&](const WorkloadResource& workload) {
    const WorkloadPtr above = controller_of(setup.snapshot.cluster(), workload);
    const OwnerReference& owner = *(above ? *above : workload).meta.controller;
    const std::string resource = fmt::format("{}/{}/{}", owner.kind, workload.meta.ns, owner.name);
    return applied.contains(resource) ? resource : subject_of(above ? *above : workload);
  };
  Stalls stalls;
  if (applied.empty()) return stalls;
  for (MissingPods& each : find_missing_pods(
           setup, [&](const WorkloadResource& workload) { return applied.contains(applied_as(workload)); })) {
    if (each.stalled) stalls.try_emplace(applied_as(*each.workload), each);
  }
  return stalls;
}

// Whether the simulation, which passed, has dealt with the cause: one that berth found too, or the need for
// the pods.
bool is_cured(const MissingPods& stall, Kind applied, const Progress& progress) {
  if (stall.refusal) return true;
  if (controller_type(applied) == ControllerType::CronJob)
    return false;  // the Job that it has made goes on as it is
  if (progress.replicas == 0) return true;
  if (progress.change == Effect::Scaled && stall.cannot_create &&
      progress.replicas <= stall.wanted - stall.missing)
    return true;
  const auto stays_awaited = [&](const ReplicaPtr& each) {
    return each->pod->meta.name == stall.awaited->meta.name && !each->is_available();
  };
  return stall.awaited && !stall.cannot_create && !stall.awaited->meta.terminating &&
         stall.awaited->node_name.empty() && std::ranges::none_of(progress.current, stays_awaited);
}

// Reads the verdicts off a simulation, while the cluster is as the apply leaves it.
class Reader {
 public:
  Reader(ClusterSnapshot& snapshot, ApplySimulation& simulated, const Stalls& stalls, Checked& checked)
      : snapshot_(snapshot), simulated_(simulated), stalls_(stalls), checked_(checked) {}

  void read(const Manifest& manifest, size_t index) {
    if (!simulated_.is_reached(index)) return;
    if (manifest.is_deletion()) return checked_.deleted.push_back(subject_of(*manifest.object));
    if (const auto* warnings = lookup(simulated_.policy_warnings(), subject_of(*manifest.object))) {
      for (const std::string& each : *warnings)
        checked_.warnings.push_back({"Policy", subject_of(*manifest.object), each, manifest.source});
    }
    if (!manifest.makes_pods()) {
      if (simulated_.refusal(index))
        checked_.refused.push_back({manifest.object, manifest.source, *simulated_.refusal(index)});
      return;
    }
    const Progress& progress = simulated_.progress(index);
    CheckedWorkload workload{outcome_of(progress), manifest.object, manifest.source};
    workload.gang = gang_in(snapshot_.cluster(), manifest, progress);
    for (const std::string& warning : progress.warnings) warn(workload, "Rollout", warning);
    const std::vector<Symbol> shortages =
        workload.pending_pod ? explain_pending(workload) : std::vector<Symbol>();
    if (progress.sample)
      read_admission(workload, *progress.sample, shortages, manifest.turn.role == Turn::Role::Hook);
    if (workload.claim_refusal)
      workload.details.push_back("its claim is refused: " + workload.claim_refusal->message);
    if (!workload.fails() && manifest.turn.role != Turn::Role::Hook)
      std::ranges::move(next_pod_warnings(snapshot_, simulated_.schedulers(), manifest, progress),
                        std::back_inserter(checked_.warnings));
    note_unjudged(workload, progress, manifest);
    if (const MissingPods* stall = lookup(stalls_, subject_of(*manifest.object)))
      note_stall(workload, *stall, progress);
    checked_.workloads.push_back(std::move(workload));
  }

 private:
  void warn(const CheckedWorkload& workload, std::string code, std::string message) {
    checked_.warnings.push_back(
        {std::move(code), subject_of(*workload.object), std::move(message), workload.source});
  }

  // The simulation takes every pod that berth admits to be created and to become ready. The cluster knows
  // better.
  void note_stall(CheckedWorkload& workload, const MissingPods& stall, const Progress& progress) {
    workload.reported = stall.reported;
    if (workload.fails() || is_cured(stall, workload.object->kind, progress)) return;
    if (workload.change == Effect::Updated || escapes_a_hook(stall, *progress.sample)) {
      add_new(checked_.not_judged,
              {{subject_of(*workload.object),
                "it is stalled in the cluster, and berth cannot tell whether the apply cures that"}});
      return;
    }
    workload.verdict = WorkloadOutcome::Verdict::Stuck;
    workload.stays_stalled = true;
    workload.obstacle = "it is stalled in the cluster, and the apply leaves its template as it is";
    if (const std::string cause = stall.predicted(); !cause.empty()) workload.obstacle += "; " + cause;
  }

  // Whether a webhook or policy that may have refused its pods no longer sees them.
  bool escapes_a_hook(const MissingPods& stall, const NewPod& sample) const {
    const std::vector<NotJudged> now =
        caveats_of(snapshot_.cluster(), snapshot_.settings(), sample).not_judged;
    const auto is_gone = [&](const NotJudged& each) {
      return !each.hook.empty() && std::ranges::count(now, each.subject, &NotJudged::subject) == 0;
    };
    return stall.cannot_create && std::ranges::any_of(stall.not_judged, is_gone);
  }

  // Of a gang, the member that finds no room beside those that do.
  Explanation explain_next(Engine& engine, const PodPtr& pod) {
    Cluster& cluster = snapshot_.cluster();
    if (goes_alone(cluster, pod)) return engine.explain(pod, {});
    if (std::exchange(missed_gang_, gang_of(*pod)) != gang_of(*pod))
      gang_miss_ = explain_gang_miss(cluster, simulated_, missed_gang_);
    return gang_miss_;
  }

  // Returns the resources that nodes are short of, by name.
  std::vector<Symbol> explain_pending(CheckedWorkload& workload) {
    Engine* engine = simulated_.schedulers().find(*workload.pending_pod);
    if (engine == nullptr) return {};
    const Explanation explanation = explain_next(*engine, workload.pending_pod);
    const std::optional<Failure>& failure = explanation.decision.failure;
    if (!failure || failure->gated || failure->before_filtering) return {};
    workload.details = nearest_misses(explanation);
    std::ranges::copy(workload.pool_reasons, std::back_inserter(workload.details));
    std::set<Symbol> shortages;
    for (const Tally* tally : {&failure->rejections, &failure->preemption.obstacles})
      std::ranges::copy(tally->shortages(), std::inserter(shortages, shortages.end()));
    return {shortages.begin(), shortages.end()};
  }

  void read_admission(CheckedWorkload& workload, const NewPod& sample, std::span<const Symbol> shortages,
                      bool is_hook) {
    const Caveats caveats = caveats_of(snapshot_.cluster(), snapshot_.settings(), sample);
    add_new(checked_.not_judged, caveats.not_judged);
    for (const std::string& warning : caveats.warnings) warn(workload, "PodSecurity", warning);
    for (const std::string& warning : caveats.policy_warnings) warn(workload, "Policy", warning);

    const Admission admission = admit_pod(snapshot_.cluster(), snapshot_.settings(), sample);
    if (workload.pending_pod) {
      for (const Symbol& name : shortages)
        std::ranges::move(admission.origins.explain_all(name), std::back_inserter(workload.details));
      std::ranges::copy(admission.origins.notes(), std::back_inserter(workload.details));
    }
    // Its pods may all run, or it may want none now.
    if (is_hook || workload.refusal || !admission.refusal ||
        admission.refusal->cause == Refusal::Cause::QuotaInUse)
      return;
    warn(workload, "NextPodRefused", "its next pod would be refused: " + admission.refusal->message);
    if (workload.change != Effect::Unchanged && workload.scheduled > 0) {
      add_new(checked_.not_judged,
              {{subject_of(*workload.object),
                "its pods pass only if they are made before a later object of the apply takes effect"}});
    }
  }

  void note_unjudged(const CheckedWorkload& workload, const Progress& progress, const Manifest& manifest) {
    const std::string subject = subject_of(*workload.object);
    if (workload.replicas > kMostReplicas)
      add_new(checked_.not_judged,
              {{subject, fmt::format("only its first {} pods were judged", kMostReplicas)}});
    if (!workload.unknown_type.empty()) {
      add_new(checked_.not_judged, {{subject, workload.unknown_type}});
    } else if (workload.unjudged > 0) {
      add_new(checked_.not_judged,
              {{subject, snapshot_.shows_room()
                             ? unjudged_pod(snapshot_.cluster(), *progress.current.back()->pod).reason
                             : "its pods are admitted, but the nodes and their pods are not known"}});
    }
    const OperatedSet* set = operated_set(*workload.object);
    const bool is_meant_idle = (manifest.lends_template && workload.replicas == 0) ||
                               (set != nullptr && set->is_spare) || !kueue_queue_of(manifest).empty();
    if (const std::string gap = untried_part(workload, progress);
        !gap.empty() && !workload.fails() && !is_meant_idle)
      add_new(checked_.not_judged, {{subject, gap}});
    if (progress.current.empty()) return;
    const Pod& pod = *progress.current.front()->pod;
    for (const Volume& volume : pod.spec->volumes) {
      const auto* claim =
          snapshot_.cluster().objects().find<PersistentVolumeClaim>({pod.meta.ns, volume.source.id});
      if (volume.source.type != VolumeSource::Type::Claim || claim == nullptr || !awaits_provisioner(*claim))
        continue;
      add_new(checked_.not_judged,
              {{subject_of(*claim),
                fmt::format("class {} provisions it before its pod has a node, and berth cannot "
                            "tell which nodes will reach it",
                            claim->terms.storage_class)}});
    }
  }

  ClusterSnapshot& snapshot_;
  ApplySimulation& simulated_;
  const Stalls& stalls_;
  Checked& checked_;
  GangKey missed_gang_;  // the last that was explained
  Explanation gang_miss_;
};

// A workload that makes no pod now is still asked about its next.
void play_for_requests(const Setup& setup, std::span<const Manifest> manifests) {
  const ApplySimulation simulated(setup, manifests);
  for (size_t index = 0; index < manifests.size(); ++index) {
    if (manifests[index].makes_pods() && simulated.progress(index).sample)
      admit_spec(setup.snapshot.cluster(), setup.snapshot.settings(), *simulated.progress(index).sample);
  }
}

// A node that was added for other Pending pods counts only if the apply uses it too.
void note_new_nodes(const ApplySimulation& simulated, Checked& checked) {
  const std::vector<AddedNode>& added = simulated.autoscaler().added();
  for (size_t index = 0; index < added.size(); ++index) {
    bool is_needed = index >= simulated.nodes_for_backlog();
    for (CheckedWorkload& workload : checked.workloads) {
      if (!workload.nodes.contains(added[index].node->meta.name) || workload.object->kind == Kind::DaemonSet)
        continue;
      workload.new_nodes.push_back(added[index]);
      is_needed = true;
    }
    if (is_needed) checked.new_nodes.push_back(added[index]);
  }
  const auto waits = [](const CheckedWorkload& each) { return each.pending > 0; };
  if (!checked.new_nodes.empty() || std::ranges::any_of(checked.workloads, waits))
    add_new(checked.not_judged, simulated.autoscaler().not_judged());
}

void search_fixes(const Setup& setup, const std::vector<Manifest>& manifests, int64_t work_of_play,
                  Checked& checked) {
  std::vector<size_t> failing;
  std::vector<CheckedWorkload*> workloads;
  auto next = checked.workloads.begin();
  for (size_t index = 0; index < manifests.size() && next != checked.workloads.end(); ++index) {
    if (!manifests[index].makes_pods() || is_later_set(manifests, index)) continue;
    CheckedWorkload& workload = *next++;
    if (!workload.fails() || workload.stays_stalled) continue;
    failing.push_back(index);
    workloads.push_back(&workload);
  }
  FixSearch search(setup);
  Map<size_t, std::vector<Fix>> in_turn = search.fixes_in_turn(manifests, failing, work_of_play);
  for (size_t i = 0; i < failing.size(); ++i) {
    setup.meter("Searching for fixes", static_cast<int64_t>(i), std::ssize(failing));
    std::optional<std::vector<Fix>> fixes;
    if (const auto found = in_turn.find(failing[i]); found != in_turn.end()) {
      fixes = std::move(found->second);
    } else if (!search.is_spent()) {
      fixes = search.fixes(manifests, failing[i]);
    }
    workloads[i]->fixes_searched = fixes.has_value();
    if (fixes) workloads[i]->fixes = std::move(*fixes);
  }
}

}  // namespace

Checked check(const Setup& setup, const Applied& applied, Fixes fixes) {
  const std::vector<Manifest>& manifests = applied.manifests();
  Checked checked{.tool = applied.tool(),
                  .not_judged = applied.not_judged(),
                  .warnings = applied.warnings(),
                  .other_objects = applied.other_objects(),
                  .rendered_from = applied.rendered_from()};
  for (const Manifest& manifest : manifests) {
    if (manifest.makes_pods())
      std::ranges::move(mistakes_in(setup.snapshot.cluster(), manifest),
                        std::back_inserter(checked.warnings));
  }
  add_new(checked.not_judged, out_of_order(setup.snapshot.cluster(), manifests));
  const Stalls stalls = stalls_of(setup, manifests);
  if (const std::shared_ptr<ExternalAdmission>& server = setup.snapshot.settings().external)
    server->ask_about([&] { play_for_requests(setup, manifests); });
  int64_t work_of_play = 0;
  {
    ApplySimulation simulated(setup, manifests);
    work_of_play = simulated.work();
    Reader reader(setup.snapshot, simulated, stalls, checked);
    for (size_t index = 0; index < manifests.size(); ++index) reader.read(manifests[index], index);
    sum_pod_sets(checked);
    note_new_nodes(simulated, checked);
    if (const std::optional<size_t> stop = simulated.stopped_at()) {
      checked.not_judged.push_back(
          {subject_of(*manifests[*stop].object),
           fmt::format("{} stops when this fails, so what comes later was not played",
                       applied.tool() == ApplyTool::ArgoCd ? "Argo CD" : "Helm")});
    }
    add_new(checked.not_judged, simulated.not_judged());
    warn_of_gangs(setup.snapshot.cluster(), manifests, simulated, checked);
    judge_kueue_jobs(setup, manifests, simulated, checked);
    warn_of_tight_budgets(setup.snapshot, manifests, simulated, checked);
    warn_of_autoscalers(setup, manifests, simulated, checked);
  }
  warn_of_lost_spreads(setup, manifests, checked);
  if (!checked.workloads.empty()) add_new(checked.not_judged, missing_kinds(setup.snapshot));
  if (fixes == Fixes::Search) search_fixes(setup, manifests, work_of_play, checked);
  return checked;
}

bool Strictness::fails(const Checked& checked) const {
  return !checked.refused.empty() || (not_judged && count_unjudged(checked.not_judged) > 0) ||
         (warnings && !checked.warnings.empty()) || (scale_up && !checked.new_nodes.empty()) ||
         std::ranges::any_of(checked.workloads, [&](const CheckedWorkload& each) { return fails(each); });
}

}  // namespace berth::analysis
