#include "admission/pod_document.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

Editable amounts_document(const ResourceList& amounts) {
  Editable map = Editable::map();
  for (const auto& [name, amount] : amounts) map.set(name.view(), amount.text());
  return map;
}

void write_resources(Editable& parent, const ResourceRequirements& resources) {
  if (!resources.requests.empty())
    parent.at("resources").set("requests", amounts_document(resources.requests));
  if (!resources.limits.empty()) parent.at("resources").set("limits", amounts_document(resources.limits));
}

// Steps only ever append. Those of admission for a node that is down have a time, and a DaemonSet's have
// none.
void append_tolerations(Editable& spec, const Tolerations& all, bool of_admission) {
  constexpr int kDefaultSeconds = 300;
  for (size_t index = spec["tolerations"].children().size(); index < all.size(); ++index) {
    const Toleration& each = all[index];
    Editable item = Editable::map({{"key", each.key},
                                   {"operator", each.op == Toleration::Operator::Exists ? "Exists" : "Equal"},
                                   {"value", each.value},
                                   {"effect", spellings(each.effect)[static_cast<size_t>(each.effect)]}});
    if (of_admission && each.effect == TaintEffect::NoExecute &&
        each.key.view().starts_with("node.kubernetes.io/"))
      item.set("tolerationSeconds", kDefaultSeconds);
    spec.at("tolerations").append(std::move(item));
  }
}

// Visits each container's document beside its decoded self.
void for_each_written(Editable& spec, const PodSpec& decoded,
                      FunctionRef<void(Editable&, const Container&)> visit) {
  for (const auto& [key, containers] : {std::pair("containers", &decoded.containers),
                                        std::pair("initContainers", &decoded.init_containers)}) {
    Editable* written = spec.find(key);
    for (size_t index = 0;
         written != nullptr && index < std::min(containers->size(), written->children().size()); ++index)
      visit(written->children()[index], (*containers)[index]);
  }
}

void tie_to_node(Editable& spec, const Symbol& node) {
  const Editable field =
      Editable::map({{"key", "metadata.name"}, {"operator", "In"}, {"values", Editable::list({node})}});
  const Editable term = Editable::map({{"matchFields", Editable::list({field})}});
  spec.at("affinity")
      .at("nodeAffinity")
      .set("requiredDuringSchedulingIgnoredDuringExecution",
           Editable::map({{"nodeSelectorTerms", Editable::list({term})}}));
}

void add_stateful_identity(Editable& spec, const Pod& pod, const WorkloadResource& set) {
  spec.set("hostname", pod.meta.name);
  spec.set("subdomain", set.service_name);
  // Their claims' volumes come first in the pod.
  for (size_t index = 0; index < set.claim_templates.size(); ++index) {
    const auto volume =
        std::ranges::find(pod.spec->volumes, set.claim_templates[index].meta.name, &Volume::name);
    Editable& volumes = spec.at("volumes");
    std::erase_if(volumes.children(),
                  [&](const Editable& each) { return volume->name == each["name"].text(); });
    const Editable source = Editable::map({{"claimName", volume->source.id}});
    volumes.insert(std::min(index, volumes.children().size()),
                   Editable::map({{"name", volume->name}, {"persistentVolumeClaim", source}}));
  }
}

void mount_token(Editable& spec, const PodSpec& decoded) {
  constexpr std::string_view kPath = "/var/run/secrets/kubernetes.io/serviceaccount";
  constexpr std::string_view kName = "kube-api-access-berth";
  constexpr int kExpirationSeconds = 3607;
  const auto has = [](const Editable& list, std::string_view key, std::string_view start) {
    return std::ranges::any_of(list.children(),
                               [&](const Editable& each) { return each[key].text().starts_with(start); });
  };
  bool is_needed = false;
  for_each_written(spec, decoded, [&](Editable& container, const Container& /*unused*/) {
    if (has(container["volumeMounts"], "mountPath", kPath)) return;
    container.at("volumeMounts")
        .append(Editable::map({{"name", kName}, {"mountPath", kPath}, {"readOnly", true}}));
    is_needed = true;
  });
  if (!is_needed || has(spec["volumes"], "name", kName)) return;
  const auto source = [](std::string_view key, const Editable& value) {
    return Editable::map({{key, value}});
  };
  const Editable authority = Editable::map({{"key", "ca.crt"}, {"path", "ca.crt"}});
  const Editable ns =
      Editable::map({{"path", "namespace"}, {"fieldRef", source("fieldPath", "metadata.namespace")}});
  const Editable sources = Editable::list(
      {source("serviceAccountToken",
              Editable::map({{"expirationSeconds", kExpirationSeconds}, {"path", "token"}})),
       source("configMap",
              Editable::map({{"name", "kube-root-ca.crt"}, {"items", Editable::list({authority})}})),
       source("downwardAPI", source("items", Editable::list({ns})))});
  spec.at("volumes").append(Editable::map({{"name", kName}, {"projected", source("sources", sources)}}));
}

void apply_service_account(Editable& spec, const PodDraft& draft) {
  const Symbol& named = draft.request.source->service_account;
  const Symbol name = named.empty() ? Symbol("default") : named;
  const auto* account = draft.cluster.objects().find<ServiceAccount>({draft.meta().ns, name});
  spec.set("serviceAccountName", name);
  if (account != nullptr && spec["imagePullSecrets"].children().empty()) {
    for (const Symbol& secret : account->image_pull_secrets)
      spec.at("imagePullSecrets").append(Editable::map({{"name", secret}}));
  }
  const Editable& own = spec["automountServiceAccountToken"];
  if (own.is_null() ? account == nullptr || account->mounts_token : own.text() == "true")
    mount_token(spec, draft.spec);
}

}  // namespace

Editable labels_document(const Labels& labels) {
  Editable map = Editable::map();
  for (const auto& [key, value] : labels) map.set(key.view(), value);
  return map;
}

Editable owner_references(const OwnerReference& owner) {
  return Editable::list(
      {Editable::map({{"apiVersion", owner.api_version},
                      {"kind", owner.kind},
                      {"name", owner.name},
                      {"uid", owner.uid.empty() ? made_up_uid({{}, owner.name}).str() : owner.uid.str()},
                      {"controller", true},
                      {"blockOwnerDeletion", true}})});
}

Editable container_document(const Container& container) {
  Editable made = Editable::map({{"name", container.name}, {"image", container.image}});
  if (container.restarts_always) made.set("restartPolicy", "Always");
  write_resources(made, container.resources);
  return made;
}

Editable sent_pod(const NewPod& pod) {
  const Pod& made = *pod.pod;
  const Value tree = pod.source->tree;
  Editable metadata(tree["metadata"]);
  Editable spec(tree["spec"]);
  if (pod.workload != nullptr) {
    const ControllerType type = controller_type(pod.workload->kind);
    metadata = Editable::map({{"annotations", metadata["annotations"]},
                              {"finalizers", metadata["finalizers"]},
                              {"generateName", fmt::format("{}-", made.meta.controller->name)},
                              {"ownerReferences", owner_references(*made.meta.controller)}});
    if (type == ControllerType::StatefulSet) {
      metadata.set("name", made.meta.name);
      add_stateful_identity(spec, made, *pod.workload);
    }
    if (type == ControllerType::Job || type == ControllerType::CronJob)
      metadata.at("finalizers").append("batch.kubernetes.io/job-tracking");
    if (made.spec->node_affinity != pod.source->spec->node_affinity)
      tie_to_node(spec, made.spec->node_affinity->required->terms.front().fields.front().values.front());
    append_tolerations(spec, *made.spec->tolerations, false);
  }
  for (const std::string_view own : {"uid", "resourceVersion", "creationTimestamp", "managedFields"})
    metadata.erase(own);
  metadata.set("namespace", made.meta.ns);
  metadata.set("labels", labels_document(*made.meta.labels));
  return Editable::map({{"apiVersion", "v1"}, {"kind", "Pod"}, {"metadata", metadata}, {"spec", spec}});
}

Editable mutated_pod(Editable pod, const PodDraft& draft) {
  Editable& spec = pod.at("spec");
  for_each_written(spec, draft.spec, [](Editable& written, const Container& container) {
    written.set("image", container.image);
    write_resources(written, container.resources);
    Editable* ports = written.find("ports");
    for (size_t index = 0;
         ports != nullptr && index < std::min(container.ports.size(), ports->children().size()); ++index)
      ports->children()[index].set("hostPort", container.ports[index].host_port);
  });
  write_resources(spec, draft.spec.resources);
  if (!draft.spec.node_selector->empty())
    spec.set("nodeSelector", labels_document(*draft.spec.node_selector));
  // The API server tells an empty one from none.
  if (!draft.spec.overhead.empty()) spec.set("overhead", amounts_document(draft.spec.overhead));
  append_tolerations(spec, *draft.spec.tolerations, true);
  if (!draft.spec.priority_class_name.empty()) spec.set("priorityClassName", draft.spec.priority_class_name);
  if (draft.spec.priority) spec.set("priority", *draft.spec.priority);
  if (const std::optional<PreemptionPolicy> policy = draft.spec.preemption_policy)
    spec.set("preemptionPolicy", spellings(*policy)[static_cast<size_t>(*policy)]);
  apply_service_account(spec, draft);
  return pod;
}

}  // namespace berth::admission
