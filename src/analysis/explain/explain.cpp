#include "analysis/explain/explain.h"

#include <set>

#include "analysis/explain/gang_explainer.h"
#include "analysis/fixes/fix_search.h"
#include "analysis/stored_pod_sets.h"
#include "simulation/admitted_pods.h"
#include "simulation/displacement.h"
#include "simulation/input_gaps.h"
#include "simulation/kubelet.h"
#include "simulation/resource_claims.h"

namespace berth::analysis {
namespace {

ExplainedPod explain_one(Cluster& cluster, Engine& engine, Autoscaler* autoscaler, const PodPtr& pod,
                         NodeVerdicts verdicts) {
  const Cluster::Transaction transaction(cluster);
  const bool has_run = cluster.pods().find(pod->meta.key()) != nullptr || pod->is_finished();
  if (has_run) {
    cluster.erase(Kind::Pod, pod->meta.key());
    release_resource_claims(cluster, *pod);
  }
  const PodPtr waiting = has_run ? unplaced(*pod) : pod;
  const std::optional<Refusal> claim_refusal = create_resource_claims(cluster, *waiting);
  const auto judge = [&] {
    if (!waiting->node_name.empty()) return explain_to_kubelet(cluster, engine, waiting);
    return verdicts == NodeVerdicts::All ? engine.explain(waiting)
                                         : engine.explain(waiting, {.with = pod->node_name});
  };
  ExplainedPod explained{pod, cluster.describe(waiting).demand->to_fit(), has_run ? pod->node_name : Symbol(),
                         judge()};
  if (claim_refusal) explained.origins.push_back("its claim is refused: " + claim_refusal->message);
  const std::optional<Failure>& failure = explained.explanation.decision.failure;
  if (autoscaler == nullptr || !failure || failure->deallocate || !failure->preemption.victims.empty() ||
      failure->preemption.outcome == Preemption::Outcome::VictimsLeaving)
    return explained;
  autoscaler->forget();
  if (autoscaler->grow({&waiting, 1})) {
    explained.new_node = autoscaler->added().front();
    explained.explanation = judge();
  } else {
    explained.pools = autoscaler->judge(waiting);
  }
  return explained;
}

class Explainer {
 public:
  Explainer(const Setup& setup, std::span<const PodSubject> subjects, DocumentSource documents,
            std::span<const Manifest> applied, NodeVerdicts verdicts)
      : snapshot_(setup.snapshot),
        verdicts_(verdicts),
        documents_(documents),
        schedulers_(snapshot_.cluster(), setup.profiles, setup.seed),
        gangs_(snapshot_, schedulers_, autoscaler_, subjects),
        search_({setup.snapshot, setup.profiles, setup.seed, Backlog::StandsAside}) {
    for (const Manifest& manifest : applied) {
      if (const GangKey gang = gang_made_by(manifest); !gang.gang.empty())
        applied_[gang].push_back(&manifest);
    }
  }

  void add(const PodSubject& subject, Fixes fixes) {
    const size_t first = result_.pods.size();
    if (subject.pod) {
      judge(subject.pod);
    } else if (!subject.is_applied || !judge_new_member(subject.manifest)) {
      judge_new_pods(subject);
    }
    for (ExplainedPod& pod : std::span(result_.pods).subspan(first)) {
      if (fixes == Fixes::Search && !pod.is_schedulable() && pod.bound_to.empty() && !pod.held_by)
        pod.fixes = fixes_for(subject);
    }
  }

  Explanations take() {
    add_new(result_.not_judged, autoscaler_.not_judged());
    return std::move(result_);
  }

 private:
  auto alone() {
    return [this](const PodPtr& pod, Autoscaler* autoscaler) {
      return explain_one(snapshot_.cluster(), *schedulers_.find(*pod), autoscaler, pod, verdicts_);
    };
  }

  bool judge(const PodPtr& pod) {
    if (schedulers_.find(*pod) == nullptr) {
      result_.not_judged.push_back(other_scheduler(*pod));
      return false;
    }
    if (!is_waiting(*pod) || goes_alone(snapshot_.cluster(), pod))
      return keep(gangs_.explain_beside_hold(pod, alone()));
    note_unknown_group(*pod);
    return keep(gangs_.explain(pod, alone()));
  }

  void note_unknown_group(const Pod& member) {
    if (has_unknown_group(snapshot_.cluster(), member) && unknown_gangs_.insert(gang_of(member)).second)
      result_.not_judged.push_back(unknown_group(member));
  }

  bool keep(ExplainedPod explained) {
    if (explained.pools && !explained.pools->unknown.empty()) {
      add_new(result_.not_judged, {lacks_known_type(snapshot_.cluster(), *explained.pod, *explained.pools)});
      return false;
    }
    result_.pods.push_back(std::move(explained));
    return true;
  }

  // Returns false unless the manifest makes a pod that waits with its gang.
  bool judge_new_member(const Manifest& manifest) {
    if (const auto gang = applied_.extract(gang_made_by(manifest)))
      explain_new_gang(gang.key(), gang.mapped());
    const auto member = new_members_.extract(manifest.object);
    if (member) keep(std::move(member.mapped()));
    return !member.empty();
  }

  // One pod of each manifest.
  void explain_new_gang(const GangKey& gang, std::span<const Manifest* const> manifests) {
    const Cluster::Transaction transaction(snapshot_.cluster());
    SimulatedApiServer api_server(snapshot_);
    std::vector<std::unique_ptr<Rollout>> rollouts;
    for (const Manifest* manifest : manifests) rollouts.push_back(admit_rollout(api_server, *manifest));
    Map<Symbol, ObjectPtr> makers;
    for (size_t index = 0; index < manifests.size(); ++index) {
      const Progress& progress = rollouts[index]->progress();
      const auto first = std::ranges::find(progress.current, Symbol(), &Replica::node);
      if (progress.refusal || first == progress.current.end() ||
          goes_alone(snapshot_.cluster(), (*first)->pod))
        continue;
      makers[(*first)->pod->meta.name] = manifests[index]->object;
      if (progress.sample) add_new(result_.not_judged, api_server.caveats(*progress.sample).not_judged);
    }
    std::vector<PodPtr> members = api_server.waiting(gang);
    std::erase_if(members, [&](const PodPtr& pod) { return schedulers_.find(*pod) == nullptr; });
    if (makers.empty() || members.empty()) return;
    add_new(result_.not_judged, api_server.not_judged());
    note_unknown_group(*members.front());
    const auto is_asked = [&makers](const PodPtr& pod) { return makers.contains(pod->meta.name); };
    for (auto& [name, explained] : gangs_.explain_members(members, is_asked, alone()))
      new_members_.emplace(makers.at(name), std::move(explained));
  }

  void judge_new_pods(const PodSubject& subject) {
    const Cluster::Transaction transaction(snapshot_.cluster());
    SimulatedApiServer api_server(snapshot_);
    const Manifest manifest = subject.is_applied ? api_server.reviewed(subject.manifest) : subject.manifest;
    add_new(result_.not_judged, api_server.not_judged());
    if (subject.manifest.new_pod) {
      if (const ReplicaPtr namesake = api_server.find(subject.manifest.object->meta.key()))
        api_server.remove(*namesake);
      return admit_and_judge(api_server, *subject.manifest.new_pod);
    }
    const Revision revision(snapshot_.cluster(), as<WorkloadResource>(manifest.object));
    if (manifest.refusal)
      return result_.pods.push_back({.pod = revision.pod(0).pod, .refusal = *manifest.refusal});
    const Replicas present = api_server.pods_of(*revision.workload());
    if (subject.is_applied) {
      for (const ReplicaPtr& replica : present) api_server.remove(*replica);
    }
    if (std::optional<Refusal> refusal = subject.is_applied ? api_server.put(revision) : std::nullopt)
      return result_.pods.push_back({.pod = revision.pod(0).pod, .refusal = std::move(refusal)});
    api_server.put_implied_group(revision);
    if (const std::optional<NewPod> deployer = revision.deployer();
        deployer && api_server.admit(*deployer).refusal)
      admit_and_judge(api_server, *deployer);
    const std::vector<NewPod> pods = distinct_pods(api_server, revision, present);
    for (const NewPod& pod : pods) admit_and_judge(api_server, pod);
    if (pods.empty())
      result_.not_judged.push_back({subject_of(*revision.workload()), "it would make no pod"});
  }

  // A DaemonSet's pods differ by node, and a StatefulSet's by their claims.
  std::vector<NewPod> distinct_pods(SimulatedApiServer& api_server, const Revision& revision,
                                    const Replicas& present) {
    const WorkloadResource& workload = *revision.workload();
    std::vector<NewPod> pods;
    if (controller_type(workload.kind) == ControllerType::DaemonSet) {
      for (const Symbol& node : daemon_nodes(snapshot_.cluster(), snapshot_.settings(), revision)) {
        const auto runs_there = [&](const ReplicaPtr& each) {
          return each->node == node && each->is_available();
        };
        if (std::ranges::none_of(present, runs_there)) pods.push_back(revision.pod_on(node));
      }
      return pods;
    }
    const int32_t ordinals =
        workload.claim_templates.empty() ? 0 : std::min(revision.replicas(), kMostReplicas);
    for (int32_t index = 0; index < ordinals || pods.empty(); ++index) {
      if (NewPod pod = revision.pod(index); !api_server.find(pod.pod->meta.key()))
        pods.push_back(std::move(pod));
    }
    return pods;
  }

  void admit_and_judge(SimulatedApiServer& api_server, const NewPod& pod) {
    PodAdmission admission = api_server.admit(pod);
    add_new(result_.not_judged, caveats_of(snapshot_.cluster(), snapshot_.settings(), pod).not_judged);
    if (admission.refusal) {
      result_.pods.push_back({.pod = admission.pod, .refusal = std::move(admission.refusal)});
    } else if (judge(admission.pod)) {
      std::ranges::move(admission.origins.explain_all(), std::back_inserter(result_.pods.back().origins));
      if (admission.claim_refusal)
        result_.pods.back().origins.push_back("its claim is refused: " + admission.claim_refusal->message);
    }
  }

  // A change to a pod's workload lasts, so that comes first.
  std::vector<Fix> fixes_for(const PodSubject& subject) {
    if (subject.manifest.expansion) return fixes_to_resource(with_other_sets(subject.manifest));
    if (!subject.pod) return fixes_to(*subject.manifest.object, subject);
    if (std::vector<Fix> lasting = fixes_to_resource(operators_.sets_beside(*subject.pod)); !lasting.empty())
      return lasting;
    const WorkloadPtr owner = outer_controller_of(snapshot_.cluster(), *subject.pod);
    const std::vector<Fix> fixes = owner ? fixes_to(*owner, {subject.pod}) : std::vector<Fix>();
    return fixes.empty() ? fixes_to(*subject.pod, subject) : fixes;
  }

  std::vector<Fix> fixes_to_resource(const std::vector<Manifest>& sets) {
    if (sets.empty()) return {};
    const auto [entry, is_new] = fixes_.try_emplace(subject_of(*sets.front().object));
    if (is_new && !search_.is_spent()) entry->second = search_.fixes(sets, 0).value_or(std::vector<Fix>());
    return entry->second;
  }

  std::vector<Fix> fixes_to(const Object& target, const PodSubject& subject) {
    const auto [entry, is_new] = fixes_.try_emplace(subject_of(target));
    if (!is_new || search_.is_spent()) return entry->second;
    const DocumentPtr document =
        subject.manifest.document ? subject.manifest.document : documents_(target.kind, target.meta.key());
    if (!document) return {};
    Result<Manifest> manifest = manifest_of(target.kind, document, target.meta.ns);
    if (!manifest) return {};
    // A pod that exists was admitted. If it would not be now, the input probably lacks something that it
    // names.
    if (subject.pod && is_refused(*manifest)) {
      if (target.kind != Kind::Pod) return {};
      manifest->new_pod = nullptr;
    }
    return entry->second = search_.fixes({*manifest}, 0).value_or(std::vector<Fix>());
  }

  bool is_refused(const Manifest& manifest) const {
    const NewPod pod = manifest.new_pod
                           ? *manifest.new_pod
                           : Revision(snapshot_.cluster(), as<WorkloadResource>(manifest.object)).pod(0);
    const std::optional<Refusal> refusal = admit_pod(snapshot_.cluster(), snapshot_.settings(), pod).refusal;
    return refusal && refusal->cause != Refusal::Cause::QuotaInUse;
  }

  ClusterSnapshot& snapshot_;
  NodeVerdicts verdicts_;
  std::map<GangKey, std::vector<const Manifest*>> applied_;  // until the gang is explained
  std::map<ObjectPtr, ExplainedPod> new_members_;            // by the manifest's object, until its turn
  Set<GangKey> unknown_gangs_;
  DocumentSource documents_;
  PodOperators operators_{snapshot_};
  Schedulers schedulers_;
  Autoscaler autoscaler_{snapshot_, schedulers_};
  GangExplainer gangs_;
  FixSearch search_;
  Map<std::string, std::vector<Fix>> fixes_;  // by target
  Explanations result_;
};

}  // namespace

Explanations explain(const Setup& setup, std::span<const PodSubject> subjects, DocumentSource documents,
                     Fixes fixes, std::span<const Manifest> applied, NodeVerdicts verdicts) {
  Explainer explainer(setup, subjects, documents, applied, verdicts);
  for (const PodSubject& subject : subjects) {
    setup.meter("Explaining pods", &subject - subjects.data(), std::ssize(subjects));
    explainer.add(subject, fixes);
  }
  return explainer.take();
}

std::vector<MissingPods> explain_workloads(const Setup& setup, const PodChoice& choice) {
  if (choice.has_applied) return {};
  if (choice.names.empty()) {
    return find_all_missing_pods(setup, choice.only_in_namespace ? choice.ns : Symbol());
  }
  const Cluster& cluster = setup.snapshot.cluster();
  std::set<const WorkloadResource*> named;
  for (const std::string& name : choice.names) {
    const auto [kind, key, only_in_namespace] = parse_subject_name(setup.snapshot, name, choice);
    if (!kind) continue;
    const Result<WorkloadPtr> workload = find_workload(cluster, *kind, key, only_in_namespace);
    if (!workload) continue;
    named.insert(workload->get());
    if (const WorkloadPtr above = controller_of(cluster, **workload);
        above && controller_type(kind) != ControllerType::Job)
      named.insert(above.get());
  }
  std::vector<MissingPods> stalled = find_missing_pods(setup, [&](const WorkloadResource& each) {
    return named.contains(&each) || (controller_type(each.kind) == ControllerType::Job &&
                                     named.contains(controller_of(cluster, each).get()));
  });
  std::erase_if(stalled, [](const MissingPods& each) { return !each.stalled; });
  return stalled;
}

}  // namespace berth::analysis
