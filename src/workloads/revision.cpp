// Which revision a workload's template is, and the labels and the controller that follow from that.
#include "workloads/revision.h"

#include "admission/draft.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::workloads {
namespace {

constexpr std::string_view kTemplateHash = "pod-template-hash";
constexpr std::string_view kRevisionHash = "controller-revision-hash";
constexpr std::string_view kTemplateGeneration = "pod-template-generation";

bool is_owner(const OwnerReference& owner, const Object& object) {
  return owner.name == object.meta.name && owner.kind == info(object.kind).name;
}

int64_t number_in(const Object& object, std::string_view annotation) {
  return parse_integer(object.meta.annotations->get(annotation).view()).value_or(0);
}

// Oldest first.
std::vector<WorkloadPtr> replica_sets_of(const Cluster& cluster, const WorkloadResource& deployment) {
  std::vector<WorkloadPtr> sets;
  for (const ObjectPtr& object : cluster.objects().controlled_by(Kind::ReplicaSet, deployment.meta.key())) {
    if (is_owner(*object->meta.controller, deployment)) sets.push_back(as<WorkloadResource>(object));
  }
  std::ranges::sort(sets, {}, [](const WorkloadPtr& set) {
    return std::pair(number_in(*set, "deployment.kubernetes.io/revision"), set->meta.name.view());
  });
  return sets;
}

Symbol template_hash_of(const WorkloadResource& set) {
  return (set.pod.labels->contains(kTemplateHash) ? set.pod.labels : set.meta.labels)->get(kTemplateHash);
}

// Helm deletes a hook before it creates it again.
WorkloadPtr find_stored(const Cluster& cluster, const WorkloadPtr& workload) {
  WorkloadPtr stored = as<WorkloadResource>(cluster.objects().find(workload->kind, workload->meta.key()));
  return stored != workload && workload->meta.annotations->contains(kHelmHookAnnotation) ? nullptr : stored;
}

bool is_numbered(std::string_view name, const WorkloadResource& after) {
  const std::string prefix = after.meta.name.str() + "-";
  return name.starts_with(prefix) && parse_integer(name.substr(prefix.size())).value_or(-1) >= 0;
}

bool is_current_in(const OperatedSet& set, const Pod& pod) {
  return pod.meta.controller->uid == set.owner.uid || set.current_pods.contains(pod.meta.name);
}

bool adopts(const WorkloadResource& workload, const Pod& pod) {
  if (!workload.selector || workload.selector->empty() || !workload.selector->matches(*pod.meta.labels))
    return false;
  if (controller_type(workload.kind) == ControllerType::StatefulSet)
    return is_numbered(pod.meta.name.view(), workload);
  if (controller_type(workload.kind) == ControllerType::DeploymentConfig)
    return pod.meta.labels->get("deploymentconfig") == workload.meta.name;
  return controller_type(workload.kind) != ControllerType::Deployment ||
         pod.meta.labels->contains(kTemplateHash);
}

}  // namespace

Revision::Revision(const Cluster& cluster, WorkloadPtr workload)
    : workload_(std::move(workload)),
      stored_(find_stored(cluster, workload_)),
      changes_template_(stored_ && !same_template(workload_->pod, stored_->pod)),
      labels_(workload_->pod.labels),
      spec_(workload_->pod.spec) {
  // A Job that runs has its PodGroup already, under a name that only its pods tell.
  const bool runs = stored_ && stored_->kind == Kind::Job && !stored_->paused && operated() == nullptr;
  if (workload_->implied_group && !runs) {
    implied_group_ = workload_->implied_group;
    spec_ = in_gang(spec_, implied_group_->name());
  }
  if (const OperatedSet* set = operated()) {
    changes_template_ = set->changes_template;
    controller_ = set->controller;
    return;
  }
  const ControllerType type = controller_type(workload_->kind);
  if (type == ControllerType::Deployment) plan_replica_set(cluster);
  if (type == ControllerType::DeploymentConfig) plan_replication_controller(cluster);
  if (type == ControllerType::StatefulSet) plan_stateful_set();
  if (type == ControllerType::DaemonSet) plan_daemon_set();
  if (type == ControllerType::Job || type == ControllerType::CronJob) plan_job();
}

std::string Revision::hash() const {
  const uint64_t number = mix(hash_of(workload_->pod.digest), hash_of(workload_->pod.restarted_at)) +
                          hash_of(workload_->pod.spec);
  return name_suffix(number) + name_suffix(number >> 32);
}

void Revision::add_label(std::string_view key, std::string_view value) {
  labels_ = labels_.edited([&](Labels& labels) { labels[Symbol(key)] = Symbol(value); });
}

void Revision::mark(std::string_view key, std::string_view value) {
  add_label(key, value);
  mark_key_ = Symbol(key);
  mark_value_ = Symbol(value);
}

// Its selector is the workload's, and the labels named in selected.
WorkloadPtr Revision::make_controller(Kind kind, const std::string& name,
                                      std::span<const std::string_view> selected) const {
  const auto made = std::make_shared<WorkloadResource>(*workload_);
  const KindInfo& parent = info(workload_->kind);
  made->kind = kind;
  made->meta = {.ns = workload_->meta.ns, .name = Symbol(name), .labels = labels_};
  made->meta.controller =
      Interned<OwnerReference>(reference_to(parent.api_version, parent.name, workload_->meta));
  made->pod.labels = labels_;
  made->replicas = replicas();
  made->strategy = {};
  made->paused = false;
  made->status = {};
  Selector selector = workload_->selector.value_or(Selector());
  for (const std::string_view key : selected)
    selector.require({Symbol(key), Requirement::Operator::In, {labels_->get(key)}});
  made->selector = std::move(selector);
  return made;
}

void Revision::plan_replica_set(const Cluster& cluster) {
  const std::vector<WorkloadPtr> sets = replica_sets_of(cluster, *workload_);
  for (const WorkloadPtr& set : sets) {
    // A ReplicaSet whose template was left out of the input is taken to be current if it is the newest.
    const bool untold = is_unchanged() && set == sets.back() && set->pod.spec->containers.empty();
    const bool same_restart = !is_unchanged() || set->pod.restarted_at == stored_->pod.restarted_at;
    if (untold || (same_template(workload_->pod, set->pod) && same_restart)) controller_ = set;
  }
  if (controller_) return mark(kTemplateHash, template_hash_of(*controller_).view());
  mark(kTemplateHash, hash());
  controller_ = make_controller(Kind::ReplicaSet, fmt::format("{}-{}", workload_->meta.name, hash()),
                                std::array{kTemplateHash});
  if (is_unchanged() && sets.empty()) mark_key_ = {};
}

void Revision::plan_replication_controller(const Cluster& cluster) {
  constexpr std::array<std::string_view, 2> kSelected = {"deploymentconfig", "deployment"};
  const int64_t latest = stored_ ? stored_->latest_version : 0;
  runs_deployer_ = !is_unchanged();
  const std::string name =
      fmt::format("{}-{}", workload_->meta.name, std::max<int64_t>(latest + (runs_deployer_ ? 1 : 0), 1));
  // An ImageChange trigger fills in a blank image before any pod is made.
  spec_ = spec_.edited([](PodSpec& spec) {
    edit_containers(spec, [](Container& container) {
      if (trim(container.image.view()).empty()) container.image = container.name;
    });
  });
  add_label("deploymentconfig", workload_->meta.name.view());
  mark("deployment", name);
  if (is_unchanged()) {
    controller_ = as<WorkloadResource>(
        cluster.objects().find(Kind::ReplicationController, {workload_->meta.ns, Symbol(name)}));
    if (latest == 0) mark_key_ = {};
  }
  if (!controller_) controller_ = make_controller(Kind::ReplicationController, name, kSelected);
}

void Revision::plan_stateful_set() {
  const bool known = is_unchanged() && !stored_->update_revision.empty();
  mark(kRevisionHash,
       known ? stored_->update_revision.str() : fmt::format("{}-{}", workload_->meta.name, hash()));
  if (is_unchanged() && !known) mark_key_ = {};
}

void Revision::plan_daemon_set() {
  const int64_t generation = stored_ ? number_in(*stored_, "deprecated.daemonset.template.generation") : 0;
  mark(kRevisionHash, hash());
  add_label(kTemplateGeneration, std::to_string(generation + 1));
  if (is_unchanged()) mark(kTemplateGeneration, std::to_string(generation));
  if (is_unchanged() && generation == 0) mark_key_ = {};

  std::vector<std::pair<std::string_view, TaintEffect>> tolerated = {
      {"not-ready", TaintEffect::NoExecute},      {"unreachable", TaintEffect::NoExecute},
      {"disk-pressure", TaintEffect::NoSchedule}, {"memory-pressure", TaintEffect::NoSchedule},
      {"pid-pressure", TaintEffect::NoSchedule},  {"unschedulable", TaintEffect::NoSchedule}};
  if (spec_->host_network) tolerated.emplace_back("network-unavailable", TaintEffect::NoSchedule);
  Tolerations all = *spec_->tolerations;
  for (const auto& [name, effect] : tolerated) {
    const Toleration toleration{
        Symbol(fmt::format("node.kubernetes.io/{}", name)), Toleration::Operator::Exists, {}, effect};
    if (std::ranges::find(all, toleration) == all.end()) all.push_back(toleration);
  }
  spec_ = spec_.edited([&all](PodSpec& spec) { spec.tolerations = Interned<Tolerations>(all); });
}

void Revision::plan_job() {
  // A CronJob names its Job after the minute in which it starts, which has eight digits.
  const bool scheduled = controller_type(workload_->kind) == ControllerType::CronJob;
  const std::string name = workload_->meta.name.str() + (scheduled ? "-00000000" : "");
  if (!workload_->job.manual_selector) {
    const std::string uid =
        !scheduled && stored_ && !stored_->meta.uid.empty() ? stored_->meta.uid.str() : hash();
    for (const std::string_view key : {"job-name", "batch.kubernetes.io/job-name"}) add_label(key, name);
    for (const std::string_view key : {"controller-uid", "batch.kubernetes.io/controller-uid"})
      add_label(key, uid);
  }
  if (!scheduled) return;
  mark("batch.kubernetes.io/job-name", name);
  controller_ =
      make_controller(Kind::Job, name, std::array<std::string_view, 1>{"batch.kubernetes.io/job-name"});
}

int32_t Revision::replicas() const {
  const WorkloadResource& workload = *workload_;
  const int32_t kind_default = workload_info(workload.kind).pods.default_count;
  const int32_t count = std::max(
      workload.replicas.value_or(stored_ ? stored_->replicas.value_or(kind_default) : kind_default), 0);
  if (controller_type(workload.kind) != ControllerType::Job &&
      controller_type(workload.kind) != ControllerType::CronJob)
    return count;
  const JobTerms progress = stored_ ? stored_->job : JobTerms();
  if (progress.finished || (workload.paused && controller_type(workload.kind) == ControllerType::Job))
    return 0;
  if (!workload.job.completions) return count;
  return static_cast<int32_t>(
      std::clamp<int64_t>(int64_t{*workload.job.completions} - progress.succeeded, 0, count));
}

bool Revision::includes(const Pod& pod) const {
  if (const OperatedSet* set = operated()) return is_current_in(*set, pod);
  return mark_key_.empty() || pod.meta.labels->get(mark_key_) == mark_value_;
}

bool belongs_to(const Cluster& cluster, const Pod& pod, const WorkloadResource& workload) {
  if (pod.meta.ns != workload.meta.ns) return false;
  if (const OperatedSet* set = workload.operated.get())
    return is_current_in(*set, pod) || set->old_pods.contains(pod.meta.name);
  if (pod.meta.controller.is_default()) return adopts(workload, pod);
  const OwnerReference& owner = *pod.meta.controller;
  if (is_owner(owner, workload)) return true;
  const Kind between = workload_info(workload.kind).makes.value_or(Kind::Pod);
  if (owner.kind != info(between).name) return false;
  const ObjectPtr controller = cluster.objects().find(between, {pod.meta.ns, owner.name});
  if (controller && !controller->meta.controller.is_default())
    return is_owner(*controller->meta.controller, workload);
  if (between != Kind::ReplicaSet) return is_numbered(owner.name.view(), workload);
  return owner.name == fmt::format("{}-{}", workload.meta.name, pod.meta.labels->get(kTemplateHash));
}

// A Job as its user writes it has no selector, nor has a CronJob.
std::vector<const PodInfo*> placed_pods_of(const Cluster& cluster, const WorkloadResource& workload) {
  std::vector<const PodInfo*> pods;
  const auto consider = [&](const PodInfo& pod) {
    cluster.work().count(1);
    if (belongs_to(cluster, *pod.pod, workload)) pods.push_back(&pod);
  };
  const Selector selector = workload.selector.value_or(Selector());
  if (!selector.empty() || workload.operated ||
      (workload.kind != Kind::Job && workload.kind != Kind::CronJob)) {
    cluster.pods().for_each_candidate({&workload.meta.ns, 1}, selector, consider);
    return pods;
  }
  cluster.pods().for_each_of_job(workload.meta.key(), consider);
  // One that was started by hand may have any name.
  const std::string stem = workload.meta.name.str() + "-";
  for (const ObjectPtr& job : cluster.objects().controlled_by(Kind::Job, workload.meta.key())) {
    if (job->meta.name == workload.meta.name || job->meta.name.view().starts_with(stem)) continue;
    cluster.pods().for_each_of_job(job->meta.key(), [&](const PodInfo& pod) {
      const Symbol& name = pod.meta().controller->name;
      if (name == job->meta.name) consider(pod);
    });
  }
  return pods;
}

}  // namespace berth::workloads
