#include "workloads/operators/present_pods.h"

#include "api/other_object.h"
#include "workloads/ownership.h"

namespace berth::workloads {
namespace {

bool is_resource(const OwnerReference& owner, const Object& resource) {
  const std::string_view group = group_of(static_cast<const OtherObject&>(resource).api_version);
  return owner.kind == kind_name(resource) && owner.name == shown_key(resource).name &&
         (owner.api_version.empty() || group_of(owner.api_version.view()) == group);
}

// The first controller on the way up that is no built-in workload of the cluster.
const OwnerReference& topmost_owner(const Cluster& cluster, const Pod& pod) {
  const WorkloadPtr outer = outer_controller_of(cluster, pod);
  return *(outer ? outer->meta : pod.meta).controller;
}

// How a row tells its pods. An input may lack any of the controllers between them and the resource.
class PodClaimant {
 public:
  PodClaimant(const Object& resource, const Traced& fields)
      : selector_(selector_of(fields["selector"])),
        kind_(fields["owner"]["kind"].text()),
        name_(fields["owner"]["name"].text()),
        revision_label_(fields["revisionLabel"].text()),
        is_suffixed_(fields["owner"]["suffixed"].holds()),
        is_direct_(kind_ == kind_name(resource)) {}

  bool claims(const Pod& pod, bool is_resources_own, bool is_under_resource) const {
    return has_owner(pod, is_resources_own, is_under_resource) && selector_.matches(*pod.meta.labels);
  }

  // Null if the row does not tell its whole name, or the cluster lacks it.
  WorkloadPtr stored_owner(const Cluster& cluster, const Symbol& ns) const {
    return is_suffixed_ ? nullptr : workload_of(cluster, {kind_, {ns, name_}});
  }

 private:
  bool has_owner(const Pod& pod, bool is_resources_own, bool is_under_resource) const {
    const OwnerReference& owner = *pod.meta.controller;
    if (kind_.empty()) return is_under_resource;
    if (is_resources_own || is_direct_ || owner.kind != kind_) return is_resources_own;
    if (!is_suffixed_) return owner.name == name_;
    if (is_under_resource || (kind_ == "ReplicaSet" && !selector_.empty())) return true;
    return owner.name.view().substr(0, owner.name.view().rfind('-')) == name_.view() &&
           (revision_label_.empty() || pod.meta.labels->contains(revision_label_));
  }

  Selector selector_;
  Symbol kind_;
  Symbol name_;
  Symbol revision_label_;
  bool is_suffixed_;
  bool is_direct_;
};

bool has_image(const Container& container, std::string_view written) {
  const std::string_view image = container.image.view();
  // Operators add a version, or put a digest in place of the tag.
  const bool is_resolved =
      image.find('@') != std::string_view::npos && written.find('@') == std::string_view::npos;
  return image == written || is_resolved || (image.starts_with(written) && image[written.size()] == ':');
}

bool has_amounts(const ResourceList& amounts, const Traced& written) {
  return std::ranges::all_of(written.members(), [&](const Traced::Member& each) {
    const Result<Quantity> amount = Quantity::parse(each.second.text());
    return !each.second.is_written() || !amount || amount->millis() == amounts.get(each.first).millis();
  });
}

bool has_containers(const std::vector<Container>& containers, const Traced& written) {
  return std::ranges::all_of(written.items(), [&](const Traced& each) {
    const Symbol name(each["name"].text());
    const auto found = std::ranges::find(containers, name, &Container::name);
    if (found == containers.end()) return !each["name"].is_written();
    return (!each["image"].is_written() || has_image(*found, each["image"].text())) &&
           has_amounts(found->resources.requests, each["resources"]["requests"]) &&
           has_amounts(found->resources.limits, each["resources"]["limits"]);
  });
}

// Among the sets that could all own the pod.
size_t likeliest_set(const Pod& pod, std::span<const size_t> candidates, std::span<const PodSetPlan> plans,
                     std::span<const PresentSet> present) {
  if (candidates.size() == 1) return candidates.front();
  return *std::ranges::max_element(candidates, {}, [&](size_t index) {
    const WorkloadResource& workload = *plans[index].workload;
    const auto has_namesake = [&](const Container& each) {
      return std::ranges::count(pod.spec->containers, each.name, &Container::name) > 0;
    };
    return std::tuple(Selector::of(*workload.pod.labels).matches(*pod.meta.labels),
                      std::ranges::all_of(workload.pod.spec->containers, has_namesake),
                      resembles(pod, plans[index]),
                      std::ssize(present[index].pods) < workload.replicas.value_or(1));
  });
}

}  // namespace

Selector selector_of(const Traced& labels) {
  Labels all;
  for (const auto& [key, value] : labels.members()) {
    if (!value.is_null()) all[Symbol(key)] = Symbol(value.text());
  }
  return Selector::of(all);
}

bool resembles(const Pod& pod, const PodSetPlan& plan) {
  const Traced written = plan.tree["spec"]["template"]["spec"];
  const PodSpec& wanted = *plan.workload->pod.spec;
  const PodSpec& spec = *pod.spec;
  const auto is_tolerated = [&](const Toleration& each) {
    return std::ranges::count(*spec.tolerations, each) > 0;
  };
  return has_containers(spec.containers, written["containers"]) &&
         has_containers(spec.init_containers, written["initContainers"]) &&
         Selector::of(*wanted.node_selector).matches(*spec.node_selector) &&
         (wanted.node_affinity.is_default() || wanted.node_affinity == spec.node_affinity) &&
         std::ranges::all_of(*wanted.tolerations, is_tolerated) &&
         wanted.topology_spread->size() <= spec.topology_spread->size() &&
         wanted.pod_affinity->required.size() <= spec.pod_affinity->required.size() &&
         wanted.pod_anti_affinity->required.size() <= spec.pod_anti_affinity->required.size() &&
         (wanted.priority_class_name.empty() || wanted.priority_class_name == spec.priority_class_name);
}

std::vector<PresentSet> find_present_pods(const Cluster& cluster, std::span<const PodPtr> off_node,
                                          const Object& resource, std::span<const PodSetPlan> plans) {
  if (plans.empty()) return {};
  const Symbol& ns = resource.meta.ns;
  std::vector<PodPtr> pods;
  const auto consider = [&](const PodPtr& pod) {
    if (pod->meta.ns == ns && !pod->meta.controller.is_default()) pods.push_back(pod);
  };
  cluster.pods().for_each_candidate({&ns, 1}, Selector(),
                                    [&](const PodInfo& placed) { consider(placed.pod); });
  std::ranges::for_each(off_node, consider);
  std::ranges::sort(pods, {}, [](const PodPtr& pod) { return pod->meta.name.view(); });

  std::vector<PresentSet> present;
  std::vector<PodClaimant> claimants;
  for (const PodSetPlan& plan : plans) {
    present.push_back({.owner = claimants.emplace_back(resource, plan.fields).stored_owner(cluster, ns)});
    const Selector sharing = selector_of(plan.fields["numbers"]["sharedWith"]);
    for (const PodPtr& pod : sharing.empty() ? std::span<const PodPtr>() : pods) {
      if (sharing.matches(*pod->meta.labels))
        present.back().taken_ordinals.insert(static_cast<int32_t>(ordinal_in(pod->meta.name)));
    }
  }
  for (const PodPtr& pod : pods) {
    const bool is_own = is_resource(*pod->meta.controller, resource);
    const bool is_under = is_own || is_resource(topmost_owner(cluster, *pod), resource);
    std::vector<size_t> candidates;
    for (size_t index = 0; index < plans.size(); ++index) {
      if (claimants[index].claims(*pod, is_own, is_under)) candidates.push_back(index);
    }
    if (candidates.empty()) continue;
    PresentSet& set = present[likeliest_set(*pod, candidates, plans, present)];
    if (!pod->is_finished()) set.pods.push_back({pod, controller_of(cluster, *pod)});
    if (pod->status.phase == PodStatus::Phase::Succeeded) set.succeeded.push_back(pod);
  }
  return present;
}

}  // namespace berth::workloads
