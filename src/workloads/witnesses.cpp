#include "workloads/witnesses.h"

#include "admission/injections.h"
#include "api/core/pod_requests.h"
#include "workloads/ownership.h"
#include "workloads/revision.h"

namespace berth::workloads {
namespace {

struct PodOfTemplate {
  PodPtr pod;
  WorkloadPtr workload;
};

// By name, so that the same input gives the same answer.
std::vector<PodOfTemplate> newest_pods(const Cluster& cluster, std::span<const PodPtr> waiting) {
  Map<std::pair<Symbol, Interned<OwnerReference>>, PodPtr> newest;
  const auto consider = [&](const PodPtr& pod) {
    if (pod->meta.controller.is_default()) return;
    PodPtr& best = newest[{pod->meta.ns, pod->meta.controller}];
    if (!best || std::tie(pod->meta.created, best->meta.name) > std::tie(best->meta.created, pod->meta.name))
      best = pod;
  };
  cluster.pods().for_each([&](const PodInfo& placed) { consider(placed.pod); });
  std::ranges::for_each(waiting, consider);
  std::vector<PodOfTemplate> pods;
  for (const auto& [owner, pod] : newest) {
    WorkloadPtr workload = controller_of(cluster, *pod);
    if (!workload || workload->pod.spec->containers.empty())
      workload = workload_of(cluster, owner_of(cluster, *pod));
    if (workload && !workload->pod.spec->containers.empty()) pods.push_back({pod, std::move(workload)});
  }
  std::ranges::sort(pods, {}, [](const PodOfTemplate& each) { return each.pod->meta.key(); });
  return pods;
}

const Container* container_named(const PodSpec& spec, const Symbol& name) {
  const Container* found = nullptr;
  for_each_container(spec, [&](const Container& each) { found = each.name == name ? &each : found; });
  return found;
}

// A ReplicaSet's or a Job's template stands for good. Any other may have changed since the pod was made.
bool is_made_from(const Pod& pod, const Revision& revision) {
  const ControllerType type = controller_type(revision.workload()->kind);
  const bool is_fixed = type == ControllerType::ReplicaSet || type == ControllerType::Job;
  bool has_all = true;
  for_each_container(*revision.workload()->pod.spec, [&](const Container& written) {
    const Container* running = container_named(*pod.spec, written.name);
    has_all = has_all && running != nullptr && (is_fixed || running->image == written.image);
  });
  return has_all && revision.includes(pod);
}

// Most pods have nothing added, which this tells without admitting their template.
bool may_have_additions(const PodSpec& running, const WorkloadResource& workload) {
  constexpr size_t kDefaultTolerations = 2;
  const PodSpec& written = *workload.pod.spec;
  const auto has_same_amounts = [](const Container& a, const Container& b) {
    return a.resources == b.resources;
  };
  return !std::ranges::equal(running.containers, written.containers, has_same_amounts) ||
         !std::ranges::equal(running.init_containers, written.init_containers, has_same_amounts) ||
         running.tolerations->size() > written.tolerations->size() + kDefaultTolerations ||
         running.node_selector != written.node_selector || running.node_affinity != written.node_affinity;
}

bool asks_for_extended_resource(const PodSpec& spec) {
  bool asks = false;
  for_each_container(spec, [&asks](const Container& container) {
    for (const auto& request : container.resources.requests)
      asks = asks || resource::is_extended(request.first);
  });
  return asks;
}

bool is_for_extended_resource(const Toleration& toleration, const PodSpec& spec) {
  return toleration ==
             Toleration{toleration.key, Toleration::Operator::Exists, {}, TaintEffect::NoSchedule} &&
         resource::is_extended(toleration.key) && pod_requests(spec).contains(toleration.key);
}

ResourceList beyond(const ResourceList& amounts, const ResourceList& own) {
  ResourceList more;
  for (const auto& [name, amount] : amounts) {
    if (!own.contains(name)) more[name] = amount;
  }
  return more;
}

bool keeps(const ResourceList& amounts, const ResourceList& own) {
  return std::ranges::all_of(
      own, [&](const auto& each) { return std::is_eq(each.second <=> amounts.get(each.first)); });
}

size_t count_terms(const PodSpec& spec) {
  return spec.topology_spread->size() + spec.pod_affinity->required.size() +
         spec.pod_affinity->preferred.size() + spec.pod_anti_affinity->required.size() +
         spec.pod_anti_affinity->preferred.size();
}

// Less those of Kubernetes' own controllers.
Labels labels_beyond(const Labels& running, const Labels& written) {
  constexpr auto kOfControllers =
      std::to_array<std::string_view>({"pod-template-", "controller-", "job-name", "apps.kubernetes.io/",
                                       "batch.kubernetes.io/", "statefulset.kubernetes.io/"});
  Labels more;
  for (const auto& [key, value] : running) {
    const auto starts = [text = key.view()](std::string_view start) { return text.starts_with(start); };
    if (!written.contains(key) && std::ranges::none_of(kOfControllers, starts)) more[key] = value;
  }
  return more;
}

// expected is the template after the built-in steps.
void compare(Witness& witness, const PodSpec& expected, bool is_tied_to_node) {
  const PodSpec& running = *witness.pod->spec;
  Injection& added = witness.added;
  for (const auto& [from, to] : {std::pair(&running.containers, &added.containers),
                                 std::pair(&running.init_containers, &added.init_containers)}) {
    for (const Container& each : *from) {
      const Container* own = container_named(expected, each.name);
      if (own == nullptr) {
        added.goes_first |=
            to == &added.init_containers && &each == from->begin() && !expected.init_containers.empty();
        to->push_back(each);
        continue;
      }
      const ResourceRequirements more{beyond(each.resources.limits, own->resources.limits),
                                      beyond(each.resources.requests, own->resources.requests)};
      if (more != ResourceRequirements()) added.amounts.push_back({.name = each.name, .resources = more});
      witness.is_explained &= each.image == own->image &&
                              keeps(each.resources.requests, own->resources.requests) &&
                              keeps(each.resources.limits, own->resources.limits);
    }
  }
  for (const Toleration& each : *running.tolerations) {
    if (std::ranges::count(*expected.tolerations, each) == 0) added.tolerations.push_back(each);
  }
  for (const auto& [key, value] : *running.node_selector) {
    if (!expected.node_selector->contains(key)) added.node_selector[key] = value;
  }
  if (!is_tied_to_node && expected.node_affinity.is_default()) added.node_affinity = running.node_affinity;
  witness.is_explained &= running.scheduler_name == expected.scheduler_name &&
                          running.runtime_class_name == expected.runtime_class_name &&
                          running.priority_class_name == expected.priority_class_name &&
                          count_terms(running) == count_terms(expected) &&
                          (is_tied_to_node || !added.node_affinity.is_default() ||
                           running.node_affinity == expected.node_affinity);
}

class Learner {
 public:
  Learner(const Cluster& cluster, const AdmissionSettings& settings)
      : cluster_(cluster), settings_(settings) {}

  // Nothing if the pod is not of that template.
  std::optional<Witness> compared(const PodOfTemplate& each) {
    // Containers are found by name, in time that grows with the square of their number.
    constexpr size_t kMostContainers = 200;
    const PodSpec& running = *each.pod->spec;
    Witness witness{each.pod};
    if (running.containers.size() + running.init_containers.size() > kMostContainers ||
        running.tolerations->size() > kMostContainers)
      return std::nullopt;
    if (may_have_additions(running, *each.workload)) {
      const Revision revision(cluster_, each.workload);
      const NewPod fresh = revision.pod(0);
      PodDraft draft(PodRequest(cluster_, settings_, fresh));
      if (!is_made_from(*each.pod, revision) || mutate(draft)) return std::nullopt;
      compare(witness, draft.spec, controller_type(each.workload->kind) == ControllerType::DaemonSet);
    }
    note_extended_resources(witness);
    return witness;
  }

  void describe_template(Witness& witness, const WorkloadResource& workload) const {
    witness.workloads = {subject_of(workload.kind, workload.meta.key()),
                         owner_of(cluster_, *witness.pod).subject()};
    if (const WorkloadPtr outer = outer_controller_of(cluster_, *witness.pod))
      witness.workloads.push_back(subject_of(outer->kind, outer->meta.key()));
    witness.labels =
        workload.pod.labels.edited([](Labels& labels) { labels.erase(Symbol("pod-template-hash")); });
    witness.switches = switches_of(cluster_, workload.meta.ns, workload.pod);
    witness.annotations = workload.pod.injector_annotations;
    Review review{cluster_, settings_, creation_of(*witness.pod)};
    for (const auto& [configuration, webhook] : matching_webhooks(review, Review::Phase::Mutating)) {
      witness.webhooks.emplace_back(configuration->meta.name, webhook->name);
      if (!webhook->conditions.empty()) witness.conditional.push_back(webhook->name);
    }
  }

  // The newest pod that asks for a device tells whether the plugin is on.
  PodPtr tolerating_pod() const {
    return tolerating_ && (!intolerant_ || intolerant_->meta.created < tolerating_->meta.created)
               ? tolerating_
               : nullptr;
  }

 private:
  void note_extended_resources(Witness& witness) {
    const PodSpec& spec = *witness.pod->spec;
    const auto keep_newest = [&](PodPtr& newest) {
      if (!newest || witness.pod->meta.created > newest->meta.created) newest = witness.pod;
    };
    if (std::erase_if(witness.added.tolerations,
                      [&](const Toleration& each) { return is_for_extended_resource(each, spec); }) > 0)
      return keep_newest(tolerating_);
    const auto is_its = [&](const Toleration& each) { return is_for_extended_resource(each, spec); };
    if (asks_for_extended_resource(spec) && std::ranges::none_of(*spec.tolerations, is_its))
      keep_newest(intolerant_);
  }

  const Cluster& cluster_;
  const AdmissionSettings& settings_;
  PodPtr tolerating_;
  PodPtr intolerant_;
};

// Other namespaces need only one witness of each sort.
void add_sample(std::vector<Witness>& samples, const Witness& witness) {
  constexpr size_t kMostSamples = 256;
  const auto names = [](const Injection& added) {
    std::vector<Symbol> all;
    for_each_container(added, [&all](const Container& each) { all.push_back(each.name); });
    return std::tuple(all, added.amounts.empty(), added.tolerations, added.node_selector);
  };
  const auto same = std::ranges::find_if(samples, [&](const Witness& each) {
    return each.webhooks == witness.webhooks && each.switches == witness.switches &&
           names(each.added) == names(witness.added);
  });
  if (same == samples.end()) {
    if (samples.size() < kMostSamples) samples.push_back(witness);
  } else if (witness.pod->meta.created > same->pod->meta.created) {
    *same = witness;
  }
}

}  // namespace

void learn_from_pods(const Cluster& cluster, std::span<const PodPtr> waiting, bool knows_webhooks,
                     AdmissionSettings& settings) {
  const bool may_inject =
      !knows_webhooks || !cluster.objects().all(Kind::MutatingWebhookConfiguration).empty();
  Learner learner(cluster, settings);
  std::vector<std::pair<Witness, WorkloadPtr>> seen;
  bool has_additions = false;
  for (const PodOfTemplate& each : newest_pods(cluster, waiting)) {
    if (!may_inject && !asks_for_extended_resource(*each.pod->spec)) continue;
    std::optional<Witness> witness = learner.compared(each);
    if (!witness || !may_inject) continue;
    if (knows_webhooks)
      witness->added_labels = labels_beyond(*each.pod->meta.labels, *each.workload->pod.labels);
    has_additions = has_additions || !witness->added.empty() || !witness->added_labels.empty();
    seen.emplace_back(std::move(*witness), each.workload);
  }
  const auto injections = std::make_shared<Injections>();
  injections->knows_webhooks = knows_webhooks;
  injections->tolerating_pod = learner.tolerating_pod();
  if (!has_additions && !injections->tolerating_pod) return;
  for (auto& [witness, workload] : std::span(seen).first(has_additions ? seen.size() : 0)) {
    learner.describe_template(witness, *workload);
    if (!witness.webhooks.empty()) add_sample(injections->samples, witness);
    if (!witness.webhooks.empty() || !witness.added.empty())
      injections->by_namespace[witness.pod->meta.ns].push_back(std::move(witness));
  }
  if (injections->tolerating_pod) std::ignore = settings.plugins.add(kExtendedResourceToleration);
  settings.injections = injections;
}

}  // namespace berth::workloads
