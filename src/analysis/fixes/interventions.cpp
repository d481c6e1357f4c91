#include "analysis/fixes/interventions.h"

#include "api/names.h"
#include "base/format.h"
#include "cluster/dead_nodes.h"

namespace berth::analysis {
namespace {

struct StepWords {
  Kind kind;
  std::string sentence;
  std::string command;  // empty if there is none
};

StepWords words_for(const Intervention& step) {
  using enum Intervention::Action;
  const auto& [ns, name] = step.target;
  switch (step.action) {
    case DeletePod:
      return {Kind::Pod,
              fmt::format("once the new template is applied, delete the pod {}, which its controller does "
                          "not replace by itself",
                          name),
              fmt::format("kubectl delete pod {} -n {}", name, ns)};
    case DeleteNode:
      return {
          Kind::Node,
          fmt::format(
              "make sure that the machine of {} is off, then delete its Node, which frees its pods and disks",
              name),
          fmt::format("kubectl delete node {}", name)};
    case AwaitClaim:
      return {Kind::PersistentVolumeClaim,
              fmt::format(
                  "wait until the claim {} has gone, after which the StatefulSet makes a new and empty one",
                  name),
              fmt::format("kubectl wait --for=delete pvc/{} -n {} --timeout=10m", name, ns)};
    case CreateNamespace:
      return {Kind::Namespace, fmt::format("create the namespace {} first", name),
              fmt::format("kubectl create namespace {}", name)};
    case CreatePriorityQuota:
      return {Kind::ResourceQuota,
              fmt::format("create a quota for pods with a priority class in namespace {} first", ns),
              fmt::format("kubectl create quota {} -n {} --hard=pods=1G --scopes=PriorityClass", name, ns)};
    case InstallDriver:
      break;
  }
  return {Kind::CSIDriver, fmt::format("install the CSI driver {} on the nodes", name), {}};
}

// A file may hold names that no API server would take, and a command is made to be pasted.
bool is_safe_in_shell(const ObjectKey& key) {
  return is_dns_subdomain(key.name.view()) && (key.ns.empty() || is_dns_label(key.ns.view()));
}

std::optional<Intervention> cure_of(const Refusal& refusal, const Symbol& ns) {
  using enum Intervention::Action;
  if (refusal.cause == Refusal::Cause::NamespaceMissing) return Intervention{CreateNamespace, {{}, ns}};
  if (refusal.cause == Refusal::Cause::ClaimTerminating) return Intervention{AwaitClaim, {ns, refusal.claim}};
  if (refusal.cause == Refusal::Cause::QuotaMissing)
    return Intervention{CreatePriorityQuota, {ns, Symbol("pods-with-priority")}};
  return std::nullopt;
}

}  // namespace

bool add_interventions(std::vector<Intervention>& all, const Cluster& cluster, const Symbol& ns,
                       const WorkloadOutcome& outcome) {
  using enum Intervention::Action;
  const size_t before = all.size();
  const auto add = [&](const Intervention& step) {
    if (std::ranges::count(all, step) == 0) all.push_back(step);
  };
  if (const auto cure = outcome.refusal ? cure_of(*outcome.refusal, ns) : std::nullopt) add(*cure);
  for (const PodPtr& pod : outcome.awaited) {
    const bool is_down = is_dead(cluster, pod->node_name) || is_stuck_terminating(cluster, *pod);
    add(is_down ? Intervention{DeleteNode, {{}, pod->node_name}} : Intervention{DeletePod, pod->meta.key()});
  }
  for (const auto& [cause, message, culprit] : outcome.start_failures) {
    if (cause == StartFailure::Cause::NoProvisioner || cause == StartFailure::Cause::DriverNotOnNode) {
      add({InstallDriver, {{}, culprit}});
    } else if (is_dead(cluster, culprit)) {
      add({DeleteNode, {{}, culprit}});
    }
  }
  return all.size() > before;
}

std::vector<Intervention> deletions_for(const ClusterSnapshot& snapshot, const Manifest& manifest) {
  const ControllerType type = controller_type(manifest.object->kind);
  if (type != ControllerType::StatefulSet && type != ControllerType::DaemonSet &&
      type != ControllerType::ReplicaSet)
    return {};
  const Revision revision(snapshot.cluster(), as<WorkloadResource>(manifest.object));
  const WorkloadResource& workload = *revision.workload();
  if (!workload.ordered && workload.strategy.type != UpdateStrategy::Type::OnDelete) return {};
  std::vector<Intervention> steps;
  for (const PodPtr& pod : snapshot.waiting()) {
    if (belongs_to(snapshot.cluster(), *pod, workload) &&
        (revision.changes_template() || !revision.includes(*pod)))
      steps.push_back({Intervention::Action::DeletePod, pod->meta.key()});
  }
  return steps;
}

Fix fix_by(std::span<const Intervention> steps) {
  Fix fix{.kind = words_for(steps.front()).kind, .target = steps.front().target};
  add_steps(fix, steps);
  return fix;
}

void add_steps(Fix& fix, std::span<const Intervention> steps) {
  for (const Intervention& step : steps) {
    StepWords words = words_for(step);
    fix.summary += (fix.summary.empty() ? "" : "; and ") + words.sentence;
    if (!words.command.empty() && is_safe_in_shell(step.target))
      fix.commands.push_back(std::move(words.command));
  }
}

}  // namespace berth::analysis
