#include "webhook/judge.h"

#include "admission/caveats.h"
#include "admission/node_selector.h"
#include "analysis/fixes/fixes.h"
#include "api/other_object.h"
#include "base/format.h"
#include "simulation/apply_simulation.h"
#include "simulation/operators/expansion.h"
#include "simulation/workload_outcome.h"
#include "webhook/subjects.h"

namespace berth::webhook {
namespace {

// One thread answers all reviews, so none may take long.
constexpr size_t kMostWorkloads = 32;
constexpr size_t kMostContainersToFix = 12;
constexpr int32_t kMostReplicasToSimulate = 1000;
constexpr uint64_t kStepsToSimulate = 20'000'000;  // for all the workloads of a review

// What a controller makes of a workload is on the way to its pods, and was judged with the workload.
bool is_made_by_controller(const WorkloadResource& workload) {
  const OwnerReference& owner = *workload.meta.controller;
  const std::optional<Kind> kind = find_kind(owner.api_version.view(), owner.kind.view());
  return kind && is_workload(*kind);
}

const WorkloadResource* namesake(const std::vector<ReviewedWorkload>& before,
                                 const WorkloadResource& workload) {
  for (const ReviewedWorkload& each : before) {
    if (each.workload().kind == workload.kind && each.workload().meta.name == workload.meta.name)
      return &each.workload();
  }
  return nullptr;
}

class Judge {
 public:
  Judge(ClusterSnapshot& snapshot, const WebhookRules& rules) : snapshot_(snapshot), rules_(rules) {}

  // old is what an update replaces, or null.
  void judge(const ReviewedWorkload& subject, const WorkloadResource* old) {
    const WorkloadResource& workload = subject.workload();
    if (is_made_by_controller(workload)) return;
    const bool same_pods = old != nullptr && same_template(workload.pod, old->pod);
    const bool grows = old != nullptr && workload.replicas > old->replicas;
    const bool shrinks = old != nullptr && workload.replicas < old->replicas;
    if (same_pods && !grows) return;

    const Revision revision(snapshot_.cluster(), as<WorkloadResource>(subject.manifest.object));
    std::vector<NewPod> pods = {revision.pod(0)};
    if (const std::optional<NewPod> deployer = revision.deployer()) pods.push_back(*deployer);
    if (subject.manifest.refusal)
      return object_to(subject, pods.front(), *subject.manifest.refusal, !same_pods && !shrinks);
    for (const NewPod& pod : pods) {
      const std::optional<Refusal> refusal =
          admit_pod(snapshot_.cluster(), snapshot_.settings(), pod).refusal;
      if (refusal && !refusal->may_pass()) return object_to(subject, pod, *refusal, !same_pods && !shrinks);
    }
    if (subject.is_from_template()) return;
    if (revision.replicas() <= kMostReplicasToSimulate) return try_rollout(subject.manifest);
    answer_.warnings.push_back(fmt::format("{}: room and quota were not checked for more than {} pods",
                                           title(workload), kMostReplicasToSimulate));
  }

  bool has_refused() const { return !answer_.refusals.empty(); }
  ReviewAnswer take() { return std::move(answer_); }

 private:
  static std::string title(const Object& object) {
    return fmt::format("{} {}", kind_name(object), shown_key(object).name);
  }

  // Why the refusal may not happen after all. Empty if it is sure.
  std::string doubt(const ReviewedWorkload& subject, const NewPod& pod, const Refusal& refusal) const {
    const Cluster& cluster = snapshot_.cluster();
    const Symbol& ns = pod.pod->meta.ns;
    if (!subject.is_bound_to(refusal)) return "the Template's parameters or other objects change that";
    if (const auto& expansion = subject.manifest.expansion;
        expansion && !expansion->resource.row["exact"].is_true())
      return "its operator changes that";
    if (cluster.objects().find<Namespace>({{}, ns}) == nullptr)
      return "the namespace, which berth has not seen yet, changes that";
    if (refusal.cause == Refusal::Cause::NodeSelector &&
        !snapshot_.settings().plugins.has(kPodNodeSelector) &&
        !namespace_node_selector(cluster, snapshot_.settings(), ns).of_project)
      return "the API server runs without PodNodeSelector";
    if (refusal.cause == Refusal::Cause::PodSecurity && !rules_.no_pod_security_exemptions)
      return "the API server exempts them from Pod Security";
    for (const NotJudged& each : caveats_of(cluster, snapshot_.settings(), pod).not_judged) {
      const bool ignored =
          !each.hook.empty() && std::ranges::count(rules_.ignored_mutators, each.hook.view()) > 0;
      if (each.may_mutate && !ignored && !snapshot_.settings().trusts(each))
        return fmt::format("{} changes that ({})", each.subject, each.reason);
    }
    return {};
  }

  void object_to(const ReviewedWorkload& subject, const NewPod& pod, const Refusal& refusal, bool may_block) {
    const std::string unless = doubt(subject, pod, refusal);
    const bool blocks = may_block && unless.empty() && rules_.mode == WebhookRules::Mode::Enforce;
    std::vector<std::string>& lines = blocks ? answer_.refusals : answer_.warnings;
    lines.push_back(fmt::format("{} can never create its pods{}{}: {}", title(subject.workload()),
                                unless.empty() ? "" : ", unless ", unless, refusal.message));
    lines.insert(lines.end(), refusal.explanation.begin(), refusal.explanation.end());
    if (pod.pod->spec->containers.size() + pod.pod->spec->init_containers.size() > kMostContainersToFix)
      return;
    for (const Fix& fix :
         admission_fixes(snapshot_.cluster(), snapshot_.settings(), subject.manifest, refusal))
      lines.push_back("fix: " + fix.summary);
  }

  void try_rollout(const Manifest& manifest) {
    const WorkMeter::Budget budget(snapshot_.cluster().work(), steps_left_);
    try {
      warn_of_rollout(manifest);
    } catch (const OutOfSteps&) {
      answer_.warnings.push_back(
          fmt::format("{}: room and quota were not checked, since that takes more than {} steps",
                      title(*manifest.object), kStepsToSimulate));
    }
    steps_left_ -= std::min(steps_left_, budget.used());
  }

  // Tenants read this, so it holds only what the scheduler would write to their own pods.
  void warn_of_rollout(const Manifest& manifest) {
    const ApplySimulation simulated({snapshot_, rules_.profiles}, std::span(&manifest, 1));
    const WorkloadOutcome outcome = outcome_of(simulated.progress(0));
    const auto warn = [&](const std::string& text) {
      answer_.warnings.push_back(fmt::format("{}: {}", title(*manifest.object), text));
    };
    if (outcome.refusal && outcome.refusal->may_pass())
      warn(fmt::format("{} of {} pods would be refused for now: {}", outcome.rejected, outcome.replicas,
                       outcome.refusal->message));
    if (outcome.pending > 0)
      warn(fmt::format("{} of {} pods would stay Pending for now: {}", outcome.pending, outcome.replicas,
                       outcome.pending_message));
    if (outcome.verdict == WorkloadOutcome::Verdict::Stuck)
      warn("its rollout would not finish for now: " + outcome.obstacle);
  }

  ClusterSnapshot& snapshot_;
  const WebhookRules& rules_;
  ReviewAnswer answer_;
  uint64_t steps_left_ = kStepsToSimulate;
};

}  // namespace

ReviewAnswer judge_review(ClusterSnapshot& snapshot, const WebhookRules& rules,
                          const ReviewRequest& request) {
  const bool is_update = request.operation == "UPDATE";
  if ((request.operation != "CREATE" && !is_update) || !request.subresource.empty()) return {};
  if (!request.object["metadata"]["deletionTimestamp"].is_null()) return {};
  const auto read = [&](Value object, Value old) {
    std::vector<ReviewedWorkload> sets = pod_sets_in(snapshot, rules.workload_kinds, object, old, request.ns);
    return sets.empty() ? workloads_in(object, request.ns) : sets;
  };
  const std::vector<ReviewedWorkload> workloads = read(request.object, request.old_object);
  const std::vector<ReviewedWorkload> before = read(request.old_object, request.old_object);
  // With the old object unread, berth cannot tell that the pod template has changed.
  if (is_update && before.empty()) return {};
  Judge judge(snapshot, rules);
  for (const ReviewedWorkload& each :
       std::span(workloads).first(std::min(workloads.size(), kMostWorkloads))) {
    // A resource's sets are often alike.
    if (!each.manifest.expansion || !judge.has_refused())
      judge.judge(each, namesake(before, each.workload()));
  }
  ReviewAnswer answer = judge.take();
  if (workloads.size() > kMostWorkloads)
    answer.warnings.push_back(fmt::format("only the first {} workloads were checked", kMostWorkloads));
  return answer;
}

}  // namespace berth::webhook
