// Controllers that cannot make their pods. Such a pod does not exist, so nothing else shows it.
#include <map>

#include "analysis/audit/survey.h"
#include "analysis/intake.h"
#include "analysis/unjudged.h"
#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

constexpr std::array kControllerKinds = {Kind::Deployment, Kind::DeploymentConfig,      Kind::StatefulSet,
                                         Kind::DaemonSet,  Kind::ReplicationController, Kind::ReplicaSet,
                                         Kind::Job};

// How many pods a DaemonSet wants takes a look at the nodes, so each is taken to lack some.
bool may_lack_pods(const Survey& survey, const Workload& workload, const Owner& top) {
  if (workload.meta.terminating || workload.job.finished || workload.pod.spec->containers.empty())
    return false;
  if (workload.kind == Kind::DaemonSet) return true;
  const std::vector<PodPtr>* pods = lookup(survey.owners.all(), top);
  const bool is_top = top.kind == info(workload.kind).name;
  const auto is_own = [&](const PodPtr& pod) {
    return is_top || pod->meta.controller->name == workload.meta.name;
  };
  return (pods != nullptr ? std::ranges::count_if(*pods, is_own) : 0) < workload.replicas.value_or(1);
}

// Playing a rollout is too slow to do for all, so this picks those that have fewer pods than they ask for.
std::vector<WorkloadPtr> short_of_pods(const Survey& survey) {
  std::map<Owner, WorkloadPtr> found;
  for (const Kind kind : kControllerKinds) {
    for (const auto& [key, object] : survey.cluster.objects().all(kind)) {
      const WorkloadPtr workload = as<Workload>(object);
      const Owner top = owner_of(survey.cluster, *workload);
      if (!may_lack_pods(survey, *workload, top)) continue;
      const WorkloadPtr above = workload_of(survey.cluster, top);
      found.emplace(above ? top : Owner{Symbol(info(kind).name), key}, above ? above : workload);
    }
  }
  std::vector<WorkloadPtr> workloads;
  for (const auto& [owner, workload] : found) workloads.push_back(workload);
  return workloads;
}

Finding refusal_finding(Stage& stage, const Workload& workload, const Progress& progress) {
  const Refusal& refusal = *progress.refusal;
  Finding finding{
      .severity = Severity::Error,
      .subject = subject_of(workload),
      .message = fmt::format("admission refuses {} of {}: {}", progress.rejected,
                             counted(progress.replicas, "pod"), refusal.message),
      .evidence = refusal.explanation,
      .remedy = "berth check, on the workload's manifest, gives the smallest change to it or to the quota.",
      .ns = workload.meta.ns,
      .weight = static_cast<double>(progress.rejected)};
  finding.evidence.push_back(fmt::format("cause: {}", name_of(refusal.cause)));
  for (const NotJudged& caveat : stage.caveats(*progress.sample).not_judged) {
    if (caveat.may_mutate)
      finding.evidence.push_back(fmt::format("unsure: {}: {}", caveat.subject, caveat.reason));
  }
  return finding;
}

}  // namespace

std::vector<Finding> find_refused_pods(const Survey& survey) {
  const std::vector<WorkloadPtr> workloads = short_of_pods(survey);
  const Cluster::Transaction transaction(survey.cluster);
  Stage stage(survey.setup.scene);
  std::vector<Finding> findings;
  int64_t done = 0;
  for (const WorkloadPtr& workload : workloads) {
    survey.setup.meter("Admitting missing pods", done++, std::ssize(workloads));
    const std::unique_ptr<Rollout> rollout = admit_rollout(stage, {workload});
    const Progress& progress = rollout->progress();
    if (progress.refusal) findings.push_back(refusal_finding(stage, *workload, progress));
    if (progress.refusal || progress.current.empty() || !progress.current.back()->pod->node_name.empty())
      continue;
    add_new(survey.not_judged, stage.caveats(*progress.sample).not_judged);
  }
  return findings;
}

}  // namespace berth
