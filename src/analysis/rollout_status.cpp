#include "analysis/rollout_status.h"

#include <map>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "cluster/dead_nodes.h"
#include "workloads/revision.h"

namespace berth::analysis {
namespace {

// A Deployment's default. Other kinds have no deadline, and no condition that tells of a stall.
constexpr std::chrono::minutes kProgressDeadline(10);

// A workload, with what it controls.
struct WorkloadTree {
  WorkloadPtr top;
  std::vector<WorkloadPtr> sets;  // its ReplicaSets or ReplicationControllers
  std::vector<PodPtr> pods;
};

std::map<Owner, WorkloadTree> workload_trees(const ClusterSnapshot& snapshot,
                                             FunctionRef<bool(const WorkloadResource&)> is_chosen) {
  const Cluster& cluster = snapshot.cluster();
  std::map<Owner, WorkloadTree> trees;
  std::set<Symbol> namespaces;
  for (const WorkloadKind& each : workload_kinds()) {
    if (each.controller == ControllerType::CronJob) continue;
    const Kind kind = each.kind;
    for (const auto& [key, object] : cluster.objects().all(kind)) {
      const WorkloadPtr workload = as<WorkloadResource>(object);
      const WorkloadPtr above =
          controller_type(kind) == ControllerType::Job ? nullptr : controller_of(cluster, *workload);
      const WorkloadPtr& top = above ? above : workload;
      if (!makes_pods_still(*top) || !is_chosen(*top)) continue;
      WorkloadTree& tree = trees[{Symbol(info(top->kind).name), top->meta.key()}];
      tree.top = top;
      if (above) tree.sets.push_back(workload);
      namespaces.insert(key.ns);
    }
  }
  if (trees.empty()) return trees;
  const auto add = [&](const PodPtr& pod) {
    if (!namespaces.contains(pod->meta.ns) || pod->meta.controller.is_default()) return;
    auto tree = trees.find(owner_of(cluster, *pod));
    // An operator's ReplicaSet stands for itself.
    if (tree == trees.end())
      tree = trees.find({pod->meta.controller->kind, {pod->meta.ns, pod->meta.controller->name}});
    if (tree != trees.end()) tree->second.pods.push_back(pod);
  };
  cluster.pods().for_each([&](const PodInfo& placed) { add(placed.pod); });
  std::ranges::for_each(snapshot.waiting(), add);
  return trees;
}

class StatusReader {
 public:
  StatusReader(const ClusterSnapshot& snapshot, const WorkloadTree& tree)
      : snapshot_(snapshot), tree_(tree), workload_(*tree.top), status_{tree.top} {}

  // Nothing if all is well.
  std::optional<RolloutStatus> read() {
    count_pods();
    const ControllerType type = controller_type(workload_.kind);
    if (type == ControllerType::StatefulSet || type == ControllerType::DaemonSet ||
        type == ControllerType::Job) {
      read_counts();
    } else {
      read_conditions();
    }
    // How many pods a DaemonSet wants takes a look at the nodes.
    const bool is_untold = type == ControllerType::DaemonSet && !workload_.status.desired_pods;
    if (!status_.stalled && status_.missing == 0 && !is_untold && !has_short_set()) return std::nullopt;
    if (status_.stalled) find_awaited();
    return std::move(status_);
  }

 private:
  bool is_stuck_terminating(const Pod& pod) const {
    return cluster::is_stuck_terminating(snapshot_.cluster(), pod);
  }

  static bool is_unready(const Pod& pod) {
    return pod.node_name.empty() || pod.status.unready ||
           (pod.status.has_phase && pod.status.phase != PodStatus::Phase::Running);
  }

  // Whether it was made, or is being deleted, so lately that its controller may rightly wait for it.
  bool is_recent(const Pod& pod) const {
    if (pod.meta.terminating) return !is_stuck_terminating(pod);
    const auto patience = kProgressDeadline + std::chrono::seconds(workload_.min_ready_seconds);
    return pod.meta.created != Time() && pod.meta.created > snapshot_.cluster().now() - patience;
  }

  int32_t wanted_pods() const {
    if (controller_type(workload_.kind) == ControllerType::DaemonSet)
      return workload_.status.desired_pods.value_or(0);
    const int32_t count = workload_.replicas.value_or(workload_info(workload_.kind).pods.default_count);
    const JobTerms& job = workload_.job;
    const int64_t left = job.completions ? int64_t{*job.completions} - job.succeeded : count;
    return static_cast<int32_t>(std::max<int64_t>(std::min<int64_t>(count, left), 0));
  }

  // Pods and workloads are not read at one instant, so a pod is missing only if both say so.
  void count_pods() {
    status_.wanted = wanted_pods();
    const std::optional<int32_t>& reported = workload_.status.pods;
    if (!reported && (!snapshot_.accounts_for(Kind::Pod) || workload_.pod.spec->containers.empty())) return;
    const int64_t stuck =
        std::ranges::count_if(tree_.pods, [this](const PodPtr& pod) { return is_stuck_terminating(*pod); });
    // Only a StatefulSet's count takes in the pods that are being deleted.
    const int64_t present = std::max<int64_t>(
        std::ssize(tree_.pods) - stuck,
        reported.value_or(0) - (controller_type(workload_.kind) == ControllerType::StatefulSet ? stuck : 0));
    status_.missing = static_cast<int32_t>(std::max<int64_t>(status_.wanted - present, 0));
  }

  // The old pods of a rollout hide that the new ReplicaSet lacks its own.
  bool has_short_set() const {
    Map<Symbol, int32_t> counts;
    for (const PodPtr& pod : tree_.pods) counts[pod->meta.controller->name] += pod->meta.terminating ? 0 : 1;
    return std::ranges::any_of(tree_.sets, [&](const WorkloadPtr& set) {
      return makes_pods_still(*set) && counts[set->meta.name] < set->replicas.value_or(1);
    });
  }

  void note_condition(std::string_view type, const WorkloadCondition& condition) {
    status_.stalled = true;
    const std::string_view name = type.empty() ? condition.reason.view() : type;
    status_.reported +=
        fmt::format("{}{}{}{}", status_.reported.empty() ? "" : "; ", name.empty() ? "not Progressing" : name,
                    condition.message.empty() ? "" : ": ", condition.message);
  }

  // A Deployment copies its ReplicaSet's ReplicaFailure, but a moment later.
  const WorkloadCondition* replica_failure() const {
    if (workload_.status.replica_failure) return &*workload_.status.replica_failure;
    const WorkloadResource* last = nullptr;
    for (const WorkloadPtr& set : tree_.sets) {
      if (set->status.replica_failure && (last == nullptr || set->meta.name > last->meta.name))
        last = set.get();
    }
    return last != nullptr ? &*last->status.replica_failure : nullptr;
  }

  // Its status speaks of a spec that has been changed since.
  bool is_out_of_date() const {
    const int64_t observed = workload_.status.observed_generation;
    return observed > 0 && observed < workload_.meta.generation;
  }

  void read_conditions() {
    if (const WorkloadCondition* failure = replica_failure()) {
      note_condition("ReplicaFailure", *failure);
      status_.cannot_create = failure->reason != "FailedDelete";
    }
    const std::optional<WorkloadCondition>& failure = workload_.status.progress_failure;
    if (failure && failure->reason != "RolloutCancelled" && !is_out_of_date()) {
      note_condition({}, *failure);
      status_.cannot_create |= failure->reason.view().ends_with("CreateError");
    }
    if (!status_.stalled) return;
    const Revision revision(snapshot_.cluster(), tree_.top);
    const int64_t current = std::ranges::count_if(
        tree_.pods, [&](const PodPtr& pod) { return !pod->meta.terminating && revision.includes(*pod); });
    const int64_t updated = std::max<int64_t>(current, workload_.status.updated_pods);
    if (!tree_.sets.empty() || !workload_.status.pods)
      status_.missing = static_cast<int32_t>(std::max<int64_t>(status_.missing, status_.wanted - updated));
  }

  // These controllers tell of a refusal only in events. They create a pod at once, so one that is missing has
  // been refused; unless a Job is backing off, or a StatefulSet waits for the pod before.
  void read_counts() {
    const WorkloadStatus& reported = workload_.status;
    if (!reported.pods) return;
    const auto any_pod = [this](auto holds) {
      return std::ranges::any_of(tree_.pods, [&](const PodPtr& pod) { return holds(*pod); });
    };
    if (status_.missing > 0) {
      const bool may_wait = workload_.ordered && any_pod([this](const Pod& pod) {
                              return is_recent(pod) && (is_unready(pod) || pod.meta.terminating ||
                                                        workload_.min_ready_seconds > 0);
                            });
      if (*reported.pods < status_.wanted)
        status_.reported =
            fmt::format("its status counts {} of {}", *reported.pods, counted(status_.wanted, "pod"));
      status_.stalled = !may_wait && workload_.job.failed == 0;
      status_.cannot_create = status_.stalled;
      return;
    }
    const int64_t due = int64_t{status_.wanted} - std::max(workload_.strategy.partition, 0);
    if (workload_.strategy.type != UpdateStrategy::Type::RollingUpdate || reported.observed_generation == 0 ||
        is_out_of_date() || reported.updated_pods >= due ||
        any_pod([this](const Pod& pod) { return is_recent(pod); }))
      return;
    const Revision revision(snapshot_.cluster(), tree_.top);
    if (!any_pod([&](const Pod& pod) { return !revision.includes(pod); })) return;
    status_.stalled = true;
    status_.missing = static_cast<int32_t>(due - std::max(reported.updated_pods, 0));
    status_.reported =
        fmt::format("its status counts {} of {} as updated", reported.updated_pods, counted(due, "pod"));
  }

  void find_awaited() {
    const bool waits = !status_.cannot_create || workload_.ordered;
    for (const PodPtr& pod : tree_.pods) {
      const bool holds_up = pod->meta.terminating ? is_stuck_terminating(*pod) : waits && is_unready(*pod);
      if (holds_up && (!status_.awaited || pod->meta.name < status_.awaited->meta.name))
        status_.awaited = pod;
    }
    if (status_.awaited && controller_type(workload_.kind) == ControllerType::StatefulSet)
      status_.cannot_create = false;
  }

  const ClusterSnapshot& snapshot_;
  const WorkloadTree& tree_;
  const WorkloadResource& workload_;
  RolloutStatus status_;
};

}  // namespace

std::vector<RolloutStatus> troubled_rollouts(const ClusterSnapshot& snapshot,
                                             FunctionRef<bool(const WorkloadResource&)> is_chosen) {
  std::vector<RolloutStatus> troubled;
  for (const auto& [owner, tree] : workload_trees(snapshot, is_chosen)) {
    if (std::optional<RolloutStatus> status = StatusReader(snapshot, tree).read())
      troubled.push_back(std::move(*status));
  }
  return troubled;
}

}  // namespace berth::analysis
