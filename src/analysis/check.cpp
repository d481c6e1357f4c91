#include "analysis/check.h"

#include "analysis/claims.h"
#include "analysis/fix_search.h"
#include "analysis/mistakes.h"
#include "analysis/node_ranking.h"
#include "analysis/unjudged.h"
#include "api/pod_requests.h"
#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

std::vector<std::string> nearest_misses(const Explanation& explanation) {
  constexpr size_t kMostGroups = 3;
  std::vector<std::string> lines;
  for (const NodeGroup& group : group_misses(explanation)) {
    std::vector<std::string> reasons;
    for (const ExplainedReason& each : group.nodes.front()->reasons) reasons.push_back(each.text());
    const auto others = std::ssize(group.nodes) - 1;
    lines.push_back(fmt::format("{}{}: {}", group.nodes.front()->name,
                                others > 0 ? fmt::format(" (and {} alike)", others) : "",
                                join(reasons, "; ")));
    if (lines.size() == kMostGroups) break;
  }
  return lines;
}

// Why a pass says less than it seems to; empty if it does not.
std::string_view untried_part(const CheckedWorkload& workload, const Progress& progress) {
  if (workload.object->kind == Kind::Pod && !progress.sample && workload.change != Effect::Unchanged) {
    return "it has a uid, so it was taken as stored: not admitted again, and left on any node that it names; "
           "remove metadata.uid and spec.nodeName to have it judged as new";
  }
  if (workload.object->kind == Kind::Pod)
    return workload.change == Effect::Updated ? "apply refuses this change unless the Pod is deleted first"
                                              : "";
  const bool new_template = workload.change == Effect::Created || workload.change == Effect::Updated;
  const Symbol& named_node = as<Workload>(workload.object)->pod.node_name;
  const auto is_new = [&](const ReplicaPtr& each) { return each->pod->node_name == named_node; };
  return new_template && std::ranges::none_of(progress.current, is_new)
             ? "no pod is made from its template now, so none was placed"
             : "";
}

// Reads the verdicts off a play, while the cluster is as the apply leaves it.
class Reader {
 public:
  Reader(const Scene& scene, Play& play, Checked& checked) : scene_(scene), play_(play), checked_(checked) {}

  void read(const Manifest& manifest, size_t index) {
    if (!manifest.makes_pods()) {
      if (play_.refusal(index))
        checked_.refused.push_back({manifest.object, manifest.source, *play_.refusal(index)});
      return;
    }
    const Progress& progress = play_.progress(index);
    CheckedWorkload workload{standing_of(progress), manifest.object, manifest.source};
    for (const std::string& warning : progress.warnings) warn(workload, "Rollout", warning);
    if (workload.pending_pod) explain_pending(workload);
    if (progress.sample) read_admission(workload, *progress.sample);
    note_unjudged(workload, progress);
    checked_.workloads.push_back(std::move(workload));
  }

 private:
  void warn(const CheckedWorkload& workload, std::string code, std::string message) {
    checked_.warnings.push_back(
        {std::move(code), subject_of(*workload.object), std::move(message), workload.source});
  }

  void explain_pending(CheckedWorkload& workload) {
    Engine* engine = play_.schedulers().find(*workload.pending_pod);
    if (engine == nullptr) return;
    const Explanation explanation = engine->explain(workload.pending_pod);
    const std::optional<Failure>& failure = explanation.decision.failure;
    if (failure && !failure->gated && !failure->before_filtering)
      workload.details = nearest_misses(explanation);
  }

  void read_admission(CheckedWorkload& workload, const NewPod& sample) {
    const Caveats caveats = caveats_of(scene_.cluster(), scene_.settings(), sample);
    add_new(checked_.not_judged, caveats.not_judged);
    for (const std::string& warning : caveats.warnings) warn(workload, "PodSecurity", warning);

    const Admission admission = admit_pod(scene_.cluster(), scene_.settings(), sample);
    if (workload.pending_pod) {
      for (const auto& [name, amount] : pod_requests(*admission.pod->spec)) {
        if (workload.pending_message.find("Insufficient " + name.str()) != std::string::npos)
          std::ranges::move(admission.origins.explain_all(name), std::back_inserter(workload.details));
      }
      std::ranges::copy(admission.origins.notes(), std::back_inserter(workload.details));
    }
    // Its pods may all run, or it may want none now.
    if (workload.refusal || !admission.refusal || admission.refusal->cause == Refusal::Cause::QuotaInUse)
      return;
    warn(workload, "NextPodRefused", "its next pod would be refused: " + admission.refusal->message);
    if (workload.change != Effect::Unchanged && workload.scheduled > 0) {
      add_new(checked_.not_judged,
              {{subject_of(*workload.object),
                "its pods pass only if they are made before a later object of the apply takes effect"}});
    }
  }

  void note_unjudged(const CheckedWorkload& workload, const Progress& progress) {
    const std::string subject = subject_of(*workload.object);
    if (workload.replicas > kMostReplicas)
      add_new(checked_.not_judged,
              {{subject, fmt::format("only its first {} pods were judged", kMostReplicas)}});
    if (workload.unjudged > 0) {
      add_new(checked_.not_judged,
              {{subject, scene_.shows_room()
                             ? other_scheduler(*progress.current.back()->pod).reason
                             : "its pods are admitted, but the nodes and their pods are not known"}});
    }
    if (const std::string_view gap = untried_part(workload, progress); !gap.empty() && !workload.fails())
      add_new(checked_.not_judged, {{subject, std::string(gap)}});
    if (progress.current.empty()) return;
    const Pod& pod = *progress.current.front()->pod;
    for (const Volume& volume : pod.spec->volumes) {
      const auto* claim =
          scene_.cluster().objects().find<PersistentVolumeClaim>({pod.meta.ns, volume.source.id});
      if (volume.source.type != VolumeSource::Type::Claim || claim == nullptr || !awaits_provisioner(*claim))
        continue;
      add_new(checked_.not_judged,
              {{subject_of(*claim),
                fmt::format("class {} provisions it before its pod has a node, and berth cannot "
                            "tell which nodes will reach it",
                            claim->terms.storage_class)}});
    }
  }

  const Scene& scene_;
  Play& play_;
  Checked& checked_;
};

void search_fixes(const Setup& setup, const std::vector<Manifest>& manifests, Checked& checked) {
  FixSearch search(setup);
  auto next = checked.workloads.begin();
  for (size_t index = 0; index < manifests.size() && !search.is_spent(); ++index) {
    if (!manifests[index].makes_pods()) continue;
    setup.meter("Searching for fixes", next - checked.workloads.begin(), std::ssize(checked.workloads));
    CheckedWorkload& workload = *next++;
    std::optional<std::vector<Fix>> fixes = workload.fails() ? search.fixes(manifests, index) : std::nullopt;
    workload.fixes_searched = fixes.has_value();
    if (fixes) workload.fixes = std::move(*fixes);
  }
}

}  // namespace

Checked check(const Setup& setup, const Applied& applied, Fixes fixes) {
  const std::vector<Manifest>& manifests = applied.manifests();
  Checked checked{.not_judged = applied.not_judged(),
                  .warnings = applied.warnings(),
                  .other_objects = applied.other_objects(),
                  .rendered_from = applied.rendered_from()};
  for (const Manifest& manifest : manifests) {
    if (manifest.makes_pods())
      std::ranges::move(mistakes_in(setup.scene.cluster(), manifest), std::back_inserter(checked.warnings));
  }
  add_new(checked.not_judged, out_of_order(setup.scene.cluster(), manifests));
  {
    Play play(setup, manifests);
    Reader reader(setup.scene, play, checked);
    for (size_t index = 0; index < manifests.size(); ++index) reader.read(manifests[index], index);
  }
  if (!checked.workloads.empty()) add_new(checked.not_judged, missing_kinds(setup.scene));
  if (fixes == Fixes::Search) search_fixes(setup, manifests, checked);
  return checked;
}

bool Strictness::fails(const Checked& checked) const {
  return !checked.refused.empty() || (not_judged && !checked.not_judged.empty()) ||
         (warnings && !checked.warnings.empty()) ||
         std::ranges::any_of(checked.workloads, [&](const CheckedWorkload& each) { return fails(each); });
}

}  // namespace berth
