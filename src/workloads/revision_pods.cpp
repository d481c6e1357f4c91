// The pods that each kind of controller makes of a revision.
#include "admission/node_selector.h"
#include "base/format.h"
#include "workloads/ownership.h"
#include "workloads/revision.h"

namespace berth::workloads {
namespace {

void set_label(Pod& pod, std::string_view key, std::string_view value) {
  pod.meta.labels = pod.meta.labels.edited([&](Labels& labels) { labels[Symbol(key)] = Symbol(value); });
}

// OpenShift gives its deployer what the restricted level asks for.
Interned<PodSecurity> deployer_security(const Symbol& container) {
  const SecurityContext context{.allow_privilege_escalation = false,
                                .run_as_non_root = true,
                                .seccomp_type = Symbol("RuntimeDefault"),
                                .dropped_capabilities = {Symbol("ALL")}};
  return Interned<PodSecurity>({.containers = {{container, context}}});
}

}  // namespace

Pod Revision::blank_pod(const std::string& name) const {
  const KindInfo& kind = info(owner().kind);
  Pod pod;
  pod.kind = Kind::Pod;
  pod.meta = {.ns = workload_->meta.ns, .name = Symbol(name), .labels = labels_};
  pod.meta.uid = made_up_uid(pod.meta.key());
  pod.meta.controller = Interned<OwnerReference>(
      operated() != nullptr ? operated()->owner : reference_to(kind.api_version, kind.name, owner().meta));
  pod.spec = spec_;
  pod.node_name = workload_->pod.node_name;
  return pod;
}

std::string Revision::pod_prefix() const {
  return (operated() != nullptr ? operated()->pod_name : owner().meta.name.str()) + "-";
}

int64_t Revision::ordinal_at(int32_t index) const {
  if (operated() == nullptr) return int64_t{workload_->first_ordinal} + index;
  const std::vector<int32_t>& listed = operated()->ordinals;
  if (index < std::ssize(listed)) return listed[index];
  const int64_t next = listed.empty() ? workload_->first_ordinal : int64_t{listed.back()} + 1;
  return next + (index - std::ssize(listed)) * operated()->ordinal_step;
}

int64_t Revision::index_of(const Symbol& pod) const {
  const int64_t ordinal = ordinal_in(pod);
  if (operated() == nullptr) return ordinal - workload_->first_ordinal;
  const std::vector<int32_t>& listed = operated()->ordinals;
  if (const auto at = std::ranges::lower_bound(listed, ordinal); at != listed.end())
    return *at == ordinal ? at - listed.begin() : -1;
  const int64_t past = ordinal - ordinal_at(static_cast<int32_t>(listed.size()));
  const int32_t step = operated()->ordinal_step;
  return past >= 0 && past % step == 0 ? std::ssize(listed) + past / step : -1;
}

std::string Revision::generated_name(uint64_t index) const {
  // It shares no factor with the number of suffixes, so that no two indexes give the same one.
  constexpr uint64_t kStride = 7654321;
  const uint64_t start = mix(hash_of(workload_->kind), hash_of(owner().meta.name) + hash_of(labels_)) >> 32;
  return admission::generated_name(pod_prefix(), start + index * kStride);
}

NewPod Revision::finish(Pod pod, std::string shown_name) const {
  std::vector<ClaimPtr> claims = ephemeral_claims(pod, workload_->pod);
  if (operated() != nullptr) std::ranges::copy(operated()->shared_claims, std::back_inserter(claims));
  return {std::make_shared<Pod>(std::move(pod)),
          {workload_, &workload_->pod},
          std::move(shown_name),
          std::move(claims),
          false,
          workload_.get()};
}

NewPod Revision::stateful_pod(int64_t ordinal) const {
  const std::string name = pod_prefix() + std::to_string(ordinal);
  Pod pod = blank_pod(name);
  if (controller_type(pod.meta.controller->kind.view()) == ControllerType::StatefulSet) {
    set_label(pod, "statefulset.kubernetes.io/pod-name", name);
    set_label(pod, "apps.kubernetes.io/pod-index", std::to_string(ordinal));
  }
  if (const OperatedSet* set = operated()) {
    for (const Symbol& key : set->name_labels) set_label(pod, key.view(), name);
    for (const Symbol& key : set->ordinal_labels) set_label(pod, key.view(), std::to_string(ordinal));
  }
  PodSpec spec = *spec_;
  std::vector<ClaimPtr> claims;
  for (PersistentVolumeClaim claim : workload_->claim_templates) {
    const Symbol volume = claim.meta.name;
    const std::string* suffix = operated() != nullptr ? lookup(operated()->claim_suffixes, volume) : nullptr;
    claim.meta.name = Symbol(suffix != nullptr ? name + *suffix : fmt::format("{}-{}", volume, name));
    claim.meta.ns = pod.meta.ns;
    std::erase_if(spec.volumes, [&volume](const Volume& each) { return each.name == volume; });
    spec.volumes.insert(spec.volumes.begin() + std::min(std::ssize(claims), std::ssize(spec.volumes)),
                        {volume, {VolumeSource::Type::Claim, claim.meta.name}});
    claims.push_back(std::make_shared<PersistentVolumeClaim>(std::move(claim)));
  }
  pod.spec = Interned<PodSpec>(std::move(spec));
  NewPod made = finish(std::move(pod), name);
  made.claims.insert(made.claims.begin(), claims.begin(), claims.end());
  return made;
}

NewPod Revision::pod(int32_t index) const {
  if (controller_type(workload_->kind) == ControllerType::StatefulSet) return stateful_pod(ordinal_at(index));
  Pod pod = blank_pod(generated_name(index));
  if (workload_->job.indexed)
    set_label(pod, "batch.kubernetes.io/job-completion-index", std::to_string(index));
  return finish(std::move(pod), pod_prefix());
}

NewPod Revision::pod_on(const Symbol& node) const {
  // With the node's name in it, since suffixes made from thousands of names would collide.
  Pod pod = blank_pod(generated_name(0) + "." + node.str());
  pod.spec = tied_to(spec_, node);
  return finish(std::move(pod), pod_prefix());
}

std::optional<NewPod> Revision::deployer() const {
  if (!runs_deployer_) return std::nullopt;
  const Symbol container("deployment");
  const auto source = std::make_shared<PodTemplate>();
  source->spec = Interned<PodSpec>(
      {.containers = {{container, Symbol("openshift/origin-deployer"), workload_->deployer_resources}},
       .node_selector = spec_->node_selector,
       .scheduler_name = Symbol(kDefaultScheduler),
       .has_deadline = true});
  source->security = deployer_security(container);
  source->service_account = Symbol("deployer");
  const std::string name = owner().meta.name.str() + "-deploy";
  Pod pod = blank_pod(name);
  pod.meta.labels = {};
  pod.meta.controller = {};
  pod.node_name = {};
  set_label(pod, "openshift.io/deployer-pod-for.name", owner().meta.name.view());
  pod.spec = source->spec;
  return NewPod{std::make_shared<Pod>(std::move(pod)), source, name, {}, true};
}

Interned<PodSpec> tied_to(const Interned<PodSpec>& spec, const Symbol& node) {
  NodeAffinityRules affinity = *spec->node_affinity;
  const NodeSelectorTerm only_there{.fields = {{Symbol("metadata.name"), Requirement::Operator::In, {node}}}};
  affinity.required = NodeSelector{{only_there}};
  return spec.edited(
      [&affinity](PodSpec& tied) { tied.node_affinity = Interned<NodeAffinityRules>(affinity); });
}

std::function<bool(const Node&)> daemon_node_test(const Cluster& cluster, const AdmissionSettings& settings,
                                                  const Revision& revision) {
  const PodPtr pod = revision.pod(0).pod;
  // Only OpenShift's controller heeds the namespace's selector.
  const NamespaceNodeSelector inherited = namespace_node_selector(cluster, settings, pod->meta.ns);
  const Selector project =
      Selector::of(inherited.of_project ? inherited.labels.value_or(Labels()) : Labels());
  return [pod, project](const Node& node) {
    return (pod->node_name.empty() || pod->node_name == node.meta.name) && selects(*pod->spec, node) &&
           project.matches(*node.meta.labels) &&
           blocking_taint(*pod->spec->tolerations, node.taints) == nullptr;
  };
}

std::vector<Symbol> daemon_nodes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Revision& revision) {
  const std::function<bool(const Node&)> is_wanted = daemon_node_test(cluster, settings, revision);
  std::vector<Symbol> names;
  for (const NodeId id : cluster.nodes().present()) {
    if (is_wanted(cluster.nodes()[id])) names.push_back(cluster.nodes().name(id));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace berth::workloads
